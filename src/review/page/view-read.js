// The translation alone, set as the finished book will be.

import { chapterToShow, chapterTurners } from "./chapters.js";
import { button, fill, growingList, h, inLanguage } from "./dom.js";
import { asLines, hasWords, isJoined } from "./own-marks.js";
import { typesetParts } from "./typeset.js";
import { t } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */
/** @typedef {import('./book.js').Book} Book */

const BLOCKS_AT_A_TIME = 60;

/**
 * The units that run on from one another, without those that are not printed.
 * @param {Book} book @param {Unit[]} units
 */
function blocksOf(book, units) {
  /** @type {Unit[][]} */
  const blocks = [];
  for (const unit of units.filter((each) => each.role !== "label" && !book.isLeftOut(each))) {
    const last = blocks[blocks.length - 1];
    if (isJoined(book.textOf(unit)) && last?.[0].role === "paragraph" && !last[0].skipped) {
      last.push(unit);
    } else {
      blocks.push([unit]);
    }
  }
  return blocks;
}

/** @param {HTMLElement} element */
function jumpTo(element) {
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: "center" });
}

/** Adds a note to the list, and returns its mark. Each leads to the other. */
function footnote(/** @type {HTMLElement} */ list, /** @type {Unit} */ unit, /** @type {string} */ note) {
  const number = String(list.children.length + 1);
  const mark = button(number, () => jumpTo(back), { class: "note-mark", "aria-label": t("read.note", { number }) });
  /** @type {HTMLElement} */
  const back = button(number, () => jumpTo(mark), { class: "note-mark", "aria-label": t("read.back", { number }) });
  list.append(h("li", {}, back, " ", ...typesetParts(note, unit)));
  return mark;
}

/** @param {Book} book @param {Unit[]} units @param {HTMLElement} notes */
function setBlock(book, units, notes) {
  const { from, to } = book.info;
  const gap = /^(ja|zh)\b/.test(to.tag) ? "" : " ";
  const element = h("div", { "data-unit": units[0].id });
  for (const unit of units) {
    const isTranslated = hasWords(book.textOf(unit));
    const parts = typesetParts(asLines(isTranslated ? book.textOf(unit) : unit.source), unit, (note) =>
      footnote(notes, unit, note),
    );
    const isWaiting = !isTranslated && !unit.skipped;
    for (const [index, part] of parts.entries()) {
      const words = isWaiting ? h("span", { class: "quiet", title: t("text.blank"), ...inLanguage(from) }, part) : part;
      if (index === 0 && element.lastElementChild) {
        element.lastElementChild.append(gap, words);
      } else {
        element.append(h(unit.role === "heading" ? "h2" : "p", {}, words));
      }
    }
  }
  return element;
}

/** @type {import('./main.js').View} */
export async function readView({ book }, place, signal) {
  const { number } = await chapterToShow(book, place);
  const units = await book.chapter(number);
  const { above, below } = chapterTurners(book, "read", number, signal);
  const sheet = h("article", { class: "sheet", ...inLanguage(book.info.to) });

  const update = () => {
    const notes = h("ol", { class: "footnotes", "aria-label": t("read.notes") });
    // As much as was there before, so that the reader keeps her place while a run is at work.
    const step = Math.max(sheet.querySelectorAll("[data-unit]").length, BLOCKS_AT_A_TIME);
    const text = growingList(blocksOf(book, units), (block) => setBlock(book, block, notes), step);
    text.removeAttribute("role");
    fill(sheet, text, notes);
  };
  update();
  book.on("change", signal, (ids) => units.some(({ id }) => ids.has(id)) && update());

  return {
    element: h(
      "div",
      { class: "page reading" },
      h("h1", { class: "unseen" }, book.chapterName(number)),
      above,
      sheet,
      below,
    ),
  };
}
