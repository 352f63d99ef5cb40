// Asking the model about one paragraph. Its answer comes as a proposal, and changes nothing by itself.

import { post } from "./api.js";
import { field, h, showDialog, toast } from "./dom.js";
import { chooseEngine, isReady } from "./engines.js";
import { t } from "./wording.js";

/** @param {import('./book.js').Book} book @param {import('./api.js').Unit} unit */
export async function askModel(book, unit) {
  if (!isReady(book.state.engine) && !(await chooseEngine(book, t("engine.use")))) {
    return;
  }
  const box = h("input", {
    type: "text",
    dir: "auto",
    maxlength: 2000,
    placeholder: t("ask.example"),
  });
  const otherwise = book.findingsOf(unit).length > 0 ? t("ask.withFindings") : t("ask.afresh");
  /** @type {string | undefined} */
  const instruction = await showDialog(t("ask.title"), (close) => [
    h(
      "form",
      {
        submit: (event) => {
          event.preventDefault();
          close(box.value);
        },
      },
      field(t("ask.instruction"), box),
      h("p", { class: "quiet" }, `${otherwise} ${t("ask.about")}`),
      h("footer", {}, h("button", { class: "primary" }, t("ask.send"))),
    ),
  ]);
  if (instruction === undefined) {
    return;
  }
  const row = document.querySelector(`[data-unit="${unit.id}"]`);
  row?.classList.add("asking");
  try {
    await book.save();
    await post(`${book.route}/ask`, { unit: unit.id, instruction });
    await book.refresh();
    toast(t("ask.answered"));
  } finally {
    row?.classList.remove("asking");
  }
}
