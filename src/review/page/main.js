// Shows the view that the address names, as in #/BOOK/text/3, and keeps it in step with the server.

import { get, takeToken } from "./api.js";
import { VIEW_NAMES, showBar } from "./bar.js";
import { Book } from "./book.js";
import { Desk } from "./desk.js";
import { attempt, byId, fill, h, messageOf, onKeys } from "./dom.js";
import { showKeys } from "./keys.js";
import { takeDroppedVersions } from "./updating.js";
import { concordanceView } from "./view-concordance.js";
import { learnedView } from "./view-learned.js";
import { namesView } from "./view-names.js";
import { overviewView } from "./view-overview.js";
import { queueView } from "./view-queue.js";
import { readView } from "./view-read.js";
import { searchView } from "./view-search.js";
import { shelfView } from "./view-shelf.js";
import { textView } from "./view-text.js";
import { pageLanguage, t } from "./wording.js";

/**
 * `place` is the rest of the address, and `signal` tells when the view is left.
 * @typedef {(desk: Desk, place: string[], signal: AbortSignal) => Promise<{element: Element, shown?: () => void}>} View
 */

/** @type {Record<string, View>} */
const VIEWS = {
  overview: overviewView,
  text: textView,
  queue: queueView,
  names: namesView,
  search: searchView,
  concordance: concordanceView,
  learned: learnedView,
  read: readView,
};
const BETWEEN_LOOKS = 1000;

/** @type {Desk | undefined} */
let desk;
let leaving = new AbortController();

/** @param {string} text */
const notice = (text) => h("div", { class: "page narrow" }, h("p", { class: "card", role: "alert" }, text));

/** @param {AbortSignal} signal @returns {ReturnType<View>} */
async function makeView(signal) {
  const [id, name = "overview", ...place] = location.hash.slice(2).split("/").map(decodeURIComponent);
  await desk?.book.save();
  if (!id) {
    /** @type {import('./api.js').Shelf} */
    const shelf = await get("books");
    if (!shelf.library) {
      history.replaceState(null, "", `#/${shelf.books[0].id}/overview`);
      return makeView(signal);
    }
    desk = desk?.book.isSaved && shelf.books.every((book) => book.id !== desk?.book.info.id) ? undefined : desk;
    document.title = "Tomeglot";
    showBar(undefined, "", signal);
    return { element: shelfView(shelf, signal, desk?.book) };
  }
  if (desk?.book.info.id !== id) {
    desk = new Desk(await Book.open(id));
  }
  document.title = `${desk.book.info.title} · Tomeglot`;
  showBar(desk.book, name, signal);
  takeDroppedVersions(desk.book, signal);
  return VIEWS[Object.hasOwn(VIEWS, name) ? name : "overview"](desk, place, signal);
}

async function showView() {
  takeToken();
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  byId("view").setAttribute("aria-busy", "true");
  /** @type {Awaited<ReturnType<View>>} */
  const view = await makeView(signal).catch((error) => ({ element: notice(messageOf(error)) }));
  if (!signal.aborted) {
    fill(byId("view"), view.element);
    byId("view").removeAttribute("aria-busy");
    scrollTo(0, 0);
    view.shown?.();
    desk?.book.whole().catch(() => undefined); // the view that needs it asks again
  }
}

/** With no book open, it only tells the server that its page is. */
async function follow() {
  const book = desk?.book;
  try {
    await (book ? book.follow() : get("books"));
    book?.report("");
  } catch (error) {
    book?.report(messageOf(error));
  }
  followTimer = setTimeout(follow, BETWEEN_LOOKS);
}
let followTimer = setTimeout(follow, BETWEEN_LOOKS);

addEventListener("hashchange", showView);
addEventListener("quit", () => {
  clearTimeout(followTimer);
  leaving.abort();
  fill(byId("bar"));
  fill(byId("view"), notice(t("bar.ended")));
});
document.addEventListener("visibilitychange", () => desk?.book.save());
addEventListener("beforeunload", (event) => {
  if (desk && !desk.book.isSaved) {
    attempt(() => desk?.book.save());
    event.preventDefault();
  }
});
document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const current = desk;
  if (!current || location.hash.length <= 2 || target.closest("input:not([type=checkbox]), select, dialog")) {
    return;
  }
  const redo = () => current.redo();
  onKeys(event, {
    "Ctrl+Z": () => current.undo(),
    "Ctrl+Shift+Z": redo,
    "Ctrl+Y": redo,
    "Ctrl+S": () => current.book.save(),
  });
  if (!target.isContentEditable) {
    const views = VIEW_NAMES.map((name, index) => [index + 1, () => (location.hash = current.book.link(name))]);
    onKeys(event, { ...Object.fromEntries(views), "?": showKeys });
  }
});

document.documentElement.lang = pageLanguage;
showView();
