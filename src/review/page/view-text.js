// One chapter, to read and edit.

import { h, onKeys, select } from "./dom.js";
import { Spread } from "./spread.js";

/** Where the last edit was made, or else where the prose begins. @param {import('./book.js').Book} book */
async function placeToResume(book) {
  const units = await book.whole();
  const edited = units.filter((unit) => unit.edited).sort((first, second) => second.revision - first.revision)[0];
  const first = units.find(({ role, skipped, source }) => role === "paragraph" && !skipped && source.length > 200);
  return edited ? [edited.chapter, edited.id] : [first?.chapter ?? 1];
}

/** @type {import('./main.js').View} */
export async function textView(desk, place, signal) {
  const { book } = desk;
  const count = book.info.chapters.length;
  const remembered = sessionStorage.getItem(book.route);
  const [asked, unitId] = (place.length > 0 ? place : remembered ? [remembered] : await placeToResume(book)).map(
    Number,
  );
  const number = asked >= 1 && asked <= count ? asked : 1;
  sessionStorage.setItem(book.route, String(number));
  const spread = new Spread(desk, await book.chapter(number), signal);

  const turnTo = (/** @type {number} */ other) =>
    other >= 1 && other <= count && (location.hash = book.link("text", other));
  /** @param {number} other @param {string} text @param {import('./dom.js').Attributes} attributes */
  const turner = (other, text, attributes) =>
    h("a", { href: other >= 1 && other <= count && book.link("text", other), ...attributes }, text);
  const chapters = select(
    book.info.chapters.map((_, index) => [String(index + 1), `${index + 1}. ${book.chapterName(index + 1)}`]),
    String(number),
    { "aria-label": "Chapter", change: () => turnTo(Number(chapters.value)) },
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
    element: h(
      "div",
      { class: "page wide" },
      h("h1", { class: "unseen" }, book.chapterName(number)),
      h(
        "nav",
        { class: "chapters", "aria-label": "Chapters" },
        turner(number - 1, "‹", { "aria-label": "Previous chapter" }),
        chapters,
        turner(number + 1, "›", { "aria-label": "Next chapter" }),
      ),
      spread.element,
      number < count && h("p", { class: "onward" }, turner(number + 1, `Next: ${book.chapterName(number + 1)}`, {})),
    ),
    shown: () => {
      spread.goTo(book.unit(unitId), false);
      document.activeElement?.closest(".row")?.scrollIntoView({ block: "center" });
    },
  };
}
