// Search and replace across the book.

import { button, choice, field, fill, growingList, h, inLanguage, select } from "./dom.js";
import { plainOf, replaceWords } from "./tagged.js";
import { inContext } from "./typeset.js";
import { countOf } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */
/** @typedef {{unit: Unit, tagged: string, plain: string, at: number, found: string, isPicked: boolean}} Hit */

const MOST_HITS = 50000;
const LETTER = /[\p{L}\p{M}\p{N}]/u;

/** It is as it was left when the user comes back from a paragraph. */
const last = { sought: "", replacement: "", side: "to", matchCase: false, wholeWords: false };

/** Any space finds any other, and so does an apostrophe. */
function patternFor(/** @type {string} */ sought, /** @type {boolean} */ matchCase) {
  const source = sought
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/\s/g, "\\s")
    .replace(/['’]/g, "['’]");
  return new RegExp(source, matchCase ? "gu" : "giu");
}

/** @param {Unit[]} units @param {(unit: Unit) => string} textOf */
function search(units, textOf) {
  const pattern = patternFor(last.sought, last.matchCase);
  /** @type {Hit[]} */
  const hits = [];
  for (const unit of units) {
    const tagged = textOf(unit);
    const plain = tagged.includes("<") ? plainOf(tagged) : tagged;
    for (let match = pattern.exec(plain); match; match = pattern.exec(plain)) {
      const { index: at, 0: found } = match;
      if (!last.wholeWords || !LETTER.test(plain.charAt(at - 1) + plain.charAt(at + found.length))) {
        hits.push({ unit, tagged, plain, at, found, isPicked: true });
      }
    }
    if (hits.length > MOST_HITS) {
      break;
    }
  }
  return hits;
}

/** A word that opens a sentence keeps its capital. @param {string} found */
function replacementFor(found) {
  const isCapital = (/** @type {string} */ text) => /^\p{Lu}/u.test(text);
  const { replacement } = last;
  return isCapital(found) && !isCapital(last.sought)
    ? replacement.charAt(0).toUpperCase() + replacement.slice(1)
    : replacement;
}

/** @param {Hit[]} hits */
function changesFor(hits) {
  /** @type {Map<Unit, import('./desk.js').Change>} */
  const changes = new Map();
  for (const { unit, tagged, at, found } of [...hits].reverse()) {
    const after = replaceWords(changes.get(unit)?.after ?? tagged, at, at + found.length, replacementFor(found));
    changes.set(unit, { unit, before: tagged, after });
  }
  return [...changes.values()];
}

/** @type {import('./main.js').View} */
export async function searchView(desk, _, signal) {
  const { book } = desk;
  const units = (await book.whole()).filter(({ skipped }) => !skipped);
  const sought = h("input", { type: "search", dir: "auto", value: last.sought });
  const replacement = h("input", { type: "text", dir: "auto", value: last.replacement });
  const side = select(
    [
      ["to", "The translation"],
      ["from", "The source"],
    ],
    last.side,
  );
  const matchCase = h("input", { type: "checkbox", checked: last.matchCase });
  const wholeWords = h("input", { type: "checkbox", checked: last.wholeWords });
  const summary = h("footer", { class: "summary" });
  const results = h("div", { class: "hits" });
  /** @type {Hit[]} */
  let hits = [];
  const isReplacing = () => last.side === "to" && (last.replacement !== "" || replacement.dataset.wanted !== undefined);

  const replace = async () => {
    const changes = changesFor(hits.filter(({ isPicked }) => isPicked));
    const count = await desk.change(changes, `replaced “${last.sought}” by “${last.replacement}”`);
    if (count === changes.length) {
      desk.offerUndo(`Replaced in ${countOf(count, "paragraph")}.`);
    }
    update();
  };
  const summarise = () => {
    const picked = hits.filter(({ isPicked }) => isPicked).length;
    const places = countOf(new Set(hits.map(({ unit }) => unit)).size, "paragraph");
    const text =
      hits.length > MOST_HITS
        ? "Too many matches to replace"
        : `${countOf(hits.length, "match", "matches")} in ${places}`;
    fill(
      summary,
      h("span", { class: "quiet", role: "status" }, last.sought && text),
      isReplacing() &&
        picked > 0 &&
        hits.length <= MOST_HITS &&
        button(`${last.replacement ? "Replace" : "Delete"} ${picked}`, replace, { class: "primary" }),
    );
  };
  const hitRow = (/** @type {Hit} */ hit) => {
    const { unit, plain, at, found } = hit;
    const box = h("input", {
      type: "checkbox",
      checked: true,
      "aria-label": "Replace this one",
      change: () => {
        hit.isPicked = box.checked;
        summarise();
      },
    });
    const middle = isReplacing()
      ? [h("del", {}, found), last.replacement && h("ins", {}, replacementFor(found))]
      : [h("mark", {}, found)];
    return h(
      "div",
      { class: "hit", role: "listitem" },
      isReplacing() && box,
      h(
        "a",
        {
          class: "prose",
          href: book.link("text", unit.chapter, unit.id),
          ...inLanguage(book.info[last.side === "to" ? "to" : "from"]),
        },
        ...inContext(plain, at, found.length, ...middle),
      ),
      h("span", { class: "quiet place" }, `${unit.chapter}. `, h("bdi", {}, book.chapterName(unit.chapter))),
    );
  };
  const update = () => {
    Object.assign(last, {
      sought: sought.value,
      replacement: replacement.value,
      side: side.value,
      matchCase: matchCase.checked,
      wholeWords: wholeWords.checked,
    });
    replacement.disabled = last.side !== "to";
    hits = last.sought ? search(units, (unit) => (last.side === "to" ? book.textOf(unit) : unit.source)) : [];
    summarise();
    fill(results, growingList(hits, hitRow));
  };
  // To replace by nothing, one clicks into the empty box.
  replacement.addEventListener("focus", () => {
    if (!isReplacing()) {
      replacement.dataset.wanted = "";
      update();
    }
  });
  // Matches that the user has unticked must stay so while a run is adding paragraphs.
  book.on("change", signal, () => hits.every(({ isPicked }) => isPicked) && !book.state.running && update());
  update();

  return {
    element: h(
      "div",
      { class: "page" },
      h("h1", {}, "Search and replace"),
      h(
        "section",
        { class: "card", role: "search", input: update },
        h("div", { class: "fields" }, field("Find", sought), field("Replace with", replacement), field("In", side)),
        h("div", { class: "choices" }, choice("Match case", matchCase), choice("Whole words", wholeWords)),
      ),
      summary,
      results,
    ),
    shown: () => sought.focus(),
  };
}
