// Showing a book's text: with its formatting, as a difference, or around a word.

import { h } from "./dom.js";
import { nameOf, piecesOf, plainOf, setEmptyPairsAside } from "./tagged.js";

/** @typedef {import('./api.js').Unit} Unit */

/** @type {Record<string, 'em' | 'strong' | 'u'>} */
const ELEMENTS = { i: "em", b: "strong", a: "u" };

export const MARK_NAMES = {
  note: "Note mark",
  break: "Line break",
  object: "Picture or anchor",
  literal: "Fixed text",
};

/** @param {Unit} unit @param {string} name @returns {import('./api.js').Mark} */
export const markOf = (unit, name) => unit.marks?.[name.slice(1)] ?? { kind: "object", text: "" };

/** @param {Unit} unit @param {string} name */
function markElement(unit, name) {
  const { kind, text } = markOf(unit, name);
  const shown = { literal: text, note: text || "*", break: "\n", object: "◦" }[kind];
  return h(
    "span",
    { class: `mark ${kind}`, "data-single": name, contenteditable: "false", title: MARK_NAMES[kind] },
    shown,
  );
}

/** @param {string} tagged @param {Unit} unit whose marks they are */
export function typeset(tagged, unit) {
  const root = document.createDocumentFragment();
  /** @type {ParentNode[]} */
  const open = [root];
  for (const [index, piece] of piecesOf(setEmptyPairsAside(tagged).shown).entries()) {
    const parent = open[open.length - 1];
    if (index % 2 === 0) {
      parent.append(...(piece ? [piece] : []));
    } else if (piece.endsWith("/>")) {
      parent.append(markElement(unit, nameOf(piece)));
    } else if (piece.startsWith("</")) {
      open.splice(Math.max(open.length - 1, 1));
    } else {
      open.push(parent.appendChild(h(ELEMENTS[piece[1]] ?? "span", { "data-pair": nameOf(piece) })));
    }
  }
  return root;
}

// A word, or any other one character. In a script without spaces, each character counts as a word.
const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+|./gsu;
const LARGEST_TABLE = 4e6;

/**
 * What is kept, taken out and put in, by the longest common subsequence.
 * @param {string[]} before @param {string[]} after
 * @returns {{kept: string, out: string, in: string}[]}
 */
function compare(before, after) {
  const width = after.length + 1;
  if (before.length * width > LARGEST_TABLE) {
    return [{ kept: "", out: before.join(""), in: after.join("") }];
  }
  const common = new Uint16Array((before.length + 1) * width);
  for (let row = before.length - 1; row >= 0; row -= 1) {
    for (let column = after.length - 1, at = row * width + column; column >= 0; column -= 1, at -= 1) {
      common[at] =
        before[row] === after[column] ? common[at + width + 1] + 1 : Math.max(common[at + width], common[at + 1]);
    }
  }
  const runs = [{ kept: "", out: "", in: "" }];
  for (let row = 0, column = 0; row < before.length || column < after.length; ) {
    const run = runs[runs.length - 1];
    const at = row * width + column;
    if (before[row] === after[column] && (run.out || run.in)) {
      runs.push({ kept: "", out: "", in: "" });
    } else if (before[row] === after[column]) {
      run.kept += before[row++];
      column += 1;
    } else if (column === after.length || (row < before.length && common[at + width] >= common[at + 1])) {
      run.out += before[row++];
    } else {
      run.in += after[column++];
    }
  }
  // Two changes with only a space between them read better as one.
  for (let index = runs.length - 1; index > 0; index -= 1) {
    const { kept, out, in: put } = runs[index];
    if (kept === " " && (out || put)) {
      runs[index - 1].out += ` ${out}`;
      runs[index - 1].in += ` ${put}`;
      runs.splice(index, 1);
    }
  }
  return runs;
}

/** @param {string} text @param {number} most */
const startOf = (text, most) =>
  text.length > most ? `${text.slice(0, most).replace(/\s\S*$|[\ud800-\udbff]$/, "")}…` : text;

/** @param {string} text @param {number} most */
const endOf = (text, most) =>
  text.length > most ? `…${text.slice(-most).replace(/^\S*\s|^[\udc00-\udfff]/, "")}` : text;

/**
 * A word diff, with so many characters of context beside each change.
 * @param {string} before @param {string} after both tagged
 */
export function wordDiff(before, after, context = Infinity) {
  const runs = compare(plainOf(before).match(TOKEN) ?? [], plainOf(after).match(TOKEN) ?? []);
  return runs.flatMap(({ kept, out, in: put }, index) => {
    let shown = kept;
    if (!out && !put) {
      shown = startOf(kept, index === 0 ? 3 * context : context);
    } else if (index === 0) {
      shown = endOf(kept, context);
    } else if (kept.length > 3 * context) {
      shown = startOf(kept, context) + endOf(kept, context).replace("…", " ");
    }
    return [shown, out && h("del", {}, out), put && h("ins", {}, put)];
  });
}

/**
 * Plain text around a stretch, which is shown as `middle`.
 * @param {string} text @param {number} at @param {number} length @param {import('./dom.js').Child[]} middle
 */
export function inContext(text, at, length, ...middle) {
  const context = 70;
  return [endOf(text.slice(0, at), context), ...middle, startOf(text.slice(at + length), context)];
}
