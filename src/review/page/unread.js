// Text that is in the book's file but in none of its paragraphs, so that no run will translate it.

import { h } from "./dom.js";
import { t } from "./wording.js";

/** @typedef {{place: string, excerpt: string, letters: number}} Unread */

const MOST_LISTED = 20;

/** @param {Unread[]} unread */
export function unreadSection(unread) {
  const item = (/** @type {Unread} */ { place, excerpt, letters }) =>
    h(
      "li",
      {},
      h("bdi", {}, excerpt),
      h("span", { class: "quiet" }, ` · ${place} · ${t("unread.letters", { count: letters })}`),
    );
  return (
    unread.length > 0 &&
    h(
      "section",
      { class: "card", "aria-label": t("unread.label") },
      h("h2", {}, t("unread.title")),
      h("p", {}, t("unread.about")),
      h("ul", {}, ...unread.slice(0, MOST_LISTED).map(item)),
      unread.length > MOST_LISTED && h("p", {}, t("unread.more", { count: unread.length - MOST_LISTED })),
    )
  );
}
