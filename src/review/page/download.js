// Getting the book out, as it stands.

import { getFile } from "./api.js";
import { button, choice, field, fill, h, messageOf, saveFile, select, showDialog } from "./dom.js";
import { t } from "./wording.js";

const SCOPES = [
  ["all", t("download.whole")],
  ["finished", t("download.finished")],
  ["range", t("download.range")],
];
const LAYOUTS = [
  ["source-first", t("download.sourceFirst")],
  ["translation-first", t("download.translationFirst")],
  ["columns", t("download.columns")],
];

/** @param {import('./book.js').Book} book */
export async function showDownload(book) {
  const { title, to, formats } = book.info;
  const missing = (await book.whole()).filter(({ text, skipped }) => text === null && !skipped).length;
  const format = select(
    formats.map((ending) => [ending, ending.slice(1).toUpperCase()]),
    formats[0],
  );
  const scope = select(SCOPES, "all");
  const range = h("input", { type: "text", placeholder: "1-3, 7" });
  const bilingual = h("input", { type: "checkbox" });
  const layout = select(LAYOUTS, LAYOUTS[0][0]);
  const [rangeField, layoutField] = [field(t("download.numbers"), range), field(t("download.layout"), layout)];
  const warning = h("p", { class: "quiet" }, t("download.missing", { count: missing }));
  const failure = h("p", { class: "failure", role: "alert" });
  const update = () => {
    rangeField.hidden = scope.value !== "range";
    layoutField.hidden = !bilingual.checked;
    warning.hidden = missing === 0 || scope.value !== "all";
    fill(failure);
  };
  update();

  const save = async () => {
    const chapters = scope.value === "range" ? range.value.replace(/\s/g, "").replace(/[–—]/g, "-") : "";
    if (scope.value === "range" && !chapters) {
      throw new Error(t("download.giveNumbers"));
    }
    await book.saveOrThrow();
    const file = await getFile(`${book.route}/download`, {
      format: format.value,
      bilingual: Number(bilingual.checked),
      ...(bilingual.checked && { layout: layout.value }),
      ...(chapters && { chapters }),
      ...(scope.value === "finished" && { finished: 1 }),
    });
    saveFile(
      file,
      [title, chapters, to.tag, bilingual.checked && "bilingual"].filter(Boolean).join(".") + format.value,
    );
  };
  await showDialog(t("download.title"), (close) => [
    h(
      "div",
      { input: update },
      h("div", { class: "fields" }, field(t("common.format"), format), field(t("common.chapters"), scope), rangeField),
      h("p", {}, choice(t("download.bilingual"), bilingual)),
      layoutField,
    ),
    warning,
    failure,
    h(
      "footer",
      {},
      button(t("common.saveFile"), () => save().then(close, (error) => fill(failure, messageOf(error))), {
        class: "primary",
      }),
    ),
  ]);
}
