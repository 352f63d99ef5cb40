// What a person does to the book, in steps that can be undone.

import { button, toast } from "./dom.js";
import { countOf } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */
/** @typedef {import('./api.js').Finding} Finding */
/** @typedef {{unit: Unit, before: string, after: string}} Change */
/** @typedef {{changes: Change[], findings: Finding[], typedAt?: number}} Step */

const PAUSE_THAT_ENDS_A_STEP = 1000;

/** As the store has it. @param {string} text */
const tidy = (text) => text.replace(/ +/g, " ").trim();

export class Desk {
  /** @type {Step[]} */
  #done = [];
  /** @type {Step[]} */
  #undone = [];

  /** @param {import('./book.js').Book} book */
  constructor(book) {
    this.book = book;
  }

  /** @param {Unit} unit @param {string} text */
  type(unit, text) {
    const last = this.#done[this.#done.length - 1];
    if (last?.typedAt && last.changes[0].unit === unit && Date.now() - last.typedAt < PAUSE_THAT_ENDS_A_STEP) {
      last.changes[0].after = text;
      last.typedAt = Date.now();
      this.#undone = [];
    } else {
      this.#record({
        changes: [{ unit, before: this.book.textOf(unit), after: text }],
        findings: [],
        typedAt: Date.now(),
      });
    }
    this.book.type(unit, text);
  }

  /** Returns how many paragraphs it has changed. @param {Change[]} changes @param {string} reason */
  async change(changes, reason) {
    const made = await this.#apply(changes, reason);
    if (made.length > 0) {
      this.#record({ changes: made, findings: [] });
    }
    return made.length;
  }

  /** @param {Unit} unit @param {string} text @param {string} reason */
  put(unit, text, reason) {
    return this.change([{ unit, before: this.book.textOf(unit), after: text }], reason);
  }

  /** Closes findings, and leaves the text as it is. @param {Finding[]} findings */
  async accept(findings) {
    if (findings.length > 0) {
      await this.book.settle(findings);
      this.#record({ changes: [], findings });
    }
  }

  /** @param {string} message what has just been done */
  offerUndo(message) {
    toast(
      message,
      button("Undo", () => this.undo(), { class: "plain" }),
    );
  }

  undo() {
    return this.#move(this.#done, this.#undone, true);
  }

  redo() {
    return this.#move(this.#undone, this.#done, false);
  }

  /** @param {Step} step */
  #record(step) {
    this.#done.push(step);
    this.#undone = [];
  }

  /** @param {Step[]} from @param {Step[]} to @param {boolean} isBack */
  async #move(from, to, isBack) {
    const step = from.pop();
    if (!step) {
      toast(`There is nothing to ${isBack ? "undo" : "redo"}.`);
      return;
    }
    to.push(step);
    const changes = step.changes.map(({ unit, before, after }) =>
      isBack ? { unit, before: after, after: before } : { unit, before, after },
    );
    if (step.findings.length > 0) {
      await this.book.settle(step.findings, isBack);
    } else if (step.typedAt && this.#stillHolds(changes[0])) {
      step.typedAt = 1; // no more typing joins it
      this.book.type(changes[0].unit, changes[0].after);
    } else if ((await this.#apply(changes, isBack ? "undone" : "redone")).length < changes.length) {
      return;
    }
    // What cannot be seen to happen is said.
    if (!document.activeElement?.closest(`[data-unit="${changes[0]?.unit.id}"]`)) {
      const what =
        changes.length > 0 ? `the change to ${countOf(changes.length, "paragraph")}` : "the accepting of a finding";
      toast(`${isBack ? "Undid" : "Redid"} ${what}.`);
    }
  }

  /** @param {Change} change */
  #stillHolds({ unit, before }) {
    return tidy(this.book.textOf(unit)) === tidy(before);
  }

  /** Leaves the paragraphs that someone has changed meanwhile, and says so. */
  async #apply(/** @type {Change[]} */ changes, /** @type {string} */ reason) {
    const possible = changes.filter((change) => this.#stillHolds(change));
    const results = await this.book.store(
      possible.map(({ unit, after }) => ({ unit, text: after })),
      reason,
    );
    const made = possible.filter((_, index) => ["stored", "unchanged"].includes(results[index].outcome));
    if (made.length < changes.length) {
      const cause =
        results.find(({ outcome }) => outcome === "refused")?.remark ?? "the text has been changed elsewhere";
      toast(`Not done in ${countOf(changes.length - made.length, "paragraph")}: ${cause}.`);
    }
    return made;
  }
}
