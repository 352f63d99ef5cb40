// One paragraph on the facing pages: its source, its translation to edit, and what stands in the margin.

import { commentsInMargin } from "./comments.js";
import { button, fill, h, inLanguage, onKeys } from "./dom.js";
import { Editor } from "./editor.js";
import { findingInMargin, fixFor, useProposal } from "./findings.js";
import { editNote, notesInMargin } from "./footnotes.js";
import { hasWords, isJoined, notesOf } from "./own-marks.js";
import { toggleJoint, toggleLeftOut } from "./reshaping.js";
import { plainOf } from "./tagged.js";
import { toolbar, toolsFor } from "./tools.js";
import { typeset } from "./typeset.js";
import { t } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */

export class Row {
  #margin = h("div", { class: "margin", "data-asking": t("ask.asking") });
  #shownInMargin = "";
  /** They are made when the row first has the focus. @type {import('./tools.js').Tool[]} */
  #tools = [];
  /** @type {ReturnType<typeof toolbar> | undefined} */
  #toolbar;

  /** @param {import('./desk.js').Desk} desk @param {Unit} unit @param {import('./spread.js').Spread} spread */
  constructor(desk, unit, spread) {
    const { info } = desk.book;
    this.desk = desk;
    this.unit = unit;
    this.spread = spread;
    this.editor = unit.skipped ? null : new Editor(unit, info, (text, isTyping) => desk.type(unit, text, isTyping));
    this.editor?.element.setAttribute("aria-describedby", `source-${unit.id}`);
    /** @type {HTMLElement} */
    this.element = h(
      "section",
      {
        class: `row ${unit.role}${unit.skipped ? " skipped" : ""}`,
        "data-unit": unit.id,
        tabindex: -1,
        focusin: () => this.#showTools(),
        focusout: () => desk.book.leave(unit),
        keydown: (event) => this.#onKey(event),
        click: (event) => this.#onClick(event.target),
      },
      h("div", { class: "source", id: `source-${unit.id}`, ...inLanguage(info.from) }, typeset(unit.source, unit)),
      this.editor?.element ??
        h(
          "div",
          { class: "target", dir: "auto", title: t("text.skipped", { cause: unit.skipped }) },
          typeset(unit.source, unit),
        ),
      this.#margin,
    );
    this.update();
  }

  update() {
    const { desk, unit, element } = this;
    const findings = desk.book.findingsOf(unit);
    const text = desk.book.textOf(unit);
    const isLeftOut = desk.book.isLeftOut(unit);
    this.editor?.show(text);
    this.editor?.element.setAttribute("data-blank", isLeftOut ? t("text.leftOut") : t("text.blank"));
    this.#toolbar?.update();
    element.classList.toggle("edited", unit.edited);
    element.classList.toggle("approved", unit.approved === true);
    element.classList.toggle("joined", isJoined(text));
    element.classList.toggle("left-out", isLeftOut);
    element.classList.toggle("blank", !unit.skipped && !plainOf(text));
    element.dataset.severity = String(findings[0]?.severity ?? 0);

    const showsText = findings.some((each) => each.text !== undefined || fixFor(each, text));
    const shown = JSON.stringify([findings, showsText && text, isLeftOut, notesOf(text), desk.book.comments.on(unit)]);
    if (shown !== this.#shownInMargin) {
      // A button that is taken away would take the focus with it.
      if (this.#margin.contains(document.activeElement)) {
        element.focus({ preventScroll: true });
      }
      this.#shownInMargin = shown;
      fill(
        this.#margin,
        isLeftOut && button(t("tool.bringBack"), () => toggleLeftOut(desk, unit), { class: "small" }),
        ...findings.map((finding) => findingInMargin(desk, unit, finding)),
        ...notesInMargin(desk, unit),
        ...commentsInMargin(desk.book.comments, unit),
      );
    }
  }

  /** @param {boolean} editing */
  enter(editing, offset = 0) {
    if (editing && this.editor) {
      this.editor.focus(offset);
    } else {
      getSelection()?.removeAllRanges();
      this.element.focus({ preventScroll: true });
    }
    this.element.scrollIntoView({ block: "nearest" });
  }

  #showTools() {
    if (this.editor && !this.#toolbar) {
      const groups = toolsFor(this.desk, this.unit, this.editor);
      this.#tools = groups.flat();
      this.#toolbar = toolbar(this.unit, this.editor, groups);
      this.#margin.before(this.#toolbar.element);
    }
  }

  /** @param {Element} target */
  #onClick(target) {
    const index = [...this.element.querySelectorAll("[data-note]")].indexOf(target);
    return index >= 0 && editNote(this.desk, this.unit, index);
  }

  /** @param {'key' | 'chord'} kind */
  #toolKeys(kind) {
    return Object.fromEntries(this.#tools.filter((tool) => tool[kind]).map((tool) => [tool[kind], tool.run]));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { desk, unit, spread, editor } = this;
    const isEditing = event.target === editor?.element;
    const dismiss = async () => {
      spread.step(this, 1, isEditing, spread.isFlagged);
      await desk.book.save();
      await desk.dismiss(desk.book.findingsOf(unit));
    };
    const approve = () => {
      spread.step(this, 1, isEditing);
      return desk.approve([unit], true);
    };
    onKeys(event, {
      "Ctrl+Enter": dismiss,
      "Ctrl+Shift+Enter": approve,
      "Alt+ArrowDown": () => spread.step(this, 1, isEditing),
      "Alt+ArrowUp": () => spread.step(this, -1, isEditing),
      ...this.#toolKeys("chord"),
    });
    if (editor && isEditing) {
      const { from, to } = editor.selection();
      const text = desk.book.textOf(unit);
      const isAtEnd = from === to && to >= plainOf(text).length;
      // A key that is held down to erase the first words must not go on to join.
      const joins = to === 0 && unit.role === "paragraph" && hasWords(text) && !isJoined(text) && !event.repeat;
      onKeys(event, {
        Enter: () => spread.step(this, 1, true),
        Escape: () => this.enter(false),
        ...(isAtEnd && { ArrowDown: () => spread.step(this, 1, true) }),
        ...(to === 0 && { ArrowUp: () => spread.step(this, -1, true) }),
        ...(joins && { Backspace: () => toggleJoint(desk, unit) }),
      });
    } else if (event.target === this.element) {
      onKeys(event, {
        Enter: () => this.enter(true),
        J: () => spread.step(this, 1, false),
        K: () => spread.step(this, -1, false),
        N: () => spread.step(this, 1, false, spread.isFlagged),
        A: dismiss,
        O: approve,
        U: () => useProposal(desk, unit),
        ...this.#toolKeys("key"),
      });
    }
  }
}
