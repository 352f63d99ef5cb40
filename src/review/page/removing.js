// Removing a book takes it off the shelf and can be undone. Only a removed book can be deleted.

import { post } from "./api.js";
import { button, confirmed, h, showViewAgain, toast } from "./dom.js";
import { figure, languagesOf, t } from "./wording.js";

/** @typedef {import('./api.js').BookEntry} BookEntry */

/** @param {BookEntry} book */
async function restoreBook({ id }) {
  await post(`books/${id}/restore`);
  showViewAgain();
}

/** @param {BookEntry} book */
export async function removeBook(book) {
  const about = t("shelf.removeAbout");
  if (await confirmed(t("shelf.removeAsk", { title: book.title }), about, t("common.remove"))) {
    await post(`books/${book.id}/remove`);
    showViewAgain();
    toast(
      t("shelf.wasRemoved", { title: book.title }),
      button(t("common.undo"), () => restoreBook(book), { class: "plain" }),
    );
  }
}

/** @param {BookEntry} book */
async function deleteBook(book) {
  const about = t("shelf.deleteAbout");
  if (await confirmed(t("shelf.deleteAsk", { title: book.title }), about, t("shelf.deleteForGood"), "grave")) {
    await post(`books/${book.id}/delete`);
    showViewAgain();
    toast(t("shelf.wasDeleted", { title: book.title }));
  }
}

/** @param {BookEntry[]} books */
export const removedBooks = (books) =>
  h(
    "details",
    { class: "removed" },
    h("summary", {}, t("shelf.removed"), " ", h("span", { class: "count" }, figure(books.length))),
    h(
      "ul",
      { class: "shelf" },
      ...books.map((book) =>
        h(
          "li",
          {},
          h(
            "div",
            {},
            h("b", { dir: "auto" }, book.title),
            h("span", { class: "quiet" }, book.error ?? languagesOf(book)),
          ),
          button(t("history.restore"), () => restoreBook(book), { class: "plain" }),
          button(t("shelf.delete"), () => deleteBook(book), { class: "plain" }),
        ),
      ),
    ),
  );
