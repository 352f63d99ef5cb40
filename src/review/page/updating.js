// A new version of a book's source, such as this week's download of a serial.
//
// The page is loaded again afterwards, since every paragraph may have moved. The news waits in the tab's storage.

import { postFile } from "./api.js";
import { attempt, confirmed, h, messageOf } from "./dom.js";
import { whilePaused } from "./running.js";
import { t } from "./wording.js";

/** @typedef {import('./book.js').Book} Book */
/** @typedef {{added: number, gone: number, chapters: number}} News */

const CONFLICT = 409;

/** @param {string} id @param {News} news */
export function showNews(id, news) {
  sessionStorage.setItem(`news of ${id}`, JSON.stringify(news));
  history.pushState(null, "", `#/${id}/overview`);
  location.reload();
}

/** It is shown once. @param {Book} book */
export function newsCard({ info }) {
  /** @type {News | null} */
  const news = JSON.parse(sessionStorage.getItem(`news of ${info.id}`) ?? "null");
  if (!news) {
    return null;
  }
  sessionStorage.removeItem(`news of ${info.id}`);
  const parts = [
    news.chapters > 0 && t("update.chapters", { count: news.chapters }),
    news.added > 0 && t("update.added", { count: news.added }),
    news.gone > 0 && t("update.gone", { count: news.gone }),
  ].filter(Boolean);
  return h(
    "section",
    { class: "card news", role: "status" },
    h("h2", {}, t("update.done")),
    h("p", {}, parts.length > 0 ? `${parts.join(", ")}.` : t("update.nothingNew")),
    news.added > 0 && h("p", { class: "quiet" }, t("update.kept")),
  );
}

/** @param {Book} book @param {File} file */
export async function updateBook(book, file, force = 0) {
  await book.saveOrThrow();
  book.isBeingUpdated = true;
  try {
    const { id, updated } = await whilePaused(book, () =>
      postFile(`${book.route}/source`, { name: file.name, force }, file),
    );
    showNews(id, updated);
  } catch (error) {
    book.isBeingUpdated = false;
    const isRunElsewhere = book.state.running && !book.state.can_pause;
    if (!(error instanceof Error) || error.cause !== CONFLICT || force || isRunElsewhere) {
      throw error;
    }
    const about = `${messageOf(error).replace(/\.?$/, ".")} ${t("update.risk")}`;
    if (await confirmed(t("update.doubt", { name: file.name }), about, t("update.anyway"), "grave")) {
      await updateBook(book, file, 1);
    }
  }
}

/** @param {Book} book @param {AbortSignal} signal */
export function takeDroppedVersions(book, signal) {
  const listener = (/** @type {DragEvent} */ event) => {
    if (event.dataTransfer?.types.includes("Files")) {
      const isTaken = !document.querySelector("dialog[open]");
      const file = event.type === "drop" && event.dataTransfer.files[0];
      event.preventDefault();
      document.body.dataset.drop = t("update.drop");
      document.body.classList.toggle("dropping", isTaken && event.type === "dragover");
      if (file && isTaken) {
        attempt(() => updateBook(book, file));
      }
    }
  };
  for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(name, listener, { signal });
  }
}
