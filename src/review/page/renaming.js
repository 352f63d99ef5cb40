// Changing a glossary entry, after seeing what that will do to the book.

import { post } from "./api.js";
import { button, choice, field, growingList, h, inLanguage, select, showDialog, toast } from "./dom.js";
import { wordDiff } from "./excerpts.js";
import { whilePaused } from "./running.js";
import { labelOf, t } from "./wording.js";

/** @typedef {{source: string, target: string, category: string, gender: string, note: string, forms: string[],
 *   aliases: {source: string, target: string}[], same_as?: string}} Entry */
/** @typedef {{unit: number, before: string, after: string, needs_model: boolean}} Effect */
/** @typedef {import('./desk.js').Desk} Desk */

export const GENDERS = ["male", "female", "neuter", "plural"];

/** @param {string} text */
const listIn = (text) =>
  text
    .split(";")
    .map((item) => item.trim())
    .filter(Boolean);

/**
 * Resolves to whether the user's own paragraphs are to change too, or to undefined if they back out.
 * @param {import('./book.js').Book} book @param {Effect[]} effects @returns {Promise<boolean | undefined>}
 */
function confirmEffects(book, effects) {
  const respelled = effects.filter(({ before, after }) => before !== after);
  const forModel = effects.filter((effect) => effect.needs_model).length;
  const own = respelled.filter(({ unit }) => book.unit(unit).edited).length;
  const inOwn = h("input", { type: "checkbox", checked: true });
  const { running, can_pause: canPause } = book.state;
  const row = (/** @type {Effect} */ effect) =>
    h(
      "div",
      { class: "hit", role: "listitem" },
      h("span", { class: "prose", ...inLanguage(book.info.to) }, ...wordDiff(effect.before, effect.after, 50)),
      effect.needs_model && h("span", { class: "badge" }, t("rename.badge")),
    );
  return showDialog(t("rename.title"), (close) => [
    h(
      "p",
      {},
      t("rename.replaced", { count: respelled.length }),
      forModel > 0 && ` ${t("rename.forModel", { count: forModel })}`,
      running && ` ${canPause ? t("rename.pauses") : t("rename.waits")}`,
    ),
    own > 0 && choice(t("rename.inOwn", { count: own }), inOwn),
    h("div", { class: "hits preview", tabindex: 0 }, growingList(effects, row)),
    h(
      "footer",
      {},
      button(t("common.cancel"), () => close()),
      button(t("rename.apply"), () => close(inOwn.checked), { class: "primary", autofocus: true }),
    ),
  ]);
}

/** Whether it was done. @param {Desk} desk @param {Entry | null} before @param {Entry | null} after */
async function changeEntry(desk, before, after) {
  const { book } = desk;
  await book.save();
  /** @type {{changes: Effect[]}} */
  const { changes } = await post(`${book.route}/names`, { before, after, preview: true });
  const inOwn = changes.length > 0 ? await confirmEffects(book, changes) : false;
  if (inOwn === undefined) {
    return false;
  }
  await whilePaused(book, async () => {
    const { applied } = await post(`${book.route}/names`, { before, after });
    await book.refresh();
    // No rename touches an edited paragraph. Here its editor has agreed to it.
    const own = changes.filter((effect) => inOwn && book.unit(effect.unit).edited && effect.before !== effect.after);
    await desk.change(
      own.map((effect) => ({ ...effect, unit: book.unit(effect.unit) })),
      t("reason.renamed", { source: after?.source ?? "", target: after?.target ?? "" }),
    );
    toast(t("names.saved") + (applied ? "" : ` ${t("names.nextRun")}`));
  });
  return true;
}

/**
 * @param {Desk} desk @param {Entry | null} entry null for a new one @param {string} source
 * @param {boolean} isGiven whether it is from the file of --glossary @param {(source: string) => void} changed
 */
export function entryForm(desk, entry, source, isGiven, changed) {
  const box = (/** @type {string | undefined} */ value, placeholder = "") =>
    h("input", { type: "text", dir: "auto", value, placeholder });
  const categories = new Set(["character", "location", "organization", "term", entry?.category ?? "character"]);
  const controls = {
    source: box(source),
    target: box(entry?.target),
    category: select(
      [...categories].map((each) => [each, labelOf("category", each)]),
      entry?.category ?? "character",
    ),
    gender: select(
      ["unknown", ...GENDERS].map((each) => [each, labelOf("gender", each)]),
      entry?.gender ?? "unknown",
    ),
    aliases: box(
      entry?.aliases.map((alias) => [alias.source, alias.target].filter(Boolean).join(" = ")).join("; "),
      t("names.aliasesExample"),
    ),
    forms: box(entry?.forms.join("; "), t("names.formsExample")),
    note: box(entry?.note),
    sameAs: box(entry?.same_as, t("names.sameAsExample")),
  };
  /** @returns {Entry} */
  const typed = () => ({
    source: controls.source.value.trim(),
    target: controls.target.value,
    category: controls.category.value,
    gender: controls.gender.value,
    aliases: listIn(controls.aliases.value)
      .map((item) => item.split("="))
      .map(([alias, target = ""]) => ({ source: alias, target })),
    forms: listIn(controls.forms.value),
    note: controls.note.value,
    same_as: controls.sameAs.value,
  });
  const save = button(
    t("names.save"),
    async () => (await changeEntry(desk, entry, typed())) && changed(typed().source),
    {
      class: "primary",
      type: "submit",
    },
  );
  const remove = async () => {
    if (await changeEntry(desk, entry, null)) {
      changed("");
      toast(
        t("names.deleted", { name: source }),
        button(t("common.undo"), async () => (await changeEntry(desk, null, entry)) && changed(source), {
          class: "plain",
        }),
      );
    }
  };
  return h(
    "form",
    { class: "card", submit: (event) => event.preventDefault() },
    h(
      "div",
      { class: "fields" },
      field(t("names.source"), controls.source),
      field(t("text.translation"), controls.target),
      field(t("names.kind"), controls.category),
      field(t("names.gender"), controls.gender),
    ),
    h(
      "div",
      { class: "fields" },
      field(t("names.aliases"), controls.aliases),
      field(t("names.sameAs"), controls.sameAs),
      field(t("names.forms"), controls.forms),
      field(t("names.note"), controls.note),
    ),
    h(
      "footer",
      {},
      isGiven && h("span", { class: "quiet" }, t("names.given")),
      entry && button(t("common.delete"), remove, { class: "plain" }),
      save,
    ),
  );
}
