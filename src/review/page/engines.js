// Choosing what translates: a server that is running, or the models that Tomeglot runs itself.

import { get, post } from "./api.js";
import { button, field, fill, h, messageOf, select, showDialog } from "./dom.js";
import { sizeText } from "./wording.js";

/** @typedef {import('./api.js').Engine} Engine */
/** @typedef {{description: string, obstacle: string, downloads: {file: string, url: string, bytes: number}[]}} Rig */
/** @typedef {{configured: boolean, rig: Rig | null, servers: {url: string, kind: string, models: string[]}[]}} Offer */

/** @param {Rig} rig */
const downloadSize = (rig) => sizeText(rig.downloads.reduce((sum, { bytes }) => sum + bytes, 0));

export class EnginePicker {
  #options = h("div", {}, h("p", { class: "quiet" }, "Looking for models…"));
  element = h("fieldset", { class: "engines" }, h("legend", {}, "Translator"), this.#options);
  /** @type {Map<HTMLInputElement, () => Engine>} */
  #choices = new Map();

  constructor() {
    this.ready = this.#look();
  }

  /** Throws if nothing is chosen. */
  async chosen() {
    await this.ready;
    const read = [...this.#choices].find(([radio]) => radio.checked)?.[1];
    if (!read) {
      throw new Error("Choose a translator first.");
    }
    return read();
  }

  async #look() {
    this.#choices.clear();
    try {
      fill(this.#options, ...this.#optionsFor(await get("engines")));
    } catch (error) {
      fill(this.#options, h("p", { class: "failure" }, messageOf(error)));
    }
  }

  /** @param {string} title @param {string} about @param {() => Engine} read @param {HTMLElement[]} controls */
  #option(title, about, read, controls = [], isUsable = true) {
    const radio = h("input", { type: "radio", name: "engine", disabled: !isUsable });
    radio.checked = isUsable && ![...this.#choices.keys()].some(({ checked }) => checked);
    this.#choices.set(radio, read);
    return h(
      "div",
      { class: "engine", input: () => radio.click() },
      h("label", {}, radio, h("b", {}, title), " ", h("span", { class: "quiet" }, about)),
      ...controls,
    );
  }

  /** @param {Offer} offer */
  #optionsFor({ configured, servers, rig }) {
    const bySettings = () => ({ url: "", model: "" });
    if (configured || !rig) {
      return [this.#option("Your servers", "as the settings name them", bySettings)];
    }
    const found = servers.map(({ url, kind, models }) => {
      const model = select(
        models.map((name) => [name]),
        models[0],
        { "aria-label": `Model of ${kind}` },
      );
      const isUsable = models.length > 0;
      return this.#option(
        kind,
        `running at ${url}${isUsable ? "" : ", but it has no model"}`,
        () => ({ url, model: model.value }),
        isUsable ? [model] : [],
        isUsable,
      );
    });
    const needs = rig.downloads.length > 0 && `needs a download of about ${downloadSize(rig)}`;
    const own = this.#option(
      "Let Tomeglot run the models",
      rig.obstacle || [rig.description, needs].filter(Boolean).join("; "),
      bySettings,
      [],
      !rig.obstacle,
    );
    const url = h("input", { type: "text", placeholder: "gpu-box:8080" });
    const model = h("input", { type: "text", placeholder: "if it has several" });
    const typed = () => {
      if (!url.value.trim()) {
        throw new Error("Give the server’s address.");
      }
      return { url: url.value.trim(), model: model.value.trim() };
    };
    const other = this.#option("Another server", "", typed, [
      h("div", { class: "fields more" }, field("Address", url), field("Model", model)),
    ]);
    const again = button("Look again", () => (this.ready = this.#look()), { class: "plain" });
    return [
      ...found,
      own,
      other,
      found.length === 0 &&
        h("p", { class: "quiet" }, "No running Ollama, LM Studio or llama-server was found. ", again),
    ];
  }
}

/** Whether the user has chosen one. @param {import('./book.js').Book} book @param {string} action */
export async function chooseEngine(book, action) {
  const picker = new EnginePicker();
  /** @type {boolean | undefined} */
  const isChosen = await showDialog("Choose a model", (close) => [
    picker.element,
    h(
      "footer",
      {},
      button(
        action,
        async () => {
          await post(`${book.route}/engine`, await picker.chosen());
          await book.follow();
          close(true);
        },
        { class: "primary" },
      ),
    ),
  ]);
  return Boolean(isChosen);
}

/** @param {Rig} rig @returns {Promise<boolean | undefined>} */
const agreesToDownload = (rig) =>
  showDialog("Download the models?", (close) => [
    h("p", {}, `This is needed once, and takes about ${downloadSize(rig)} of disk.`),
    h(
      "ul",
      { class: "files" },
      ...rig.downloads.map(({ file, url }) => h("li", {}, file, h("div", { class: "quiet" }, `from ${url}`))),
    ),
    h(
      "footer",
      {},
      button("Not now", () => close(false)),
      button("Download", () => close(true), { class: "primary" }),
    ),
  ]);

/** Nothing is downloaded without the user's word. @param {string} route @param {Engine} engine @param {boolean} draft */
export async function startRun(route, engine, draft) {
  /** @type {Rig | null} */
  const rig = engine.url ? null : (await get("engines")).rig;
  const needsDownload = rig !== null && rig.downloads.length > 0;
  if (!needsDownload || (await agreesToDownload(rig))) {
    await post(`${route}/run`, { draft, may_download: needsDownload });
  }
}
