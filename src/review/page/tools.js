// What can be done to a paragraph, each thing with its button and its keys.

import { askModel } from "./ask.js";
import { addComment } from "./comments.js";
import { button, h } from "./dom.js";
import { addNote, emphasisButtons } from "./footnotes.js";
import { showHistory } from "./history.js";
import { isJoined, sourceTagsOf } from "./own-marks.js";
import { toggleJoint, toggleLeftOut } from "./reshaping.js";
import { nameOf, plainOf, spanOf } from "./tagged.js";
import { MARK_NAMES, markOf } from "./typeset.js";
import { showVariants } from "./variants.js";
import { t } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */
/** @typedef {import('./editor.js').Editor} Editor */
/** `key` works on the paragraph, and `chord` also while its text is edited.
 * @typedef {{label: () => string, run: () => unknown, key?: string, chord?: string, hint?: string}} Tool */

const MOST_TAG_BUTTONS = 6;

/** @type {Record<string, string>} */
const PAIR_NAMES = { i: t("pair.italics"), b: t("pair.bold"), a: t("pair.link"), w: t("pair.abbreviation") };

/** In groups. @param {import('./desk.js').Desk} desk @param {Unit} unit @param {Editor} editor @returns {Tool[][]} */
export function toolsFor(desk, unit, editor) {
  const { book } = desk;
  const isAtJoint = () =>
    isJoined(book.textOf(unit)) && document.activeElement === editor.element && editor.selection().to === 0;
  const note = { label: () => t("tool.note"), run: () => addNote(desk, unit, editor), chord: "Ctrl+Alt+F" };
  const shape = [
    {
      label: () => t("tool.split"),
      run: () => (isAtJoint() ? toggleJoint(desk, unit) : editor.split()),
      chord: "Shift+Enter",
      hint: t("tool.splitHint"),
    },
    {
      label: () => (isJoined(book.textOf(unit)) ? t("tool.unjoin") : t("tool.join")),
      run: () => toggleJoint(desk, unit),
      hint: t("tool.joinHint"),
    },
    {
      label: () => (book.isLeftOut(unit) ? t("tool.bringBack") : t("tool.leaveOut")),
      run: () => toggleLeftOut(desk, unit),
      key: "Delete",
    },
  ];
  return [
    unit.role === "label" ? [] : [note],
    unit.role === "paragraph" ? shape : [],
    [
      { label: () => t("tool.variants"), run: () => showVariants(book, unit, editor), chord: "Ctrl+Alt+V" },
      { label: () => t("ask.title"), run: () => askModel(book, unit), key: "M" },
      { label: () => t("history.title"), run: () => showHistory(desk, unit), key: "H" },
    ],
    [
      {
        label: () => t("comment.title"),
        run: () => addComment(book, unit, editor.hold().phrase),
        key: "C",
        chord: "Ctrl+Alt+M",
      },
      {
        label: () => (unit.approved ? t("approve.withdraw") : t("approve.one")),
        run: () => desk.approve([unit], !unit.approved),
        hint: t("approve.hint"),
      },
    ],
  ];
}

/** @param {Unit} unit @param {Editor} editor @param {string} tag an opening or a single one */
function tagButton(unit, editor, tag) {
  const name = nameOf(tag);
  const place = () => editor.place(name);
  if (tag.endsWith("/>")) {
    const { kind, text } = markOf(unit, name);
    const what = MARK_NAMES[kind];
    return button(`${what} ${text.trim()}`.trim(), place, { class: "plain tag", title: t("tool.moveMark", { what }) });
  }
  const { from, to } = spanOf(unit.source, name);
  const what = PAIR_NAMES[name[0]] ?? t("pair.style");
  return button(t("tool.pairFor", { what, words: plainOf(unit.source).slice(from, to) }), place, {
    class: "plain tag",
    title: t("tool.movePair", { what }),
  });
}

/** @param {Unit} unit @param {Editor} editor @param {Tool[][]} tools */
export function toolbar(unit, editor, tools) {
  const tags = sourceTagsOf(unit.source).filter((tag) => !tag.startsWith("</"));
  /** @type {Map<Tool, HTMLElement>} */
  const buttons = new Map();
  const toolButton = (/** @type {Tool} */ tool) => {
    const title = [tool.hint, tool.chord, tool.key].filter(Boolean).join(" · ");
    const made = button(tool.label(), tool.run, { class: "plain", title });
    buttons.set(tool, made);
    return made;
  };
  const [first, ...others] = tools.map((group) => group.map(toolButton));
  const groups = [
    tags.slice(0, MOST_TAG_BUTTONS).map((tag) => tagButton(unit, editor, tag)),
    unit.role === "label" ? first : [...emphasisButtons(editor), ...first],
    ...others,
  ];
  return {
    element: h(
      "div",
      { class: "tools", role: "toolbar", "aria-label": t("tool.bar"), mousedown: (event) => event.preventDefault() },
      ...groups.map((group) => group.length > 0 && h("span", {}, ...group)),
    ),
    update: () => buttons.forEach((each, { label }) => each.textContent !== label() && (each.textContent = label())),
  };
}
