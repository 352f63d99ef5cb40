// Editing one paragraph in place.
//
// The browser does the typing, so that input methods and spelling checks work as anywhere else. After each change the
// paragraph is read back. If its markup is damaged, only the change to the words is taken, and it is set again.

import { hasStrangers, readLines, selectIn, selectionIn, stepOverNotes } from "./caret.js";
import { h, inLanguage, onKeys, toast } from "./dom.js";
import { moveSourceTag, toggleEmphasis } from "./emphasis.js";
import { asLines, fromLines, insertAt, isJoined, sourceTagsOf, withLooks } from "./own-marks.js";
import { punctuated } from "./punctuation.js";
import { asWords, differenceOf, plainOf, replaceWords, setEmptyPairsAside } from "./tagged.js";
import { typesetParts } from "./typeset.js";
import { t } from "./wording.js";

const WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303f\uff00-\uff60]/u;

export class Editor {
  /** With line feeds for its breaks, and without its joint. */
  #lines = "";
  #isJoined = false;
  #unit;
  #info;
  #changed;

  /**
   * @param {import('./api.js').Unit} unit @param {import('./api.js').BookInfo} info
   * @param {(text: string, isTyping: boolean) => void} changed
   */
  constructor(unit, info, changed, label = t("text.translation")) {
    this.#unit = unit;
    this.#info = info;
    this.#changed = changed;
    this.element = h("div", {
      class: "target",
      contenteditable: "true",
      role: "textbox",
      tabindex: 0,
      "aria-multiline": "true",
      "aria-label": label,
      ...inLanguage(info.to),
      beforeinput: (event) => this.#beforeInput(event),
      input: (event) => event.isComposing || this.#readBack(),
      compositionend: () => this.#readBack(),
      paste: (event) => this.#paste(event),
      keydown: (event) => onKeys(event, { "Ctrl+I": () => this.toggle("i"), "Ctrl+B": () => this.toggle("b") }),
    });
  }

  /** Shows a text that comes from elsewhere. The caret goes to where it differs. @param {string} text */
  show(text) {
    const lines = asLines(text);
    this.#isJoined = isJoined(text);
    if (lines !== this.#lines) {
      const [before, after] = [plainOf(this.#lines), plainOf(lines)];
      const { from, words } = differenceOf(before, after);
      this.#set(lines, before === after ? this.selection().to : from + words.length);
    }
  }

  /** @param {number} from */
  focus(from = 0) {
    this.element.focus({ preventScroll: true });
    selectIn(this.element, from, from);
  }

  selection() {
    return selectionIn(this.element);
  }

  /** Puts one of the source's tags on the selection. A pair that is there already is taken off. @param {string} name */
  place(name) {
    const chosen = this.selection();
    this.#format(moveSourceTag(this.#lines, name, chosen), chosen);
  }

  /** @param {'i' | 'b'} letter */
  toggle(letter) {
    const chosen = this.selection();
    this.#format(toggleEmphasis(this.#lines, letter, chosen), chosen);
  }

  /** Starts a new paragraph at the caret, or else at the end. */
  split() {
    const plain = plainOf(this.#lines);
    const caret = this.#hasCaret() ? this.selection().to : plain.length;
    const from = plain.slice(0, caret).replace(/ +$/, "").length;
    const to = plain.length - plain.slice(caret).replace(/^ +/, "").length;
    this.element.focus({ preventScroll: true });
    this.#commit(withLooks(insertAt(replaceWords(this.#lines, from, to, ""), from, "\n")), from + 1);
  }

  /** The selection, for a dialog to act on when it closes. */
  hold() {
    const [lines, { from, to }] = [this.#lines, this.selection()];
    const plain = plainOf(lines).replaceAll("\n", " ");
    // A double click may take the space after a word too.
    const phrase = plain.slice(from, to).trim();
    const start = plain.indexOf(phrase, from);
    const end = this.#hasCaret() ? start + phrase.length : plain.length;
    return {
      plain,
      phrase,
      start,
      replace: (/** @type {string} */ words) => {
        this.focus();
        this.#commit(replaceWords(lines, start, end, words), start + asWords(words).length);
      },
      addNote: (/** @type {string} */ note) => {
        this.focus();
        this.#commit(withLooks(insertAt(lines, end, `<n0>${note}</n0>`)), end);
        stepOverNotes(this.element, end);
      },
    };
  }

  /** It keeps it while the focus is on a button. */
  #hasCaret() {
    return this.element.contains(getSelection()?.anchorNode ?? null);
  }

  /** @param {import('./emphasis.js').Formatted} result @param {{from: number, to: number}} chosen */
  #format(result, { from, to }) {
    if ("obstacle" in result) {
      toast(result.obstacle);
    } else {
      this.#commit(result.text, from, to);
    }
  }

  /** @param {string} lines @param {number} from */
  #set(lines, from, to = from) {
    const parts = typesetParts(lines, this.#unit);
    // Without a <br>, an empty block cannot hold the caret.
    const block = (/** @type {DocumentFragment} */ part) =>
      h("div", { class: "part" }, part.textContent ? part : h("br"));
    this.#lines = lines;
    this.element.replaceChildren(...(parts.length > 1 ? parts.map(block) : parts));
    if (document.activeElement === this.element) {
      selectIn(this.element, from, to);
    }
  }

  /** @param {string} lines @param {number} from */
  #commit(lines, from, to = from, isTyping = false) {
    this.#set(lines, from, to);
    this.#changed(fromLines(lines, this.#isJoined), isTyping);
  }

  /** @param {number} from @param {number} to @param {string} words */
  #replace(from, to, words) {
    const caret = from + asWords(words).length;
    this.#commit(replaceWords(this.#lines, from, to, words), caret, caret, true);
  }

