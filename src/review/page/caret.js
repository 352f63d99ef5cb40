// Between an editable element and its tagged text. A line feed in the text parts two `.part` blocks in the element.

import { asWords } from "./tagged.js";

const MARKS = "[data-single], [data-note]";

/** @param {Node} node */
const isPart = (node) => node instanceof HTMLElement && node.classList.contains("part");

/** @param {Node} node @returns {string} */
function readNode(node) {
  if (!(node instanceof HTMLElement)) {
    return asWords(node.textContent ?? "");
  }
  const { single, pair, note } = node.dataset;
  if (single || note) {
    return single ? `<${single}/>` : `<n0>${note}</n0>`;
  }
  const inside = [...node.childNodes].map(readNode).join("");
  const gap = isPart(node) && node.previousSibling ? "\n" : "";
  return gap + (pair ? `<${pair}>${inside}</${pair}>` : inside);
}

/** A pair of the source's that goes on after a break is one pair again. @param {HTMLElement} element */
export function readLines(element) {
  const reopened = /<\/([a-z][1-9]\d*)>\n<\1>/;
  let lines = readNode(element);
  while (reopened.test(lines)) {
    lines = lines.replace(reopened, "\n");
  }
  return lines;
}

/** Whether the browser has made markup of its own. @param {HTMLElement} element */
export const hasStrangers = (element) =>
  element.querySelector(`:not([data-pair], ${MARKS}, .part, .part > br:only-child), [style], .part .part`) !== null;

/** @param {HTMLElement} element @param {Node} container @param {number} offset */
function offsetAt(element, container, offset) {
  const range = new Range();
  range.setStart(element, 0);
  range.setEnd(container, offset);
  const before = range.cloneContents();
  before.querySelectorAll(MARKS).forEach((mark) => mark.remove());
  return (before.textContent ?? "").length + Math.max([...before.childNodes].filter(isPart).length - 1, 0);
}

/** @param {HTMLElement} element @param {number} offset @returns {[Node, number]} */
function pointAt(element, offset) {
  const parts = [...element.childNodes].filter(isPart);
  let left = offset;
  for (const part of parts.length > 0 ? parts : [element]) {
    const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = /** @type {Text} */ (walker.currentNode);
      if (!node.parentElement?.matches(MARKS)) {
        if (left <= node.length) {
          return [node, left];
        }
        left -= node.length;
      }
    }
    if (left-- === 0) {
      return [part, 0];
    }
  }
  return [element, element.childNodes.length];
}

/** @param {HTMLElement} element */
export function selectionIn(element) {
  const chosen = getSelection();
  const range = chosen?.rangeCount ? chosen.getRangeAt(0) : null;
  if (!range || !element.contains(range.commonAncestorContainer)) {
    return { from: 0, to: 0 };
  }
  const from = offsetAt(element, range.startContainer, range.startOffset);
  return { from, to: range.collapsed ? from : offsetAt(element, range.endContainer, range.endOffset) };
}

/** @param {HTMLElement} element @param {number} from @param {number} to */
export function selectIn(element, from, to) {
  getSelection()?.setBaseAndExtent(...pointAt(element, from), ...pointAt(element, to));
}

/** An offset cannot tell on which side of a note the caret is. @param {HTMLElement} element @param {number} offset */
export function stepOverNotes(element, offset) {
  for (const note of element.querySelectorAll("[data-note]")) {
    const parent = /** @type {Node} */ (note.parentNode);
    const after = [...parent.childNodes].indexOf(note) + 1;
    if (offsetAt(element, parent, after) === offset) {
      getSelection()?.collapse(parent, after);
    }
  }
}
