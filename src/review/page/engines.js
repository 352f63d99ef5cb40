// Choosing what translates: a server that is running, or the models that Tomeglot runs itself.

import { get, post } from "./api.js";
import { button, field, fill, h, messageOf, select, showDialog } from "./dom.js";
import { reworded } from "./setup.js";
import { sizeText, t } from "./wording.js";

/** @typedef {import('./api.js').Engine} Engine */
/** @typedef {import('./api.js').StoredServer} StoredServer */
/** @typedef {{url: string, model: string, key?: string}} Server */
/** @typedef {{description: string, obstacle: string, needs_server: boolean, downloads: {bytes: number}[]}} Rig */
/** @typedef {{url: string, kind: string, models: string[]}} FoundServer */
/** @typedef {{configured: boolean, rig: Rig | null, servers: FoundServer[]}} Offer */

/** Whether a model is chosen, and no key has to be given again. @param {Engine | null} engine */
export const isReady = (engine) => engine !== null && !engine.needs_key && !engine.proofreader?.needs_key;

/** @param {Rig} rig */
function describeRig({ description, obstacle, needs_server: needsServer, downloads }) {
  const bytes = downloads.reduce((sum, each) => sum + each.bytes, 0);
  const what = needsServer ? t("engine.serverAndModels") : t("engine.models");
  const download =
    downloads.length > 0 &&
    (bytes > 0 ? t("engine.willAskSize", { what, size: sizeText(bytes) }) : t("engine.willAsk", { what }));
  return obstacle ? reworded(obstacle) : [description && `${description}.`, download].filter(Boolean).join(" ");
}

/** @param {FoundServer} found @param {StoredServer | null | undefined} stored */
const isOfferedBy = (found, stored) =>
  found.url === stored?.url && found.models.includes(stored.model) && !stored.has_key && !stored.needs_key;

/** For a server that was not found, or that wants a key. @param {StoredServer | null | undefined} stored */
function serverFields(stored) {
  const url = h("input", { type: "text", value: stored?.url, placeholder: "gpu-box:8080" });
  const model = h("input", { type: "text", value: stored?.model, placeholder: t("engine.ifSeveral") });
  const key = h("input", {
    type: "password",
    autocomplete: "one-time-code",
    placeholder: stored?.has_key
      ? t("engine.keyAsBefore")
      : stored?.needs_key
        ? t("engine.keyAgain")
        : t("engine.keyIfNeeded"),
  });
  return {
    element: h(
      "form",
      { class: "more" },
      h(
        "div",
        { class: "fields" },
        field(t("engine.address"), url),
        field(t("engine.model"), model),
        field(t("engine.key"), key),
      ),
      h("p", { class: "quiet hint" }, t("engine.keyAbout")),
    ),
    /** @returns {Server} */
    read() {
      if (!url.value.trim()) {
        throw new Error(t("engine.giveAddress"));
      }
      if (stored?.needs_key && url.value === stored.url && !key.value.trim()) {
        throw new Error(t("engine.giveKeyFor", { url: stored.url }));
      }
      return { url: url.value.trim(), model: model.value.trim(), key: key.value.trim() || undefined };
    },
  };
}

/** @param {FoundServer[]} servers @param {StoredServer | null | undefined} stored */
function secondModel(servers, stored) {
  const found = servers.flatMap(({ url, kind, models }) => models.map((model) => ({ url, kind, model })));
  const isFound = servers.some((server) => isOfferedBy(server, stored));
  const place = found.findIndex(({ url, model }) => url === stored?.url && model === stored.model);
  const typed = serverFields(isFound ? null : stored);
  const showFields = () => (typed.element.hidden = list.value !== "other");
  const list = select(
    [
      ["", t("engine.noSecond")],
      ...found.map(({ url, kind, model }, index) => [String(index), t("engine.modelAt", { model, kind, url })]),
      ["other", t("engine.secondElsewhere")],
    ],
    isFound ? String(place) : stored ? "other" : "",
    { change: showFields },
  );
  showFields();
  return {
    parts: [field(t("engine.second"), list), typed.element],
    /** @returns {Server | null} */
    read: () => (list.value === "other" ? typed.read() : list.value ? found[Number(list.value)] : null),
  };
}

