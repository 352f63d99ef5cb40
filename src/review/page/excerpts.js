// Showing a part of a text: as a difference, or around a word.

import { h } from "./dom.js";
import { BOLD, BREAK, ITALIC, JOINT, looksOf } from "./own-marks.js";
import { plainOf, replaceWords } from "./tagged.js";
import { BREAK_SIGN, JOINT_SIGN } from "./typeset.js";

// A word, or any other one character. In a script without spaces, each character counts as a word.
const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+|./gsu;
const LARGEST_TABLE = 4e6;

// A token in italics or bold stands between the control character of that look and \x04, which no stored text has.
// So a change of look is a change of the token, and texts can be cut like any string.
const WITH_LOOK = /([\x01-\x03][^\x01-\x04]*)\x04?|\x04/;
const PLACE = "\x05";

/** With signs for a person's own marks. @param {string} tagged */
function tokensOf(tagged) {
  const signed = tagged
    .replace(JOINT, `${JOINT_SIGN} `)
    .replaceAll(BREAK, `${BREAK_SIGN} `)
    .replaceAll("<n0>", " [")
    .replaceAll("</n0>", "]");
  const looks = looksOf(signed, /^<\/?[ib]\d+>$/);
  return [...plainOf(signed).matchAll(TOKEN)].map(({ index = 0, 0: token }) =>
    looks[index] && token !== " " && token !== PLACE ? `${String.fromCharCode(looks[index])}${token}\x04` : token,
  );
}

/** @param {string} tokens */
const setTokens = (tokens) =>
  tokens.split(WITH_LOOK).map((piece, index) => {
    if (index % 2 === 0 || !piece) {
      return piece;
    }
    const look = piece.charCodeAt(0);
    const word = look & ITALIC ? h("em", {}, piece.slice(1)) : piece.slice(1);
    return look & BOLD ? h("strong", {}, word) : word;
  });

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
  const runs = compare(tokensOf(before), tokensOf(after));
  return runs.flatMap(({ kept, out, in: put }, index) => {
    let shown = kept;
    if (!out && !put) {
      shown = startOf(kept, index === 0 ? 3 * context : context);
    } else if (index === 0) {
      shown = endOf(kept, context);
    } else if (kept.length > 3 * context) {
      shown = startOf(kept, context) + endOf(kept, context).replace("…", " ");
    }
    return [...setTokens(shown), out && h("del", {}, ...setTokens(out)), put && h("ins", {}, ...setTokens(put))];
  });
}

/**
 * The text around a stretch, which is shown as `middle`.
 * @param {string} tagged @param {number} at @param {number} length @param {import('./dom.js').Child[]} middle
 */
export function inContext(tagged, at, length, ...middle) {
  const context = 70;
  const marked = replaceWords(tagged, at, at + length, PLACE);
  const [before, after = ""] = (marked.includes("<") ? tokensOf(marked).join("") : marked).split(PLACE);
  return [...setTokens(endOf(before, context)), ...middle, ...setTokens(startOf(after, context))];
}
