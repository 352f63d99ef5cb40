// Search and replace across the book.

import { button, choice, field, fill, growingList, h, inLanguage, select } from "./dom.js";
import { inContext } from "./excerpts.js";
import { notesOf, withNote } from "./own-marks.js";
import { plainOf, replaceWords } from "./tagged.js";
import { t } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */
/** `at` counts in the footnote with the index `note`, or with -1 in the paragraph itself.
 * @typedef {{unit: Unit, tagged: string, note: number, at: number, found: string, isPicked: boolean}} Hit */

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
  /** @param {Unit} unit @param {string} tagged @param {number} note @param {string} plain */
  const lookIn = (unit, tagged, note, plain) => {
    for (let match = pattern.exec(plain); match; match = pattern.exec(plain)) {
      const { index: at, 0: found } = match;
      if (!last.wholeWords || !LETTER.test(plain.charAt(at - 1) + plain.charAt(at + found.length))) {
        hits.push({ unit, tagged, note, at, found, isPicked: true });
      }
    }
  };
  for (const unit of units) {
    const tagged = textOf(unit);
    const hasTags = tagged.includes("<");
    lookIn(unit, tagged, -1, hasTags ? plainOf(tagged) : tagged);
    if (hasTags) {
      notesOf(tagged).forEach((text, note) => lookIn(unit, tagged, note, plainOf(text)));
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
  for (const { unit, tagged, note, at, found } of [...hits].reverse()) {
    const text = changes.get(unit)?.after ?? tagged;
    const replaced = (/** @type {string} */ part) => replaceWords(part, at, at + found.length, replacementFor(found));
    const after = note < 0 ? replaced(text) : withNote(text, note, replaced(notesOf(text)[note] ?? ""));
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
      ["to", t("search.inTranslation")],
      ["from", t("search.inSource")],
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
    const count = await desk.change(
      changes,
      t("reason.replaced", { sought: last.sought, replacement: last.replacement }),
    );
    if (count === changes.length) {
      desk.offerUndo(t("search.replaced", { count }));
    }
    update();
  };
  const summarise = () => {
    const picked = hits.filter(({ isPicked }) => isPicked).length;
    const places = t("search.places", { count: new Set(hits.map(({ unit }) => unit)).size });
    const text = hits.length > MOST_HITS ? t("search.tooMany") : t("search.matches", { count: hits.length, places });
    fill(
      summary,
      h("span", { class: "quiet", role: "status" }, last.sought && text),
      isReplacing() &&
        picked > 0 &&
        hits.length <= MOST_HITS &&
        button(t(last.replacement ? "search.replace" : "search.delete", { count: picked }), replace, {
          class: "primary",
        }),
    );
  };
  const hitRow = (/** @type {Hit} */ hit) => {
    const { unit, tagged, note, at, found } = hit;
    const box = h("input", {
      type: "checkbox",
      checked: true,
      "aria-label": t("search.thisOne"),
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
        ...inContext(note < 0 ? tagged : notesOf(tagged)[note], at, found.length, ...middle),
      ),
      note >= 0 && h("span", { class: "badge" }, t("tool.note")),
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
      h("h1", {}, t("search.title")),
      h(
        "section",
        { class: "card", role: "search", input: update },
        h(
          "div",
          { class: "fields" },
          field(t("search.find"), sought),
          field(t("search.replaceWith"), replacement),
          field(t("search.in"), side),
        ),
        h(
          "div",
          { class: "choices" },
          choice(t("search.matchCase"), matchCase),
          choice(t("search.wholeWords"), wholeWords),
        ),
      ),
      summary,
      results,
    ),
    shown: () => sought.focus(),
  };
}
