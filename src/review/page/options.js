// What can be set for one book: its style, its chapters, its series, and a glossary of the user's own.

import { get, post, postFile } from "./api.js";
import { button, field, fill, h, messageOf, select, showDialog } from "./dom.js";
import { whilePaused } from "./running.js";
import { figure, t } from "./wording.js";

/** @typedef {import('./api.js').Options} Options */
/** @typedef {{added: number, changed: number, left_out: string[], applied: boolean}} NamesImport */

const HONORIFICS = [
  ["", t("options.byModel")],
  ["keep", t("options.keep")],
  ["translate", t("options.translate")],
  ["drop", t("options.drop")],
];
const NAME_ORDERS = [
  ["", t("options.byModel")],
  ["source", t("options.asInBook")],
  ["given-first", t("options.givenFirst")],
  ["family-first", t("options.familyFirst")],
];

/** @param {Partial<Options>} present @param {string[]} knownSeries */
export function optionFields(present, knownSeries) {
  const box = (/** @type {keyof Options} */ key, /** @type {string} */ placeholder, more = {}) =>
    h("input", { type: "text", dir: "auto", value: present[key], placeholder, ...more });
  const controls = {
    style: box("style", t("options.styleExample")),
    chapters: box("chapters", t("options.chaptersExample")),
    series: box("series", t("options.noSeries"), { list: "known-series" }),
    volume: box("volume", t("options.nextVolume"), { inputmode: "numeric" }),
    honorifics: select(HONORIFICS, present.honorifics ?? ""),
    name_order: select(NAME_ORDERS, present.name_order ?? ""),
  };
  return {
    element: h(
      "div",
      {},
      field(t("options.style"), controls.style),
      h(
        "div",
        { class: "fields" },
        field(t("common.chapters"), controls.chapters),
        field(t("options.series"), controls.series),
        field(t("options.volume"), controls.volume),
      ),
      h("datalist", { id: "known-series" }, ...knownSeries.map((value) => h("option", { value }))),
      h(
        "div",
        { class: "fields" },
        field(t("options.honorifics"), controls.honorifics),
        field(t("options.nameOrder"), controls.name_order),
      ),
    ),
    /** Only these are sent, so a book that is dropped again keeps what it had. @returns {Partial<Options>} */
    changes: () =>
      Object.fromEntries(
        Object.entries(controls)
          .filter(([key, { value }]) => value !== (present[/** @type {keyof Options} */ (key)] ?? ""))
          .map(([key, { value }]) => [key, value]),
      ),
  };
}

/** @param {import('./book.js').Book} book */
export async function showOptions(book) {
  const fields = optionFields(book.state.options, (await get("books")).series);
  const failure = h("p", { class: "failure", role: "alert" });
  await showDialog(t("options.title"), (close) => {
    const save = async () => {
      const changes = fields.changes();
      if (Object.keys(changes).length > 0) {
        await whilePaused(book, () => post(`${book.route}/options`, changes));
        await book.follow();
      }
      close();
    };
    return [
      fields.element,
      h("p", { class: "quiet" }, t("options.about")),
      failure,
      h(
        "footer",
        {},
        button(t("common.save"), () => save().catch((error) => fill(failure, messageOf(error))), { class: "primary" }),
      ),
    ];
  });
}

/** @param {string} route @param {File} file @returns {Promise<NamesImport>} */
export const sendGlossary = (route, file) => postFile(`${route}/glossary`, { name: file.name }, file);

/** @param {NamesImport} result */
export const showNamesImport = ({ added, changed, left_out: leftOut, applied }) =>
  showDialog(t("glossary.title"), (close) => [
    h("p", {}, t("glossary.counts", { count: added, changed: figure(changed) }), !applied && ` ${t("names.nextRun")}`),
    leftOut.length > 0 && h("h3", {}, t("common.leftOut")),
    leftOut.length > 0 &&
      h("ul", { class: "remarks preview", tabindex: 0 }, ...leftOut.map((remark) => h("li", {}, remark))),
    h(
      "footer",
      {},
      button(t("common.ok"), () => close(), { class: "primary" }),
    ),
  ]);
