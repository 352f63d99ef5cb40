// Sending the translation to an editor as a Word file, and taking their changes back in.

import { getFile, postFile } from "./api.js";
import { button, field, fileButton, fill, h, messageOf, saveFile, select, showDialog, toast } from "./dom.js";
import { figure, t } from "./wording.js";

/** @typedef {import('./book.js').Book} Book */
/** @typedef {{chapter: number | null, place: string | null, message: string, text: string}} Remark */
/** @typedef {{changed: number, unchanged: number, approved: number, comments: number, left_out: Remark[],
 *   remarks: Remark[]}} Imported */

const FORMS = [
  [".docx text", t("word.asText")],
  [".docx table", t("word.asTable")],
  [".xlf", t("word.asXliff")],
  [".tmx", t("word.asTmx")],
];

/** @param {string} title @param {Remark[]} remarks */
const remarkList = (title, remarks) =>
  remarks.length === 0
    ? []
    : [
        h("h3", {}, title),
        h(
          "ul",
          { class: "remarks preview", tabindex: 0 },
          ...remarks.map(({ chapter, place, message, text }) =>
            h(
              "li",
              {},
              h("div", { class: "prose", dir: "auto" }, text),
              h(
                "div",
                { class: "quiet" },
                chapter ? `${t("chapter.numbered", { number: chapter })}, ${place}` : t("word.atStart"),
                `: ${message}`,
              ),
            ),
          ),
        ),
      ];

/**
 * Shows in `place` what the file would change, and changes it on the user's word.
 * @param {Book} book @param {File} file @param {HTMLElement} place @param {() => void} done
 */
async function previewImport(book, file, place, done, isSameBook = false) {
  /** @param {boolean} isTrial @returns {Promise<Imported>} */
  const send = (isTrial) =>
    postFile(
      `${book.route}/import`,
      { name: file.name, dry_run: Number(isTrial), same_book: Number(isSameBook) },
      file,
    );
  const takeIn = async () => {
    await book.saveOrThrow();
    const { changed } = await send(false);
    await Promise.all([book.refresh(), book.comments.load()]);
    done();
    toast(t("word.changed", { count: changed }));
  };
  try {
    await book.saveOrThrow();
    const { changed, unchanged, approved, comments, left_out: leftOut, remarks } = await send(true);
    fill(
      place,
      h("p", {}, h("b", {}, file.name), " ", t("word.changes", { count: changed, unchanged: figure(unchanged) })),
      comments > 0 && h("p", {}, t("word.comments", { count: comments })),
      ...remarkList(t("word.remarks"), remarks),
      ...remarkList(t("common.leftOut"), leftOut),
      changed + approved + comments + remarks.length + leftOut.length > 0 &&
        h("footer", {}, button(t("word.take"), takeIn, { class: "primary" })),
    );
  } catch (error) {
    const [message, flag] = messageOf(error).split(/ If it is this book, add (--same-book)$/);
    fill(
      place,
      h("p", { class: "failure", role: "alert" }, message),
      flag &&
        h(
          "footer",
          {},
          button(t("word.sameBook"), () => previewImport(book, file, place, done, true)),
        ),
    );
  }
}

/** @param {Book} book */
export function showExchange(book) {
  const form = select(FORMS, FORMS[0][0]);
  const preview = h("div");
  const save = async () => {
    const [format, layout = ""] = form.value.split(" ");
    await book.saveOrThrow();
    const file = await getFile(`${book.route}/export`, { format, layout });
    saveFile(file, `${book.info.title}.${book.info.to.tag}.for-editing${format}`);
  };
  return showDialog(t("word.title"), (close) => [
    h("p", { class: "quiet" }, t("word.about")),
    h("h3", {}, t("word.send")),
    h("div", { class: "fields ending-in-button" }, field(t("common.format"), form), button(t("common.saveFile"), save)),
    h("h3", {}, t("word.bringBack")),
    fileButton(t("word.choose"), (file) => previewImport(book, file, preview, close)),
    preview,
  ]);
}
