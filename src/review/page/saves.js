// A save of the glossary or the cards, made outside the page, that is damaged or that changes many rows at once.

import { post } from "./api.js";
import { button, h, messageOf, showViewAgain } from "./dom.js";
import { whilePaused } from "./running.js";
import { t } from "./wording.js";

/** @typedef {import('./book.js').Book} Book */
/** @typedef {{id: string, text: string, details: string[]}} MassChange */

/** @param {Book} book @param {{undo: true} | {agree: string[]}} decision */
async function settle(book, decision) {
  await whilePaused(book, () => post(`${book.route}/saves`, decision));
  await book.refresh();
  showViewAgain();
}

/** @param {Book} book */
const undoButton = (book) => button(t("names.lastGood"), () => settle(book, { undo: true }));

/** @param {Book} book @param {MassChange} change */
export const massChangeCard = (book, { id, text, details }) =>
  h(
    "section",
    { class: "card next-step", role: "alert" },
    h("p", {}, `${text}.`),
    h("ul", {}, ...details.map((line) => h("li", { dir: "auto" }, line))),
    h(
      "footer",
      {},
      undoButton(book),
      button(t("names.applySave"), () => settle(book, { agree: [id] }), { class: "primary" }),
    ),
  );

/** Only an error that an undo would mend names that command. @param {unknown} error */
export const isDamagedSave = (error) => messageOf(error).includes("'tomeglot undo");

/** @param {Book} book @param {unknown} error */
export const damagedSavePage = (book, error) =>
  h(
    "div",
    { class: "page" },
    h("h1", {}, t("view.names")),
    h(
      "section",
      { class: "card", role: "alert" },
      h("p", { class: "failure" }, messageOf(error).replace(/ Nothing was changed, and .*/, "")),
      h("footer", {}, undoButton(book)),
    ),
  );
