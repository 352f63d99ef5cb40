// Paragraphs on facing pages, and the way from one to the next.

import { h, onKeys, toast } from "./dom.js";
import { Row } from "./row.js";
import { t } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */
/** @typedef {import('./desk.js').Desk} Desk */

/** Sets its paragraphs as they are scrolled to, since one chapter can be a whole book. */
export class Spread {
  /** @type {Row[]} */
  #rows = [];
  #end = h("div", { class: "end" });
  #nearEnd = new IntersectionObserver(
    (seen) => seen.some((each) => each.isIntersecting) && this.#setUpTo(this.#rows.length),
    { rootMargin: "2000px" },
  );

  /**
   * @param {Desk} desk @param {Unit[]} units @param {AbortSignal} signal when the view is left
   * @param {(unit: Unit) => import('./dom.js').Child} caption what stands above a paragraph
   */
  constructor(desk, units, signal, caption = () => null) {
    const { book } = desk;
    this.desk = desk;
    this.units = units;
    this.caption = caption;
    this.isFlagged = (/** @type {Unit} */ unit) => book.findingsOf(unit).length > 0;
    this.element = h("div", { class: "spread" }, this.#end);
    this.#setUpTo(0);
    signal.addEventListener("abort", () => this.#nearEnd.disconnect());
    book.on("change", signal, (ids) =>
      this.#rows.filter(({ unit }) => ids.has(unit.id)).forEach((row) => row.update()),
    );
    book.on("conflict", signal, (ids) => {
      this.#rows
        .find(({ unit, element }) => ids.has(unit.id) && element.contains(document.activeElement))
        ?.enter(false);
      toast(t("text.conflict"));
    });
    document.addEventListener(
      "keydown",
      (event) => {
        if (event.target === document.body || event.target instanceof HTMLAnchorElement) {
          const inSight = () =>
            this.#rows.find(({ element }) => element.getBoundingClientRect().top > 60)?.enter(false);
          onKeys(event, { J: inSight, K: inSight, N: () => this.goTo(units.find(this.isFlagged), false) });
        }
      },
      { signal },
    );
  }

  /** @param {Unit | undefined} unit @param {boolean} editing */
  goTo(unit, editing, offset = 0) {
    const index = unit ? this.units.indexOf(unit) : -1;
    if (index >= 0) {
      this.#setUpTo(index);
      this.#rows[index].enter(editing, offset);
    }
  }

  /** @param {Row} row @param {1 | -1} direction @param {boolean} editing @param {(unit: Unit) => boolean} isWanted */
  step(row, direction, editing, isWanted = (unit) => !unit.skipped) {
    const index = this.#rows.indexOf(row);
    const ahead = direction > 0 ? this.units.slice(index + 1) : this.units.slice(0, index).reverse();
    this.goTo(ahead.find(isWanted), editing);
  }

  /** With a screenful more. @param {number} index */
  #setUpTo(index) {
    for (const unit of this.units.slice(this.#rows.length, index + 24)) {
      const row = new Row(this.desk, unit, this);
      this.#rows.push(row);
      this.#end.before(this.caption(unit) || "", row.element);
    }
    this.#nearEnd.disconnect();
    if (this.#rows.length < this.units.length) {
      this.#nearEnd.observe(this.#end);
    }
  }
}
