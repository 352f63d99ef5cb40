// What a person does to the book, in steps that can be undone.

import { button, toast } from "./dom.js";
import { isSameText } from "./own-marks.js";
import { t } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */
/** @typedef {import('./api.js').Finding} Finding */
/**
 * A text is null where the paragraph is left out.
 * @typedef {{unit: Unit, before: string | null, after: string | null}} Change
 */
/**
 * A step that changes no text has its own way back and forth, and a name.
 * @typedef {{what: string, move: (isBack: boolean) => Promise<unknown>}} Action
 */
/** @typedef {{changes: Change[], action?: Action, typedAt?: number}} Step */

const PAUSE_THAT_ENDS_A_STEP = 1000;
/** As a step's time, it keeps more typing from joining that step. */
const LONG_AGO = 1;

export class Desk {
  /** @type {Step[]} */
  #done = [];
  /** @type {Step[]} */
  #undone = [];

  /** @param {import('./book.js').Book} book */
  constructor(book) {
    this.book = book;
  }

  /** Typing is undone in stretches, and a mark by itself. @param {Unit} unit @param {string} text */
  type(unit, text, isTyping = true) {
    const last = this.#done[this.#done.length - 1];
    const goesOn = last?.typedAt && last.changes[0].unit === unit && Date.now() - last.typedAt < PAUSE_THAT_ENDS_A_STEP;
    if (isTyping && goesOn) {
      last.changes[0].after = text;
      last.typedAt = Date.now();
      this.#undone = [];
    } else {
      this.#record({ changes: [this.#changeTo(unit, text)], typedAt: isTyping ? Date.now() : LONG_AGO });
    }
    this.book.type(unit, text);
  }

  /** Returns how many paragraphs it has changed. @param {Change[]} changes @param {string} reason */
  async change(changes, reason) {
    const made = await this.#apply(changes, reason);
    if (made.length > 0) {
      this.#record({ changes: made });
    }
    return made.length;
  }

  /** @param {Unit} unit @param {string | null} text @param {string} reason */
  put(unit, text, reason) {
    return this.change([this.#changeTo(unit, text)], reason);
  }

  /**
   * Makes a step of what the server does to some paragraphs.
   * @param {Unit[]} units @param {() => Promise<unknown>} work
   */
  async changeThrough(units, work) {
    await this.book.saveOrThrow();
    const before = units.map((unit) => this.book.textOf(unit));
    await work();
    await this.book.refresh();
    const changes = units
      .map((unit, index) => ({ unit, before: before[index], after: this.book.textOf(unit) }))
      .filter((change) => change.before !== change.after);
    if (changes.length > 0) {
      this.#record({ changes });
    }
    return changes.length;
  }

  /** Closes findings, and leaves the text as it is. @param {Finding[]} findings */
  async dismiss(findings) {
    if (findings.length > 0) {
      const move = (/** @type {boolean} */ isBack) => this.book.settle(findings, isBack);
      await move(false);
      this.#record({ changes: [], action: { what: t("undo.dismissing", { count: findings.length }), move } });
    }
  }

  /** Says so if some could not be approved. @param {Unit[]} units @param {boolean} isApproved */
  async approve(units, isApproved) {
    const wanted = units.filter((unit) => !unit.skipped && unit.approved !== isApproved);
    const skipped = await this.book.approve(wanted, isApproved);
    const made = wanted.filter(({ id }) => !skipped.includes(id));
    if (made.length > 0) {
      const move = (/** @type {boolean} */ isBack) => this.book.approve(made, isApproved !== isBack);
      this.#record({ changes: [], action: { what: t("undo.approving", { count: made.length }), move } });
    }
    if (skipped.length > 0) {
      toast(t("approve.skipped", { count: skipped.length }));
    }
  }

  /** @param {string} message what has just been done */
  offerUndo(message) {
    toast(
      message,
      button(t("common.undo"), () => this.undo(), { class: "plain" }),
    );
  }

  undo() {
    return this.#move(this.#done, this.#undone, true);
  }

  redo() {
    return this.#move(this.#undone, this.#done, false);
  }

  /** @param {Unit} unit @param {string | null} after @returns {Change} */
  #changeTo(unit, after) {
    return { unit, before: this.book.isLeftOut(unit) ? null : this.book.textOf(unit), after };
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
      toast(isBack ? t("undo.nothing") : t("undo.nothingToRedo"));
      return;
    }
    to.push(step);
    const changes = step.changes.map(({ unit, before, after }) =>
      isBack ? { unit, before: after, after: before } : { unit, before, after },
    );
    if (step.action) {
      await step.action.move(isBack);
    } else if (step.typedAt && changes[0].after !== null && this.#stillHolds(changes[0])) {
      step.typedAt = LONG_AGO;
      this.book.type(changes[0].unit, changes[0].after);
    } else if ((await this.#apply(changes, isBack ? t("reason.undone") : t("reason.redone"))).length < changes.length) {
      return;
    }
    // What cannot be seen to happen is said.
    if (!document.activeElement?.closest(`[data-unit="${changes[0]?.unit.id}"]`)) {
      const what = step.action?.what ?? t("undo.change", { count: changes.length });
      toast(isBack ? t("undo.undid", { what }) : t("undo.redid", { what }));
    }
  }

  /** @param {Change} change */
  #stillHolds({ unit, before }) {
    return isSameText(this.book.textOf(unit), before ?? "");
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
      const cause = results.find(({ outcome }) => outcome === "refused")?.remark ?? t("undo.changedElsewhere");
      toast(t("undo.notDone", { count: changes.length - made.length, cause }));
    }
    return made;
  }
}