export class EnginePicker {
  #options = h("div", {}, h("p", { class: "quiet" }, t("engine.looking")));
  element = h("fieldset", { class: "engines" }, h("legend", {}, t("engine.translator")), this.#options);
  /** It is shown only beside a server. Tomeglot picks the second of its own models itself. */
  secondElement = h("fieldset", { "aria-label": t("engine.proofreader"), hidden: true });
  /** Null stands for what the settings name, or else Tomeglot's own. @type {Map<HTMLInputElement, (() => Server) | null>} */
  #choices = new Map();
  /** @type {() => Server | null} */
  #readSecond = () => null;
  #stored;
  /** Whether the user has had a say, and not just left what was picked for her. */
  isTouched = false;

  /** @param {Engine | null} stored */
  constructor(stored = null) {
    this.#stored = stored;
    this.ready = this.#look();
    this.element.addEventListener("change", () => this.#showSecond());
    [this.element, this.secondElement].forEach((each) => each.addEventListener("input", () => (this.isTouched = true)));
  }

  /** Throws if nothing is chosen. */
  async chosen() {
    await this.ready;
    const read = this.#checked();
    if (read === undefined) {
      throw new Error(t("engine.chooseFirst"));
    }
    return read ? { ...read(), proofreader: this.#readSecond() } : { url: "", model: "" };
  }

  #checked() {
    return [...this.#choices].find(([radio]) => radio.checked)?.[1];
  }

  #showSecond() {
    this.secondElement.hidden = !this.#checked();
  }

  async #look() {
    this.#choices.clear();
    try {
      /** @type {Offer} */
      const offer = await get("engines");
      const second = secondModel(offer.servers, this.#stored?.proofreader);
      this.#readSecond = second.read;
      fill(this.secondElement, ...second.parts);
      fill(this.#options, ...this.#optionsFor(offer));
    } catch (error) {
      fill(this.#options, h("p", { class: "failure" }, messageOf(error)));
    }
    this.#showSecond();
  }

  /**
   * The one that was chosen before is checked, or else the first that can be used.
   * @param {string} title @param {string} about @param {(() => Server) | null} read
   * @param {{control?: HTMLElement, isUsable?: boolean, wasChosen?: boolean}} more
   */
  #option(title, about, read, { control, isUsable = true, wasChosen = false } = {}) {
    const radio = h("input", { type: "radio", name: "engine", disabled: !isUsable });
    if (isUsable && (wasChosen || this.#checked() === undefined)) {
      this.#choices.forEach((_, other) => (other.checked = false));
      radio.checked = true;
    }
    this.#choices.set(radio, read);
    return h(
      "div",
      { class: "engine", input: () => radio.click() },
      h("label", {}, radio, h("span", {}, h("b", {}, title), " ", h("span", { class: "quiet" }, about))),
      control,
    );
  }

  /** @param {Offer} offer */
  #optionsFor({ configured, servers, rig }) {
    if (configured || !rig) {
      return [this.#option(t("engine.configured"), t("engine.configuredAbout"), null)];
    }
    const stored = this.#stored;
    const found = servers.map((server) => {
      const { url, kind, models } = server;
      const [isUsable, wasChosen] = [models.length > 0, isOfferedBy(server, stored)];
      const model = select(
        models.map((name) => [name]),
        (wasChosen && stored?.model) || models[0],
        { "aria-label": t("engine.modelOf", { kind }), hidden: !isUsable },
      );
      const about = isUsable ? t("engine.runningAt", { url }) : t("engine.runningEmpty", { url });
      return this.#option(kind, about, () => ({ url, model: model.value }), { control: model, isUsable, wasChosen });
    });
    // It can be chosen despite an obstacle, as its run tells how to remove that.
    const own = this.#option(t("engine.own"), describeRig(rig), null, {
      wasChosen: stored?.url === "",
    });
    const wasTyped = Boolean(stored?.url) && !servers.some((server) => isOfferedBy(server, stored));
    const typed = serverFields(wasTyped ? stored : null);
    const other = this.#option(t("engine.other"), t("engine.otherAbout"), typed.read, {
      control: typed.element,
      wasChosen: wasTyped,
    });
    const again = button(t("engine.lookAgain"), () => (this.ready = this.#look()), { class: "plain" });
    return [...found, own, other, found.length === 0 && h("p", { class: "quiet" }, t("engine.noneFound"), " ", again)];
  }
}

/** Whether the user has chosen one. @param {import('./book.js').Book} book @param {string} action */
export async function chooseEngine(book, action) {
  const { engine } = book.state;
  const picker = new EnginePicker(engine);
  /** @type {boolean | undefined} */
  const isChosen = await showDialog(engine && !isReady(engine) ? t("engine.giveKey") : t("engine.choose"), (close) => [
    picker.element,
    picker.secondElement,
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
