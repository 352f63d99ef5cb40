// Italics, bold and the source's other tags, put on a stretch of a text or taken off it.

import { BOLD, ITALIC, looksOf, sourceTagsOf, toggleLook, withLooks, withoutLooks } from "./own-marks.js";
import { moveTag, nameOf, plainOf, spanOf } from "./tagged.js";
import { t } from "./wording.js";

/** @typedef {{from: number, to: number}} Span */
/** @typedef {{text: string} | {obstacle: string}} Formatted */

/** Own pairs make way, so only one of the source's can be in the way. */
function moved(/** @type {string} */ text, /** @type {string} */ name, /** @type {Span} */ { from, to }) {
  const result = moveTag(withoutLooks(text), name, from, to);
  return result && withLooks(result, looksOf(text));
}

/** @param {Span} span @param {Span} chosen */
const holds = (span, { from, to }) => span.from < span.to && span.from <= from && to <= span.to;

/** @param {Span} span @param {Span} chosen */
const isPicked = (span, chosen) =>
  holds(span, chosen) && (chosen.from === chosen.to || (span.from === chosen.from && span.to === chosen.to));

/** @param {string} text @param {string} name @param {Span} chosen @returns {Formatted} */
export function moveSourceTag(text, name, { from, to }) {
  const isSingle = text.includes(`<${name}/>`);
  const isOff = !isSingle && isPicked(spanOf(text, name), { from, to });
  if (from === to && !isOff && !isSingle) {
    return { obstacle: t("edit.selectFirst") };
  }
  const result = moved(text, name, { from: isOff ? to : from, to });
  return result ? { text: result } : { obstacle: t("edit.overlap") };
}

/** The selection without the spaces at its ends, or the word that the caret is in. */
function wordsAt(/** @type {string} */ plain, /** @type {Span} */ { from, to }) {
  if (from < to) {
    const words = plain.slice(from, to).trim();
    const start = plain.indexOf(words, from);
    return { from: start, to: start + words.length };
  }
  const before = /[\p{L}\p{M}\p{N}]*$/u.exec(plain.slice(Math.max(from - 80, 0), from))?.[0] ?? "";
  const after = /^[\p{L}\p{M}\p{N}]*/u.exec(plain.slice(from))?.[0] ?? "";
  return { from: from - before.length, to: to + after.length };
}

/**
 * Off if the words have it, and else on. A pair of the source's that is not in use is taken before an own one, as it
 * has the book's own style.
 * @param {string} text @param {'i' | 'b'} letter @param {Span} chosen @returns {Formatted}
 */
export function toggleEmphasis(text, letter, chosen) {
  const look = letter === "i" ? ITALIC : BOLD;
  const words = wordsAt(plainOf(text), chosen);
  const pairs = sourceTagsOf(text)
    .filter((tag) => tag[1] === letter)
    .map((tag) => ({ name: nameOf(tag), span: spanOf(text, nameOf(tag)) }));
  const around = pairs.find(({ span }) => holds(span, chosen.from === chosen.to ? chosen : words));
  if (around) {
    // A pair cannot be cut in two, so what follows the selection gets an own one.
    const { name, span } = around;
    const cut = chosen.from === chosen.to ? span : words;
    const rest = moved(text, name, { from: span.from, to: cut.from });
    return rest ? { text: toggleLook(rest, look, { from: cut.to, to: span.to }) } : { obstacle: t("edit.overlap") };
  }
  if (words.from === words.to) {
    return { obstacle: t("edit.selectFirst") };
  }
  const spare = pairs.find(({ span }) => span.from === span.to);
  const hasOwn = looksOf(text)
    .slice(words.from, words.to)
    .some((each) => each & look);
  return { text: (spare && !hasOwn && moved(text, spare.name, words)) || toggleLook(text, look, words) };
}
