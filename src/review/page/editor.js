// Editing one paragraph in place.
//
// The browser does the typing, so that input methods and spelling checks work as anywhere else. After each change the
// paragraph is read back. If its markup is damaged, only the change to the words is taken, and it is set again.

import { h, inLanguage, onKeys, toast } from "./dom.js";
import {
  asWords,
  differenceOf,
  moveTag,
  nameOf,
  plainOf,
  replaceWords,
  setEmptyPairsAside,
  spanOf,
  tagsOf,
} from "./tagged.js";
import { typeset } from "./typeset.js";

/** @param {Node} node @returns {string} */
function readTagged(node) {
  if (!(node instanceof HTMLElement)) {
    return asWords(node.textContent ?? "");
  }
  const { single, pair } = node.dataset;
  const inside = () => [...node.childNodes].map(readTagged).join("");
  if (single) {
    return `<${single}/>`;
  }
  return pair ? `<${pair}>${inside()}</${pair}>` : inside();
}

export class Editor {
  #text = "";
  #unit;
  #quotes;
  #changed;

  /**
   * @param {import('./api.js').Unit} unit @param {import('./api.js').BookInfo} info
   * @param {(text: string) => void} changed
   */
  constructor(unit, info, changed) {
    this.#unit = unit;
    this.#quotes = info.quotes;
    this.#changed = changed;
    this.element = h("div", {
      class: "target",
      contenteditable: "true",
      role: "textbox",
      tabindex: 0,
      "aria-multiline": "true",
      "aria-label": "Translation",
      "aria-describedby": `source-${unit.id}`,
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
    if (text !== this.#text) {
      const { from, words } = differenceOf(plainOf(this.#text), plainOf(text));
      this.#set(text, from + words.length);
    }
  }

  /** @param {number} from */
  focus(from = 0) {
    this.element.focus({ preventScroll: true });
    this.select(from, from);
  }

  /** @param {number} from @param {number} to */
  select(from, to) {
    getSelection()?.setBaseAndExtent(...this.#pointAt(from), ...this.#pointAt(to));
  }

  selection() {
    const chosen = getSelection();
    const range = chosen?.rangeCount ? chosen.getRangeAt(0) : null;
    if (!range || !this.element.contains(range.commonAncestorContainer)) {
      return { from: 0, to: 0 };
    }
    return {
      from: this.#offsetAt(range.startContainer, range.startOffset),
      to: this.#offsetAt(range.endContainer, range.endOffset),
    };
  }

  /** Puts one of the source's tags on the selection. A pair that is there already is taken off. @param {string} name */
  place(name) {
    const { from, to } = this.selection();
    const isOff = !this.#text.includes(`<${name}/>`) && this.#covers(name, from, to);
    const moved = moveTag(this.#text, name, isOff ? to : from, to);
    if (moved === undefined) {
      toast("That would overlap other formatting. Select all of those words, or only some of them.");
    } else if (from === to && !isOff && !name.startsWith("x")) {
      toast("Select the words first.");
    } else {
      this.#set(moved, from, to);
      this.#changed(moved);
    }
  }

  /** Italics or bold: off if they are here, or else on, with a pair that is not in use if there is one. */
  toggle(/** @type {string} */ letter) {
    const { from, to } = this.selection();
    const names = tagsOf(this.#text)
      .filter((tag) => tag[1] === letter)
      .map(nameOf);
    const distance = (/** @type {string} */ name) => {
      const span = spanOf(this.#text, name);
      return this.#covers(name, from, to) ? -2 : span.from === span.to ? -1 : Math.abs(span.from - from);
    };
    if (names.length === 0) {
      toast(
        `A paragraph can have only the formatting of its source, and this one has no ${letter === "i" ? "italics" : "bold"}.`,
      );
    } else {
      this.place(names.sort((first, second) => distance(first) - distance(second))[0]);
    }
  }

  /** @param {string} name @param {number} from @param {number} to */
  #covers(name, from, to) {
    const span = spanOf(this.#text, name);
    const isAtIt = from === to ? span.from <= from && to <= span.to : span.from === from && span.to === to;
    return span.from < span.to && isAtIt;
  }

  /** @param {string} text @param {number} from */
  #set(text, from, to = from) {
    this.#text = text;
    this.element.replaceChildren(typeset(text, this.#unit));
    if (document.activeElement === this.element) {
      this.select(from, to);
    }
  }

  /** @param {string} words */
  #insert(words) {
    const { from, to } = this.selection();
    this.#set(replaceWords(this.#text, from, to, words), from + asWords(words).length);
    this.#changed(this.#text);
  }

  /** @param {InputEvent} event */
  #beforeInput(event) {
    if (/^(format|history|insertParagraph|insertLineBreak|insertFromDrop|deleteByDrag)/.test(event.inputType)) {
      event.preventDefault();
    } else if (event.inputType === "insertText" && event.data === '"' && this.#quotes) {
      event.preventDefault();
      const before = plainOf(this.#text).slice(0, this.selection().from);
      this.#insert([...this.#quotes][/(^|[\s([—–])$/.test(before) ? 0 : 1]);
    }
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    event.preventDefault();
    this.#insert(event.clipboardData?.getData("text/plain").replace(/\s*[\r\n\t]\s*/g, " ") ?? "");
  }

  #readBack() {
    const before = this.#text;
    const { shown, spare } = setEmptyPairsAside(before);
    const typed = readTagged(this.element);
    const hasStrangers = this.element.querySelector(":not([data-pair], [data-single]), [style]") !== null;
    if (!hasStrangers && tagsOf(typed).join() === tagsOf(shown).join() && !setEmptyPairsAside(typed).spare) {
      this.#text = typed + spare;
    } else {
      const caret = this.selection().to;
      const { from, to, words } = differenceOf(plainOf(before), plainOf(typed), plainOf(typed).length - caret);
      this.#set(replaceWords(before, from, to, words), caret);
    }
    if (typed !== shown && this.#text !== before) {
      this.#changed(this.#text);
    }
  }

  /** The text nodes that hold words, and not a mark's label. */
  #words() {
    const walker = document.createTreeWalker(this.element, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) {
      nodes.push(/** @type {Text} */ (walker.currentNode));
    }
    return nodes.filter((node) => !node.parentElement?.dataset.single);
  }

  /** @param {Node} container @param {number} offset */
  #offsetAt(container, offset) {
    const before = new Range();
    before.setStart(this.element, 0);
    before.setEnd(container, offset);
    return this.#words().reduce(
      (sum, node) => sum + (node === container ? offset : before.isPointInRange(node, 0) ? node.length : 0),
      0,
    );
  }

  /** @param {number} offset @returns {[Node, number]} */
  #pointAt(offset) {
    let left = offset;
    for (const node of this.#words()) {
      if (left <= node.length) {
        return [node, left];
      }
      left -= node.length;
    }
    return [this.element, offset > 0 ? this.element.childNodes.length : 0];
  }
}
