// What the models are told because of a person's edits: her choices of words, and examples of her voice.

import { get, post } from "./api.js";
import { button, fill, growingList, h, inLanguage, showDialog, toast } from "./dom.js";
import { wordDiff } from "./excerpts.js";
import { plainOf } from "./tagged.js";
import { t } from "./wording.js";

/**
 * @typedef {{id: string, source: string, instead_of: string, wanted: string, count: number, dropped: boolean}}
 * Choice
 */
/** @typedef {{id: string, source: string, translation: string, dropped: boolean}} Example */
/** @typedef {{unit: number, chapter: number, before: string, after: string, certain: boolean}} Effect */
/** @typedef {import('./book.js').Book} Book */
/** @typedef {import('./desk.js').Desk} Desk */

/**
 * Resolves to the paragraphs that stay ticked.
 * @param {Book} book @param {Effect[]} effects @returns {Promise<number[] | undefined>}
 */
function pickEffects(book, effects) {
  const picked = new Set(effects.map(({ unit }) => unit));
  return showDialog(t("learned.previewTitle"), (close) => {
    const apply = button("", () => close([...picked]), { class: "primary", autofocus: true });
    const update = () => {
      apply.textContent = t("learned.change", { count: picked.size });
      apply.disabled = picked.size === 0;
    };
    const row = (/** @type {Effect} */ { unit, chapter, before, after, certain }) => {
      const change = () => {
        picked[box.checked ? "add" : "delete"](unit);
        update();
      };
      /** @type {HTMLInputElement} */
      const box = h("input", { type: "checkbox", checked: true, "aria-label": t("learned.changeThis"), change });
      return h(
        "div",
        { class: "hit", role: "listitem" },
        box,
        h("span", { class: "prose", ...inLanguage(book.info.to) }, ...wordDiff(before, after, 50)),
        !certain && h("span", { class: "badge doubt" }, t("learned.guessed")),
        h("span", { class: "quiet place" }, t("chapter.numbered", { number: chapter })),
      );
    };
    update();
    return [
      h("p", { class: "quiet" }, t("learned.previewAbout")),
      h("div", { class: "hits preview", tabindex: 0 }, growingList(effects, row)),
      h(
        "footer",
        {},
        button(t("common.cancel"), () => close()),
        apply,
      ),
    ];
  });
}

/** @param {Desk} desk @param {Choice} choice */
async function applyChoice(desk, { id }) {
  const { book } = desk;
  /** @type {[{paragraphs: Effect[]}, unknown]} */
  const [{ paragraphs }] = await Promise.all([get(`${book.route}/learned-preview`, { id }), book.refresh()]);
  if (paragraphs.length === 0) {
    toast(t("learned.nothingToChange"));
    return;
  }
  // The guesses come first, as they are what has to be read.
  const apply = await pickEffects(
    book,
    paragraphs.sort((first, second) => Number(first.certain) - Number(second.certain)),
  );
  if (apply) {
    const units = apply.map((unit) => book.unit(unit));
    const count = await desk.changeThrough(units, () => post(`${book.route}/learned`, { id, apply }));
    if (count > 0) {
      desk.offerUndo(t("search.replaced", { count }));
    } else {
      toast(t("learned.nothingToChange"));
    }
  }
}

/** One that is dropped keeps its place, and can be taken back. */
function droppable(
  /** @type {Book} */ book,
  /** @type {Choice | Example} */ item,
  /** @type {Node} */ content,
  /** @type {HTMLElement | undefined} */ action = undefined,
) {
  const toggle = button(
    "",
    async () => {
      await post(`${book.route}/learned`, { id: item.id, dropped: !item.dropped });
      item.dropped = !item.dropped;
      update();
    },
    { class: "small plain" },
  );
  const element = h("div", { class: "lesson", role: "listitem" }, content, h("span", {}, action, toggle));
  const update = () => {
    element.classList.toggle("dropped", item.dropped);
    action?.toggleAttribute("hidden", item.dropped);
    fill(toggle, item.dropped ? t("learned.takeBack") : t("learned.drop"));
  };
  update();
  return element;
}

/** @type {import('./main.js').View} */
export async function learnedView(desk) {
  const { book } = desk;
  const [source, target] = [inLanguage(book.info.from), inLanguage(book.info.to)];
  /** @type {{choices: Choice[], examples: Example[]}} */
  const { choices, examples } = await get(`${book.route}/learned`);
  const choiceRow = (/** @type {Choice} */ choice) =>
    droppable(
      book,
      choice,
      h(
        "div",
        { class: "choice-of-word" },
        h("bdi", { class: "prose quiet", ...source }, choice.source),
        h("span", { class: "prose", ...target }, h("del", {}, choice.instead_of), " ", h("ins", {}, choice.wanted)),
        h("span", { class: "quiet times" }, t("learned.count", { count: choice.count })),
      ),
      button(t("learned.apply"), () => applyChoice(desk, choice), { class: "small" }),
    );
  const exampleRow = (/** @type {Example} */ example) =>
    droppable(
      book,
      example,
      h(
        "div",
        { class: "example" },
        h("span", { class: "prose quiet", ...source }, plainOf(example.source)),
        h("span", { class: "prose", ...target }, plainOf(example.translation)),
      ),
    );
  return {
    element: h(
      "div",
      { class: "page" },
      h("h1", {}, t("learned.title")),
      h("p", { class: "quiet" }, t("learned.about")),
      h(
        "section",
        { "aria-label": t("learned.choices") },
        h("h2", {}, t("learned.choices")),
        choices.length > 0 ? growingList(choices, choiceRow) : h("p", { class: "quiet" }, t("learned.noChoices")),
      ),
      h(
        "section",
        { "aria-label": t("learned.examples") },
        h("h2", {}, t("learned.examples")),
        examples.length > 0 ? growingList(examples, exampleRow) : h("p", { class: "quiet" }, t("learned.noExamples")),
      ),
    ),
  };
}
