// The book as this tab knows it. It holds every paragraph, so turning a page or searching asks the server nothing,
// and it follows the store by asking for the revisions since the last that it has seen.

import { get, post } from "./api.js";
import { Comments } from "./comments.js";
import { hasWords, withoutEmptyParts } from "./own-marks.js";
import { tagsOf } from "./tagged.js";
import { t } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */
/** @typedef {import('./api.js').Finding} Finding */
/** @typedef {import('./api.js').EditResult} EditResult */

const PAUSE_IN_TYPING = 350;
const BETWEEN_RETRIES = 2000;

/** Its events: `change` and `conflict`, whose detail is a set of unit ids; `state`; `saving`. */
export class Book extends EventTarget {
  /** @type {Map<number, Unit>} */
  #units = new Map();
  /** @type {Map<number, Finding[]>} */
  #findings = new Map();
  /** What has been typed and is not stored yet. @type {Map<Unit, string>} */
  #drafts = new Map();
  /** @type {Promise<Unit[]> | undefined} */
  #whole;
  /** Requests that change the model go one after another, so an old answer never follows a new one. */
  #queue = Promise.resolve();
  #latest = 0;
  #saveTimer = 0;
  /** Why the drafts could not be stored, or the server not reached. */
  trouble = "";
  /** While this tab sends a new version of the source, it loads the page again by itself. */
  isBeingUpdated = false;