  /** @param {InputEvent} event */
  #beforeInput(event) {
    const { inputType, data } = event;
    if (/^(format|history|insertParagraph|insertLineBreak|insertFromDrop|deleteByDrag)/.test(inputType)) {
      event.preventDefault();
      return;
    }
    if (inputType === "insertText" && data?.length === 1) {
      this.#punctuate(event, data);
    }
    if (!event.defaultPrevented && /^(delete|insertText)/.test(inputType) && this.#lines.includes("\n")) {
      this.#closeBreak(event);
    }
  }

  /** @param {InputEvent} event @param {string} typed */
  #punctuate(event, typed) {
    const { from, to } = this.selection();
    const before = plainOf(this.#lines).slice(0, from).replace(/^.*\n/s, "");
    const wanted = punctuated(before, typed, this.#info);
    if (wanted !== undefined && wanted !== before + typed) {
      const change = differenceOf(before, wanted, 0);
      event.preventDefault();
      this.#replace(from - before.length + change.from, to, change.words);
    }
  }

  /**
   * The browser would merge two blocks with styles of its own. A break that is deleted leaves the space that it took.
   * @param {InputEvent} event
   */
  #closeBreak(event) {
    const { inputType, data } = event;
    const { from, to } = this.selection();
    const plain = plainOf(this.#lines);
    const at = inputType.endsWith("Backward") ? from - 1 : from;
    if (plain.slice(from, to).includes("\n")) {
      event.preventDefault();
      this.#replace(from, to, data ?? "");
    } else if (from === to && inputType.startsWith("delete") && plain[at] === "\n") {
      const around = plain.charAt(at - 1) + plain.charAt(at + 1);
      event.preventDefault();
      this.#replace(at, at + 1, /^\S\S$/.test(around) && !WITHOUT_SPACES.test(around) ? " " : "");
    }
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    const { from, to } = this.selection();
    event.preventDefault();
    this.#replace(from, to, event.clipboardData?.getData("text/plain").replace(/\s*[\r\n\t]\s*/g, " ") ?? "");
  }

  #readBack() {
    const before = this.#lines;
    const { shown, spare } = setEmptyPairsAside(before);
    const typed = readLines(this.element);
    const isSound = sourceTagsOf(typed).join() === sourceTagsOf(shown).join() && !setEmptyPairsAside(typed).spare;
    if (isSound && !hasStrangers(this.element)) {
      this.#lines = typed + spare;
      // Words that look like a tag have got a joiner, which the offsets on the page must count too.
      const words = this.element.textContent ?? "";
      if (asWords(words) !== words) {
        this.#set(this.#lines, this.selection().to + asWords(words).length - words.length);
      }
    } else {
      const caret = this.selection().to;
      const { from, to, words } = differenceOf(plainOf(before), plainOf(typed), plainOf(typed).length - caret);
      this.#set(replaceWords(before, from, to, words), caret);
    }
    if (typed !== shown && this.#lines !== before) {
      this.#changed(fromLines(this.#lines, this.#isJoined), true);
    }
  }
}
