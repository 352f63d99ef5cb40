// Showing a book's text with its formatting.

import { h } from "./dom.js";
import { asLines, isJoined } from "./own-marks.js";
import { isNote, nameOf, piecesOf, plainOf, setEmptyPairsAside } from "./tagged.js";
import { t } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */

/** @type {Record<string, 'em' | 'strong' | 'u'>} */
const ELEMENTS = { i: "em", b: "strong", a: "u" };

export const JOINT_SIGN = "↩\ufe0e";
export const BREAK_SIGN = "¶";

export const MARK_NAMES = {
  note: t("mark.note"),
  break: t("mark.break"),
  object: t("mark.object"),
  literal: t("mark.literal"),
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

/** @param {string} note */
const noteElement = (note) =>
  h("span", { class: "mark own-note", "data-note": note, contenteditable: "false", title: plainOf(note) }, "*");

/**
 * One fragment for each line. A pair that is open at the end of one goes on in the next.
 * @param {string} lines @param {Unit} unit whose marks they are @param {(note: string) => Node} noteMark
 */
export function typesetParts(lines, unit, noteMark = noteElement) {
  const parts = [document.createDocumentFragment()];
  /** @type {HTMLElement[]} */
  let open = [];
  const parent = () => open[open.length - 1] ?? parts[parts.length - 1];
  const openPair = (/** @type {string} */ name) =>
    open.push(parent().appendChild(h(ELEMENTS[name[0]] ?? "span", { "data-pair": name })));
  for (const [index, piece] of piecesOf(setEmptyPairsAside(lines).shown).entries()) {
    if (index % 2 === 0) {
      for (const [line, words] of piece.split("\n").entries()) {
        if (line > 0) {
          const names = open.map((pair) => pair.dataset.pair ?? "");
          open = [];
          parts.push(document.createDocumentFragment());
          names.forEach(openPair);
        }
        parent().append(...(words ? [words] : []));
      }
    } else if (isNote(piece)) {
      parent().append(noteMark(piece.slice("<n0>".length, -"</n0>".length)));
    } else if (piece.endsWith("/>")) {
      parent().append(markElement(unit, nameOf(piece)));
    } else if (piece.startsWith("</")) {
      open.pop();
    } else {
      openPair(nameOf(piece));
    }
  }
  return parts;
}

/** In one line, with signs for its joint and its breaks, and its notes in brackets. */
export function typeset(/** @type {string} */ tagged, /** @type {Unit} */ unit) {
  const inBrackets = (/** @type {string} */ note) =>
    h("span", { class: "quiet" }, " [", ...typesetParts(note, unit), "]");
  const [first, ...rest] = typesetParts(asLines(tagged), unit, inBrackets);
  first.prepend(...(isJoined(tagged) ? [`${JOINT_SIGN} `] : []));
  first.append(...rest.flatMap((part) => [` ${BREAK_SIGN} `, part]));
  return first;
}