  /** @param {import('./api.js').BookInfo} info @param {import('./api.js').State} state */
  constructor(info, state) {
    super();
    this.info = info;
    this.state = state;
    this.route = `books/${info.id}`;
    this.comments = new Comments(this.route, (ids) => this.#tell("change", ids));
  }

  /** @param {string} id */
  static async open(id) {
    const [info, state] = await Promise.all([get(`books/${id}`), get(`books/${id}/state`)]);
    const book = new Book(info, state);
    book.comments.load().catch(() => undefined); // no view waits for them, and each change to the project asks again
    return book;
  }

  /** @param {number} id */
  unit(id) {
    return /** @type {Unit} */ (this.#units.get(id));
  }

  /** With no translation, it is just the source's tags. @param {Unit} unit */
  textOf(unit) {
    return this.#drafts.get(unit) ?? unit.text ?? tagsOf(unit.source).join("");
  }

  /** @param {Unit} unit */
  isLeftOut(unit) {
    return unit.edited && !hasWords(unit.text ?? "") && !hasWords(this.textOf(unit));
  }

  /** The worst first. @param {Unit} unit */
  findingsOf(unit) {
    return this.#findings.get(unit.id) ?? [];
  }

  get flaggedCount() {
    return this.#findings.size;
  }

  /** The paragraphs that wait for a model after a change in the glossary. */
  get amendmentCount() {
    return [...this.#findings.values()].filter((list) => list.some((each) => each.awaits_amendment)).length;
  }

  /** The paragraphs on which a stage failed, which the next run tries again. */
  get failedStageCount() {
    return [...this.#findings.values()].filter((list) => list.some(({ kind }) => kind.startsWith("stage-"))).length;
  }

  get isSaved() {
    return this.#toSave().length === 0;
  }

  /** @param {number} number */
  chapterName(number) {
    return this.info.chapters[number - 1] || t("chapter.untitled", { number });
  }

  /** @param {string} view @param {(string | number)[]} place */
  link(view, ...place) {
    return `#/${[this.info.id, view, ...place].map(encodeURIComponent).join("/")}`;
  }

  /** Every unit, in reading order. */
  whole() {
    this.#whole ??= this.#fetchWhole().catch((error) => {
      this.#whole = undefined;
      throw error;
    });
    return this.#whole;
  }

  /** The first chapter that is asked for does not wait for the rest. @param {number} number */
  async chapter(number) {
    const units = this.#whole ? await this.#whole : await this.#inTurn(() => this.#fetch({ chapter: number }));
    return units.filter((unit) => unit.chapter === number);
  }

  /** Takes in what a run or another tab has done. */
  async follow() {
    const before = this.state;
    this.state = await get(`${this.route}/state`);
    if (this.isBeingUpdated) {
      this.state = { ...this.state, source: before.source, version: before.version };
    } else if (this.state.source !== before.source) {
      await this.save();
      location.reload();
    } else if (this.state.version !== before.version) {
      await this.refresh();
      await Promise.all([this.comments.load(), this.#followApprovals()]);
    }
    this.dispatchEvent(new Event("state"));
  }

  async refresh() {
    await this.whole();
    await this.#inTurn(() => this.#fetch({ since: this.#latest + 1 }));
  }

  /** It is stored when the typing pauses. @param {Unit} unit @param {string} text */
  type(unit, text) {
    this.#drafts.set(unit, text);
    this.#saveAfter(PAUSE_IN_TYPING);
    this.#tell("change", [unit.id]);
    this.dispatchEvent(new Event("saving"));
  }

  /** An emptied paragraph is never stored. Once it is left, it has its text again. @param {Unit} unit */
  leave(unit) {
    const text = this.textOf(unit);
    if (this.#drafts.has(unit) && !hasWords(text)) {
      this.#drafts.delete(unit);
      this.#tell("change", [unit.id]);
    } else if (withoutEmptyParts(text) !== text) {
      this.type(unit, withoutEmptyParts(text));
    }
    return this.save();
  }

  save() {
    clearTimeout(this.#saveTimer);
    return this.#inTurn(async () => {
      try {
        while (!this.isSaved) {
          await this.#storeDrafts();
        }
        this.trouble = "";
      } catch (error) {
        this.trouble = error instanceof Error ? error.message : "";
        this.#saveAfter(BETWEEN_RETRIES);
      }
      this.dispatchEvent(new Event("saving"));
    });
  }

  /** Before a file is made or taken in, which must know of every edit. */
  async saveOrThrow() {
    await this.save();
    if (!this.isSaved) {
      throw new Error(t("bar.lastNotSaved", { cause: this.trouble }));
    }
  }

  /**
   * Stores several texts at once, each over the one that this tab shows. Null leaves a paragraph out.
   * @param {{unit: Unit, text: string | null}[]} changes @param {string} reason
   */
  async store(changes, reason) {
    await this.save();
    const results = await this.#inTurn(() => this.#post(changes, reason));
    await this.refresh();
    return results;
  }

  /** @param {Finding[]} findings */
  async settle(findings, reopen = false) {
    await this.save();
    await post(`${this.route}/findings`, { findings, reopen });
    await this.refresh();
  }

  /**
   * Returns the ids of those that the server has passed over.
   * @param {Unit[]} units of one chapter @param {boolean} approved
   */
  async approve(units, approved) {
    await this.saveOrThrow();
    return this.#inTurn(async () => {
      if (units.length === 0) {
        return [];
      }
      const seen = units.map(({ id, revision }) => ({ unit: id, revision }));
      /** @type {{skipped: number[]}} */
      const { skipped } = await post(`${this.route}/approvals`, { units: seen, approved });
      await this.#fetch(units.length > 1 ? { chapter: units[0].chapter } : { unit: units[0].id });
      return skipped;
    });
  }

  /** An approval need not make a revision, so one from another tab shows only in its chapter's count. */
  async #followApprovals() {
    /** @type {{chapters: {chapter: number, approved: number}[]}} */
    const { chapters } = await get(`${this.route}/approvals`);
    const known = this.info.chapters.map(() => 0);
    this.#units.forEach((unit) => (known[unit.chapter - 1] += Number(unit.approved)));
    for (const { chapter } of chapters.filter((each) => each.approved !== known[each.chapter - 1])) {
      await this.#inTurn(() => this.#fetch({ chapter }));
    }
  }

  /** How the last look at the server went. Trouble with saving comes first. @param {string} trouble */
  report(trouble) {
    if (this.isSaved && trouble !== this.trouble) {
      this.trouble = trouble;
      this.dispatchEvent(new Event("saving"));
    }
  }

