// Turning from chapter to chapter, in the views that show one at a time.

import { h, onKeys, select } from "./dom.js";
import { t } from "./wording.js";

/** @typedef {import('./book.js').Book} Book */

/** Where the last edit was made, or else where the prose begins. @param {Book} book */
async function placeToResume(book) {
  const units = await book.whole();
  const edited = units.filter((unit) => unit.edited).sort((first, second) => second.revision - first.revision)[0];
  const first = units.find(({ role, skipped, source }) => role === "paragraph" && !skipped && source.length > 200);
  return edited ? [edited.chapter, edited.id] : [first?.chapter ?? 1];
}

/**
 * The chapter and paragraph that the address names, or else those shown last.
 * @param {Book} book @param {string[]} place
 */
export async function chapterToShow(book, place) {
  const remembered = sessionStorage.getItem(book.route);
  const [asked, unitId] = (place.length > 0 ? place : remembered ? [remembered] : await placeToResume(book)).map(
    Number,
  );
  const number = asked >= 1 && asked <= book.info.chapters.length ? asked : 1;
  sessionStorage.setItem(book.route, String(number));
  return { number, unitId };
}

/** What stands above a chapter and below it. */
export function chapterTurners(
  /** @type {Book} */ book,
  /** @type {string} */ view,
  /** @type {number} */ number,
  /** @type {AbortSignal} */ signal,
) {
  const count = book.info.chapters.length;
  const turnTo = (/** @type {number} */ other) =>
    other >= 1 && other <= count && (location.hash = book.link(view, other));
  /** @param {number} other @param {string} text @param {import('./dom.js').Attributes} attributes */
  const turner = (other, text, attributes) =>
    h("a", { href: other >= 1 && other <= count && book.link(view, other), ...attributes }, text);
  const chapters = select(
    book.info.chapters.map((_, index) => [String(index + 1), `${index + 1}. ${book.chapterName(index + 1)}`]),
    String(number),
    { "aria-label": t("chapter.label"), change: () => turnTo(Number(chapters.value)) },
  );
  document.addEventListener(
    "keydown",
    (event) => {
      if (!(event.target instanceof HTMLElement && event.target.closest(".target, input, select, dialog"))) {
        onKeys(event, { "[": () => turnTo(number - 1), "]": () => turnTo(number + 1) });
      }
    },
    { signal },
  );
  return {
    above: h(
      "nav",
      { class: "chapters", "aria-label": t("common.chapters") },
      turner(number - 1, "‹", { "aria-label": t("chapter.previous") }),
      chapters,
      turner(number + 1, "›", { "aria-label": t("chapter.next") }),
    ),
    below:
      number < count &&
      h("p", { class: "onward" }, turner(number + 1, t("chapter.onward", { name: book.chapterName(number + 1) }), {})),
  };
}
