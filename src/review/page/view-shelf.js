// The first page: drop a book to translate it, or open one from before.

import { post, postFile } from "./api.js";
import { button, field, fill, h, messageOf, select } from "./dom.js";
import { EnginePicker } from "./engines.js";
import { optionFields, sendGlossary, showNamesImport } from "./options.js";
import { removeBook, removedBooks } from "./removing.js";
import { startRun } from "./running.js";
import { reworded } from "./setup.js";
import { showNews } from "./updating.js";
import { languageName, languagesOf, sizeText, t } from "./wording.js";

/** @typedef {import('./book.js').Book} Book */

const LANGUAGE_TAGS =
  "af ar az be bg bn ca cs da de el en es et eu fa fi fr gl he hi hr hu hy id is it ja ka kk ko lt lv mk " +
  "ms nb nl pl pt-BR pt-PT ro ru sk sl sq sr sv sw ta te th tr uk ur uz vi zh-Hans zh-Hant";

const GOALS = [
  ["all", t("shelf.goalAll")],
  ["draft", t("shelf.goalDraft")],
  ["names", t("shelf.goalNames")],
];

function languageOptions(/** @type {string} */ extra) {
  const tags = new Set([...LANGUAGE_TAGS.split(" "), extra].filter(Boolean));
  return [...tags].map((tag) => [tag, languageName(tag)]).sort((first, second) => first[1].localeCompare(second[1]));
}

/** People mostly translate into the language that their browser speaks. */
const ownLanguage = () =>
  [navigator.language, navigator.language.split("-")[0]].find((tag) => LANGUAGE_TAGS.split(" ").includes(tag)) ?? "en";

/** @param {import('./api.js').Shelf} shelf @param {AbortSignal} signal @param {Book | undefined} lastOpen */
function newBookForm(shelf, signal, lastOpen) {
  /** @type {File | undefined} */
  let file;
  const label = h("span", {}, h("b", {}, t("shelf.drop")), t("shelf.formats"));
  const failure = h("p", { class: "failure", role: "alert" });
  const take = (/** @type {FileList | null | undefined} */ files) => {
    file = files?.[0] ?? file;
    if (file) {
      fill(label, h("b", { dir: "auto" }, file.name), t("shelf.dropAnother"));
      fill(failure);
      zone.classList.add("filled");
    }
  };
  /** @type {HTMLInputElement} */
  const input = h("input", {
    type: "file",
    class: "unseen",
    "aria-label": t("shelf.book"),
    change: () => take(input.files),
  });
  const zone = h("label", { class: "drop" }, input, label);
  for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(
      name,
      (event) => {
        event.preventDefault();
        zone.classList.toggle("hovered", name === "dragover");
        take(name === "drop" ? event.dataTransfer?.files : null);
      },
      { signal },
    );
  }

  const from = select([["", t("shelf.detect")], ...languageOptions("")], "");
  const to = select(languageOptions(shelf.to), shelf.to || ownLanguage());
  const picker = new EnginePicker();
  const goal = select(GOALS, "all");
  const glossary = h("input", { type: "file" });
  const options = optionFields({}, shelf.series);
  const start = async () => {
    if (!file || file.size > shelf.largest_book) {
      throw new Error(file ? t("shelf.tooLarge", { size: sizeText(shelf.largest_book) }) : t("shelf.dropFirst"));
    }
    const engine = await picker.chosen();
    const { id, updated } = await postFile("books", { name: file.name, from: from.value, to: to.value }, file);
    // A serial goes on with the model that it had.
    if (!updated || picker.isTouched) {
      await post(`books/${id}/engine`, engine);
    }
    await post(`books/${id}/options`, options.changes());
    const names = glossary.files?.[0] && (await sendGlossary(`books/${id}`, glossary.files[0]));
    if (names && names.left_out.length > 0) {
      await showNamesImport(names);
    }
    if (updated) {
      showNews(id, updated);
      return;
    }
    await startRun(`books/${id}`, /** @type {import('./running.js').Goal} */ (goal.value));
    location.hash = `#/${id}/overview`;
  };
  const startOrExplain = async () => {
    // The file may be a new version of the book that this tab still follows.
    const followed = lastOpen ?? { isBeingUpdated: false };
    followed.isBeingUpdated = true;
    await start().catch((error) => fill(failure, reworded(messageOf(error))));
    followed.isBeingUpdated = false;
  };
  return h(
    "section",
    { class: "card" },
    zone,
    h("div", { class: "fields" }, field(t("shelf.from"), from), field(t("shelf.into"), to)),
    picker.element,
    h(
      "details",
      { class: "options" },
      h("summary", {}, t("shelf.more")),
      h("div", { class: "fields" }, field(t("shelf.goal"), goal), field(t("shelf.glossary"), glossary)),
      options.element,
      picker.secondElement,
    ),
    failure,
    h("footer", {}, button(t("run.translate"), startOrExplain, { class: "primary" })),
  );
}

/** @param {import('./api.js').BookEntry} book */
const shelvedBook = (book) =>
  h(
    "li",
    {},
    h(
      "a",
      { href: `#/${book.id}/overview` },
      h("b", { dir: "auto" }, book.title),
      h("span", { class: "quiet" }, book.error ?? languagesOf(book)),
      book.running && h("span", { class: "badge" }, t("run.translating")),
    ),
    button(t("common.remove"), () => removeBook(book), {
      class: "plain",
      "aria-label": t("shelf.removeBook", { title: book.title }),
    }),
  );

/** @param {import('./api.js').Shelf} shelf @param {AbortSignal} signal @param {Book | undefined} lastOpen */
export function shelfView(shelf, signal, lastOpen) {
  const books = [...shelf.books].sort((first, second) => first.title.localeCompare(second.title));
  return h(
    "div",
    { class: "page narrow" },
    h("h1", {}, t("shelf.title")),
    newBookForm(shelf, signal, lastOpen),
    books.length > 0 && h("p", { class: "quiet" }, t("shelf.serials")),
    books.length > 0 &&
      h("section", {}, h("h2", {}, t("shelf.books")), h("ul", { class: "shelf" }, ...books.map(shelvedBook))),
    shelf.removed.length > 0 && removedBooks(shelf.removed),
    h("p", { class: "quiet" }, t("shelf.keptIn", { folder: shelf.library })),
  );
}
