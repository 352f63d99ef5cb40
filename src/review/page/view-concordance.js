// Every place where a word stands, in both languages and in all the volumes of the series.

import { get } from "./api.js";
import { choice, field, fill, growingList, h, inLanguage, messageOf, select } from "./dom.js";
import { t } from "./wording.js";

/** @typedef {{volume: number, book: string, unit: number | null, chapter: number | null, source: string,
 *   translation: string, source_matches: [number, number][], translation_matches: [number, number][]}} Hit */

const PAUSE_IN_TYPING = 250;

/** It is as it was left when the user comes back from a paragraph. */
const last = { q: "", side: "", regex: 0, match_case: 0 };

/** @param {string} text @param {[number, number][]} matches */
const marked = (text, matches) => [
  ...matches.flatMap(([start, end], index) => [
    text.slice(matches[index - 1]?.[1] ?? 0, start),
    h("mark", {}, text.slice(start, end)),
  ]),
  text.slice(matches[matches.length - 1]?.[1] ?? 0),
];

/** @param {import('./book.js').Book} book @param {Hit} hit */
function hitRow(book, hit) {
  const { volume, unit, chapter } = hit;
  const place = [
    volume > 0 && t("concordance.volume", { volume }),
    unit === null && hit.book,
    chapter &&
      (unit === null ? t("chapter.numbered", { number: chapter }) : `${chapter}. ${book.chapterName(chapter)}`),
  ];
  return h(
    "div",
    { class: "use", role: "listitem" },
    h(
      "a",
      { class: "place", dir: "auto", href: unit !== null && book.link("text", chapter ?? 1, unit) },
      place.filter(Boolean).join(" · "),
    ),
    h("span", { class: "prose quiet", ...inLanguage(book.info.from) }, ...marked(hit.source, hit.source_matches)),
    h(
      "span",
      { class: "prose", ...inLanguage(book.info.to) },
      ...marked(hit.translation ?? "", hit.translation_matches),
    ),
  );
}

/** @type {import('./main.js').View} */
export async function concordanceView({ book }, _, signal) {
  const sought = h("input", { type: "search", dir: "auto", value: last.q });
  const side = select(
    [
      ["", t("concordance.both")],
      ["source", t("search.inSource")],
      ["translation", t("search.inTranslation")],
    ],
    last.side,
  );
  const regex = h("input", { type: "checkbox", checked: last.regex === 1 });
  const matchCase = h("input", { type: "checkbox", checked: last.match_case === 1 });
  const summary = h("footer", { class: "summary" });
  const results = h("div");
  let asked = 0;
  let timer = 0;

  const search = async () => {
    const turn = ++asked;
    try {
      /** @type {{total: number, hits: Hit[]}} */
      const { total, hits } = last.q ? await get(`${book.route}/concordance`, last) : { total: 0, hits: [] };
      const cut = hits.length < total ? ` ${t("concordance.firstShown", { count: hits.length })}` : "";
      const found = last.q ? t("concordance.found", { count: total }) + cut : t("concordance.about");
      if (turn === asked) {
        fill(summary, h("span", { class: "quiet", role: "status" }, found));
        fill(
          results,
          growingList(hits, (hit) => hitRow(book, hit)),
        );
      }
    } catch (error) {
      if (turn === asked) {
        fill(summary, h("span", { class: "quiet failure", role: "alert" }, messageOf(error)));
        fill(results);
      }
    }
  };
  const searchSoon = () => {
    Object.assign(last, {
      q: sought.value,
      side: side.value,
      regex: Number(regex.checked),
      match_case: Number(matchCase.checked),
    });
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE_IN_TYPING);
  };
  signal.addEventListener("abort", () => clearTimeout(timer));
  search();

  return {
    element: h(
      "div",
      { class: "page" },
      h("h1", {}, t("view.concordance")),
      h(
        "section",
        { class: "card", role: "search", input: searchSoon },
        h("div", { class: "fields" }, field(t("search.find"), sought), field(t("search.in"), side)),
        h("div", { class: "choices" }, choice(t("search.matchCase"), matchCase), choice(t("concordance.regex"), regex)),
      ),
      summary,
      results,
    ),
    shown: () => sought.focus(),
  };
}
