// Comments on paragraphs. They are for the people who work on the book, and are never printed in it.

import { get, post } from "./api.js";
import { button, field, h, onKeys, showDialog, toast } from "./dom.js";
import { t, timeText } from "./wording.js";

/** @typedef {import('./api.js').Comment} Comment */
/** @typedef {import('./api.js').Unit} Unit */

/** All of a book's, as they are few. Turning a page asks the server nothing. */
export class Comments {
  /** @type {Map<number, Comment[]>} */
  #byUnit = new Map();
  #asked = 0;
  #route;
  #changed;

  /** @param {string} route @param {(units: number[]) => void} changed */
  constructor(route, changed) {
    this.#route = `${route}/comments`;
    this.#changed = changed;
  }

  /** @param {Unit} unit */
  on(unit) {
    return this.#byUnit.get(unit.id) ?? [];
  }

  get openCount() {
    return [...this.#byUnit.values()].flat().filter(({ resolved }) => !resolved).length;
  }

  async load() {
    const turn = ++this.#asked;
    /** @type {{comments: Comment[]}} */
    const { comments } = await get(this.#route);
    if (turn === this.#asked) {
      const before = this.#byUnit;
      this.#byUnit = new Map();
      comments.forEach((each) => this.#byUnit.set(each.unit, [...(this.#byUnit.get(each.unit) ?? []), each]));
      const differs = (/** @type {number} */ id) =>
        JSON.stringify(before.get(id)) !== JSON.stringify(this.#byUnit.get(id));
      this.#changed([...before.keys(), ...this.#byUnit.keys()].filter(differs));
    }
  }

  /** @param {object} order */
  async change(order) {
    await post(this.#route, order);
    await this.load();
  }
}

/** @param {import('./book.js').Book} book @param {Unit} unit @param {string} quote the words that it is about */
export function addComment(book, unit, quote) {
  const box = h("textarea", { rows: 3, dir: "auto", autofocus: true });
  const author = h("input", { type: "text", dir: "auto", value: localStorage.getItem("author") ?? "" });
  return showDialog(t("comment.title"), (close) => {
    const add = async () => {
      if (box.value.trim()) {
        localStorage.setItem("author", author.value.trim());
        await book.comments.change({ unit: unit.id, text: box.value.trim(), quote, author: author.value.trim() });
      }
      close();
    };
    const submit = button(t("comment.add"), add, { class: "primary" });
    return [
      quote && h("p", { class: "prose quoted", dir: "auto" }, quote),
      h(
        "div",
        { keydown: (event) => onKeys(event, { Enter: () => submit.click() }) },
        field(t("comment.text"), box),
        field(t("comment.author"), author),
      ),
      h("footer", {}, h("span", { class: "quiet" }, t("comment.about")), submit),
    ];
  });
}

/** @param {Comments} comments @param {Comment} comment */
function commentInMargin(comments, { id, author, text, quote, created, resolved }) {
  const erase = async () => {
    await comments.change({ id, delete: true });
    toast(
      t("comment.deleted"),
      button(t("common.undo"), () => comments.change({ id, resolved }), { class: "plain" }),
    );
  };
  const date = new Date(created);
  return h(
    "div",
    { class: resolved ? "note comment resolved" : "note comment", role: "comment" },
    h(
      "header",
      {},
      h("b", { dir: "auto" }, author || t("comment.title")),
      !Number.isNaN(date.getTime()) && h("span", { class: "quiet" }, timeText(date)),
    ),
    quote && h("p", { class: "quoted", dir: "auto" }, quote),
    h("p", { dir: "auto" }, text),
    h(
      "footer",
      {},
      button(
        resolved ? t("comment.reopen") : t("comment.resolve"),
        () => comments.change({ id, resolved: !resolved }),
        {
          class: "small plain",
        },
      ),
      button(t("common.delete"), erase, { class: "small plain" }),
    ),
  );
}

/** Those that are resolved are folded away. @param {Comments} comments @param {Unit} unit */
export function commentsInMargin(comments, unit) {
  const those = (/** @type {boolean} */ isResolved) =>
    comments
      .on(unit)
      .filter(({ resolved }) => resolved === isResolved)
      .map((each) => commentInMargin(comments, each));
  const resolved = those(true);
  return [
    ...those(false),
    resolved.length > 0 &&
      h("details", {}, h("summary", {}, t("comment.resolved", { count: resolved.length })), ...resolved),
  ];
}