  /** @template Result @param {() => Promise<Result>} task */
  #inTurn(task) {
    const result = this.#queue.then(task);
    this.#queue = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  }

  /** @param {number} delay */
  #saveAfter(delay) {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = setTimeout(() => this.save(), delay);
  }

  #toSave() {
    return [...this.#drafts].filter(([, text]) => hasWords(text)).map(([unit, text]) => ({ unit, text }));
  }

  /** @param {{unit: Unit, text: string | null}[]} changes @param {string} reason @returns {Promise<EditResult[]>} */
  async #post(changes, reason) {
    const edits = changes.map(({ unit, text }) => ({
      unit: unit.id,
      parent: unit.revision,
      text: text ?? "",
      leave_out: text === null,
    }));
    return (await post(`${this.route}/edits`, { edits, reason })).results;
  }

  async #storeDrafts() {
    const drafts = this.#toSave();
    const results = await this.#post(drafts, "");
    for (const [index, { unit, text }] of drafts.entries()) {
      const { outcome, revision, remark } = results[index];
      if (outcome === "refused") {
        throw new Error(remark);
      }
      if (outcome === "conflict") {
        this.#tell("conflict", [unit.id]);
      } else if (outcome === "stored" || revision === unit.revision) {
        // As it was typed: the store drops the space before the next word.
        Object.assign(unit, { text, revision, edited: unit.edited || outcome === "stored" });
      }
      if (this.#drafts.get(unit) === text) {
        this.#drafts.delete(unit);
      }
      await this.#fetch({ unit: unit.id });
      this.#tell("change", [unit.id]);
    }
  }

  /** It takes a second for a long book, so it does not hold up the queue. */
  async #fetchWhole() {
    const answer = await get(`${this.route}/units`);
    return this.#inTurn(async () => this.#takeIn(answer, {}));
  }

  /** @param {{chapter?: number, unit?: number, since?: number}} scope */
  async #fetch(scope) {
    return this.#takeIn(await get(`${this.route}/units`, scope), scope);
  }

  /** @param {{units: Unit[], findings: Finding[]}} answer @param {{chapter?: number, unit?: number}} scope */
  #takeIn({ units, findings }, scope) {
    const isPart = Boolean(scope.chapter || scope.unit);
    const changed = [];
    for (const fresh of units) {
      const known = this.#units.get(fresh.id);
      this.#latest = isPart ? this.#latest : Math.max(this.#latest, fresh.revision);
      if (!known) {
        this.#units.set(fresh.id, fresh);
      } else if (fresh.revision > known.revision && !this.#drafts.has(known)) {
        // a draft keeps its parent
        Object.assign(known, fresh);
        changed.push(fresh.id);
      } else if (fresh.approved !== known.approved) {
        known.approved = fresh.approved;
        changed.push(fresh.id);
      }
    }
    /** @type {Map<number, Finding[]>} */
    const byUnit = new Map((isPart ? units.map(({ id }) => id) : [...this.#findings.keys()]).map((id) => [id, []]));
    for (const finding of findings.sort((first, second) => second.severity - first.severity)) {
      byUnit.set(finding.unit, [...(byUnit.get(finding.unit) ?? []), finding]);
    }
    for (const [id, list] of byUnit) {
      if (JSON.stringify(list) !== JSON.stringify(this.#findings.get(id) ?? [])) {
        this.#findings.set(id, list);
        changed.push(id);
      }
      if (list.length === 0) {
        this.#findings.delete(id);
      }
    }
    this.#tell("change", changed);
    return units.map(({ id }) => this.unit(id));
  }

  /** @param {string} event @param {number[]} ids */
  #tell(event, ids) {
    if (ids.length > 0) {
      this.dispatchEvent(new CustomEvent(event, { detail: new Set(ids) }));
    }
  }

  /** @param {string} event @param {AbortSignal} signal @param {(ids: Set<number>) => unknown} listener */
  on(event, signal, listener) {
    this.addEventListener(event, (told) => listener(/** @type {CustomEvent} */ (told).detail), { signal });
  }
}
