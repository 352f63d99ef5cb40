// A character's card: what the models are told about them, from which chapter on.

import { post } from "./api.js";
import { button, field, fill, h, select } from "./dom.js";
import { GENDERS } from "./renaming.js";
import { labelOf, t } from "./wording.js";

/** @typedef {{character: string, trait: string, value: string, whom: string, volume: number, chapter: number,
 *   text: string, by_person: boolean}} Fact */

const TRAITS = [
  ["speech", t("card.speech")],
  ["address", t("card.address")],
  ["gender", t("names.gender")],
  ["narrator", t("card.narrator")],
];

/** @param {import('./book.js').Book} book @param {string} character @param {Fact[]} facts @param {() => void} changed */
export function cardSection(book, character, facts, changed) {
  const change = async (/** @type {{add?: object, remove?: Fact}} */ order) => {
    await post(`${book.route}/cards`, order);
    changed();
  };
  const speech = h("input", { type: "text", dir: "auto", placeholder: t("card.speechExample") });
  const whom = h("input", { type: "text", dir: "auto" });
  /** @type {Record<string, HTMLInputElement | HTMLSelectElement | undefined>} */
  const values = {
    speech,
    address: select(
      [
        ["formal", t("card.formal")],
        ["informal", t("card.informal")],
      ],
      "formal",
    ),
    gender: select(
      GENDERS.map((each) => [each, labelOf("gender", each)]),
      "male",
    ),
  };
  const chapter = h("input", { type: "number", min: 1, max: book.info.chapters.length, placeholder: "1" });
  const details = h("div", { class: "fields" });
  const showDetails = () => {
    const value = values[trait.value];
    fill(
      details,
      value && field(t("card.how"), value),
      trait.value === "address" && field(t("card.towards"), whom),
      field(t("card.from"), chapter),
    );
  };
  const trait = select(TRAITS, "speech", { change: showDetails });
  showDetails();
  const add = () =>
    change({
      add: {
        character,
        trait: trait.value,
        value: values[trait.value]?.value ?? "",
        whom: trait.value === "address" ? whom.value : "",
        chapter: Number(chapter.value),
      },
    });

  const line = (/** @type {Fact} */ fact) =>
    h(
      "li",
      {},
      h("span", { class: "quiet" }, `${t("card.from")} ${Math.max(fact.chapter, 1)}`),
      h("span", {}, fact.text),
      fact.by_person && button(t("common.remove"), () => change({ remove: fact }), { class: "plain" }),
    );
  return h(
    "section",
    {},
    h("h3", {}, t("card.title")),
    facts.length > 0 && h("ul", { class: "facts" }, ...facts.map(line)),
    h(
      "details",
      {},
      h("summary", {}, t("card.addOwn")),
      h(
        "div",
        { class: "card" },
        field(t("card.what"), trait),
        details,
        h(
          "footer",
          {},
          h("span", { class: "quiet" }, t("card.about")),
          button(t("card.add"), add, { class: "primary" }),
        ),
      ),
    ),
  );
}
