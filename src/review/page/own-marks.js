// A person's own marks, which have the number 0. src/book/own_marks.hpp describes them.
//
//     <j0/>Runs on, <i0>in italics</i0>.<n0>A note.</n0> <p0/>A new paragraph.
//
// While a text is edited, a break and the space before it are one line feed. So offsets are the same in both forms,
// and a caret can stand on either side of a break.

import { isNote, piecesOf, plainOf, replaceWords, tagsOf } from "./tagged.js";

export const JOINT = "<j0/>";
export const BREAK = "<p0/>";
export const ITALIC = 1;
export const BOLD = 2;

const OWN_PAIR = /^<\/?[ib]0>$/;
const NOTE = /<n0>(.*?)<\/n0>/g;

/** @param {string} tagged */
export const hasWords = (tagged) => plainOf(tagged).trim() !== "";

/** @param {string} tagged */
export const isJoined = (tagged) => tagged.startsWith(JOINT);

/** @param {string} tagged */
export const asLines = (tagged) => tagged.replace(JOINT, "").replace(/ ?<p0\/>/g, "\n");

/** @param {string} lines @param {boolean} joined */
export const fromLines = (lines, joined) => (joined ? JOINT : "") + lines.replaceAll("\n", ` ${BREAK}`);

/** @param {string} tagged */
export const sourceTagsOf = (tagged) => tagsOf(tagged).filter((tag) => !/^<\/?[a-z]0/.test(tag));

/** @param {string} tagged */
export const notesOf = (tagged) => [...tagged.matchAll(NOTE)].map((match) => match[1]);

/** A note with no words goes. @param {string} tagged @param {number} index @param {string} note */
export function withNote(tagged, index, note) {
  let passed = 0;
  return tagged.replace(NOTE, (old) => (passed++ !== index ? old : hasWords(note) ? `<n0>${note}</n0>` : ""));
}

/** Puts a note or a line feed after all that belongs to the word before it. */
export function insertAt(/** @type {string} */ tagged, /** @type {number} */ offset, /** @type {string} */ mark) {
  const pieces = piecesOf(tagged);
  let left = offset;
  for (let index = 0; index < pieces.length; index += 2) {
    const next = pieces[index + 1] ?? "";
    if (left < pieces[index].length || (left === pieces[index].length && !(/\//.test(next) || isNote(next)))) {
      pieces[index] = pieces[index].slice(0, left) + mark + pieces[index].slice(left);
      break;
    }
    left -= pieces[index].length;
  }
  return pieces.join("");
}

/** For each character, the sum of ITALIC and BOLD that the tags give it which `pair` matches. @param {string} tagged */
export function looksOf(tagged, pair = OWN_PAIR) {
  const looks = new Uint8Array(plainOf(tagged).length);
  const depths = { i: 0, b: 0 };
  let end = 0;
  for (const [index, piece] of piecesOf(tagged).entries()) {
    if (index % 2 === 0) {
      looks.fill((depths.i > 0 ? ITALIC : 0) + (depths.b > 0 ? BOLD : 0), end, (end += piece.length));
    } else if (pair.test(piece)) {
      depths[piece.includes("i") ? "i" : "b"] += piece[1] === "/" ? -1 : 1;
    }
  }
  return looks;
}

/** @param {string} tagged */
export const withoutLooks = (tagged) =>
  piecesOf(tagged)
    .filter((piece) => !OWN_PAIR.test(piece))
    .join("");

/** Spells the own pairs anew, so that each holds words and nothing else. */
export function withLooks(/** @type {string} */ tagged, looks = looksOf(tagged)) {
  let start = 0;
  const spell = (/** @type {string} */ words) => {
    let spelled = "";
    for (let at = 0, end = 1; at < words.length; at = end, end += 1) {
      const look = /\s/.test(words[at]) ? 0 : looks[start + at];
      for (let next = end; look && next < words.length && words[next] !== "\n"; next += 1) {
        if (!/\s/.test(words[next])) {
          if (looks[start + next] !== look) {
            break;
          }
          end = next + 1;
        }
      }
      const run = look & ITALIC ? `<i0>${words.slice(at, end)}</i0>` : words.slice(at, end);
      spelled += look & BOLD ? `<b0>${run}</b0>` : run;
    }
    start += words.length;
    return spelled;
  };
  return piecesOf(withoutLooks(tagged))
    .map((piece, index) => (index % 2 ? piece : spell(piece)))
    .join("");
}

/** Takes the look off a stretch that has it throughout, and gives it to any other. */
export function toggleLook(
  /** @type {string} */ tagged,
  /** @type {number} */ look,
  /** @type {{from: number, to: number}} */ { from, to },
) {
  const [plain, looks] = [plainOf(tagged), looksOf(tagged)];
  const isOn = looks.slice(from, to).every((each, index) => each & look || /\s/.test(plain[from + index]));
  return withLooks(
    tagged,
    looks.map((each, at) => (at < from || at >= to ? each : isOn ? each & ~look : each | look)),
  );
}

/** The store drops a break that has no words on one side. @param {string} tagged */
export function withoutEmptyParts(tagged) {
  if (!tagged.includes(BREAK)) {
    return tagged;
  }
  let lines = asLines(tagged);
  for (const { index = 0, 0: gap } of [...plainOf(lines).matchAll(/^\s*\n|\n\s*$|\n\s*(?=\n)/g)].reverse()) {
    lines = replaceWords(lines, index, index + gap.length, "");
  }
  return fromLines(lines, isJoined(tagged));
}

/** Whether two texts differ in no more than the store may change in their spelling. */
export function isSameText(/** @type {string} */ first, /** @type {string} */ second) {
  const essence = (/** @type {string} */ tagged) => {
    const words = plainOf(tagged).replace(/ +/g, " ").trim();
    return words && `${words}\n${withLooks(withoutEmptyParts(tagged)).replaceAll(" ", "")}`;
  };
  return first === second || essence(first) === essence(second);
}
