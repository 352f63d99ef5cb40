// Other ways to put a phrase, from the model. The text changes only if one is picked.

import { post } from "./api.js";
import { button, fill, h, inLanguage, messageOf, showDialog, toast } from "./dom.js";
import { chooseEngine, isReady } from "./engines.js";
import { inContext } from "./excerpts.js";
import { t } from "./wording.js";

/**
 * @param {import('./book.js').Book} book @param {import('./api.js').Unit} unit
 * @param {import('./editor.js').Editor} editor
 */
export async function showVariants(book, unit, editor) {
  const { plain, phrase, start, replace } = editor.hold();
  if (!phrase) {
    toast(t("edit.selectFirst"));
    return;
  }
  if (!isReady(book.state.engine) && !(await chooseEngine(book, t("engine.use")))) {
    return;
  }
  const list = h("div", { class: "variants", "aria-live": "polite" });
  /** @type {string | undefined} */
  const chosen = await showDialog(t("variants.title"), (close) => {
    const ask = async () => {
      fill(list, h("p", { class: "quiet" }, t("ask.asking")));
      try {
        /** @type {{variants: string[]}} */
        const { variants } = await post(`${book.route}/variants`, { unit: unit.id, text: plain, phrase });
        const pick = (/** @type {string} */ variant) =>
          button(variant, () => close(variant), { class: "prose", ...inLanguage(book.info.to) });
        fill(list, ...variants.map(pick), variants.length === 0 && h("p", {}, t("variants.none")));
        list.querySelector("button")?.focus();
      } catch (error) {
        fill(list, h("p", { class: "failure", role: "alert" }, messageOf(error)));
      }
    };
    const again = button(t("variants.again"), ask);
    again.click();
    return [
      h(
        "p",
        { class: "prose", tabindex: -1, autofocus: true, ...inLanguage(book.info.to) },
        ...inContext(plain, start, phrase.length, h("mark", {}, phrase)),
      ),
      list,
      h("footer", {}, h("span", { class: "quiet" }, t("variants.about")), again),
    ];
  });
  if (chosen !== undefined) {
    replace(chosen);
  }
}
