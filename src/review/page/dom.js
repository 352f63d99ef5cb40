// Building the page. Every string becomes a text node, and the content policy forbids any other way.

import { t } from "./wording.js";

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * A function among the attributes is a listener, whose errors are shown to the user.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name @param {Attributes} attributes @param {Child[]} children
 */
export function h(name, attributes = {}, ...children) {
  const element = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(key, (event) => attempt(() => value(event)));
    } else if (value !== undefined && value !== false) {
      element.setAttribute(key, value === true ? "" : String(value));
    }
  }
  element.append(...present(children));
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * It cannot be pressed again while its action is under way.
 * @param {string} label @param {() => unknown} action @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const click = async () => {
    if (!element.hasAttribute("aria-busy")) {
      element.setAttribute("aria-busy", "true");
      await attempt(action);
      element.removeAttribute("aria-busy");
    }
  };
  const element = h("button", { type: "button", click, ...attributes }, label);
  return element;
}

/** @param {string} label @param {(file: File) => unknown} take */
export function fileButton(label, take) {
  const change = async () => {
    const [file] = input.files ?? [];
    input.value = ""; // so that the same file can be chosen again
    element.setAttribute("aria-busy", "true");
    await attempt(() => file && take(file));
    element.removeAttribute("aria-busy");
  };
  const input = h("input", { type: "file", hidden: true, change });
  const element = h("button", { type: "button", click: () => input.click() }, label);
  return h("span", {}, element, input);
}

/** @param {Blob} content @param {string} name */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export const showViewAgain = () => dispatchEvent(new Event("hashchange"));

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/** @param {string} label @param {HTMLInputElement} box */
export const choice = (label, box) => h("label", { class: "choice" }, box, label);

/** @param {string[][]} options values with their labels @param {string} value @param {Attributes} attributes */
export const select = (options, value, attributes = {}) =>
  h(
    "select",
    attributes,
    ...options.map(([each, label = each]) => h("option", { value: each, selected: each === value }, label)),
  );

/** @param {import('./api.js').Language} language */
export const inLanguage = (language) => ({ lang: language.tag, dir: language.right_to_left ? "rtl" : "ltr" });

/** @param {unknown} error */
export function messageOf(error) {
  const text = error instanceof Error ? error.message : String(error);
  return /^(\S*[./]|llama-)/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
}

let toastTimer = 0;

/** @param {string} message @param {Child} action */
export function toast(message, action = null) {
  const element = byId("toast");
  (document.querySelector("dialog[open]") ?? document.body).append(element); // all else is behind a dialog
  fill(element, h("span", {}, message), action);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), 4000 + 60 * message.length);
}

/** @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error));
  }
}

/**
 * Resolves to what is passed to `close`, or to undefined if the user backs out.
 * @template Result
 * @param {string} title @param {(close: (result?: Result) => void) => Child[]} content
 * @returns {Promise<Result | undefined>}
 */
export function showDialog(title, content) {
  return new Promise((resolve) => {
    const dialog = h("dialog", { "aria-label": title });
    /** @param {Result} [result] */
    const close = (result) => {
      document.body.append(byId("toast"));
      dialog.close();
      dialog.remove();
      resolve(result);
    };
    dialog.addEventListener("close", () => close());
    fill(
      dialog,
      h("h2", {}, title),
      ...content(close),
      button("×", () => close(), { class: "plain close", "aria-label": t("common.close") }),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}

/**
 * The focus starts on the way out, so one key too many does no harm.
 * @param {string} title @param {string} about @param {string} action @returns {Promise<boolean | undefined>}
 */
export const confirmed = (title, about, action, kind = "") =>
  showDialog(title, (close) => [
    h("p", {}, about),
    h(
      "footer",
      {},
      button(t("common.cancel"), () => close(false), { autofocus: true }),
      button(action, () => close(true), { class: `primary ${kind}` }),
    ),
  ]);

/**
 * A long list that is made as it is scrolled to.
 * @template Item
 * @param {Item[]} items @param {(item: Item) => HTMLElement} make
 */
export function growingList(items, make, step = 40) {
  const element = h("div", { role: "list" });
  let shown = 0;
  const nearEnd = new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && grow(), {
    rootMargin: "800px",
  });
  const grow = () => {
    const made = items.slice(shown, (shown += step)).map(make);
    element.append(...made);
    nearEnd.disconnect();
    if (shown < items.length) {
      nearEnd.observe(made[step >> 1]);
      nearEnd.observe(made[step - 1]);
    }
  };
  grow();
  return element;
}

/** @type {Record<string, string>} */
const BRACKETS = { BracketLeft: "[", BracketRight: "]" };

/** The letter or name of a key, also on a keyboard that has no Latin letters. @param {KeyboardEvent} event */
export function keyOf(event) {
  const latin = /^Key(.)$/.exec(event.code)?.[1] ?? (/\p{sc=Cyrillic}/u.test(event.key) && BRACKETS[event.code]);
  const key = (event.key.charCodeAt(0) > 127 && latin) || event.key;
  const held = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + (event.altKey ? "Alt+" : "");
  return (
    held + (event.shiftKey && (held || key.length > 1) ? "Shift+" : "") + (key.length > 1 ? key : key.toUpperCase())
  );
}

/** @param {KeyboardEvent} event @param {Record<string, () => unknown>} actions by the names that `keyOf` gives */
export function onKeys(event, actions) {
  // On Windows, AltGr also counts as Ctrl+Alt.
  const isTyping = event.isComposing || (event.ctrlKey && event.getModifierState("AltGraph"));
  const action = event.defaultPrevented || isTyping ? undefined : actions[keyOf(event)];
  if (action) {
    event.preventDefault();
    attempt(action);
  }
}
