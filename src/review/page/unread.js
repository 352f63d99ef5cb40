// Text that is in the book's file but in none of its paragraphs, so that no run will translate it.

import { h } from "./dom.js";
import { countOf } from "./wording.js";

/** @typedef {{place: string, excerpt: string, letters: number}} Unread */

const MOST_LISTED = 20;

/** @param {Unread[]} unread */
export function unreadSection(unread) {
  const item = (/** @type {Unread} */ { place, excerpt, letters }) =>
    h("li", {}, h("bdi", {}, excerpt), h("span", { class: "quiet" }, ` · ${place} · ${countOf(letters, "letter")}`));
  return (
    unread.length > 0 &&
    h(
      "section",
      { class: "card", "aria-label": "Text that was not read" },
      h("h2", {}, "Some text was not read"),
      h("p", {}, "The book has this text, but Tomeglot could not take it in. It will not be translated."),
      h("ul", {}, ...unread.slice(0, MOST_LISTED).map(item)),
      unread.length > MOST_LISTED && h("p", {}, `And ${countOf(unread.length - MOST_LISTED, "more place")}.`),
    )
  );
}
