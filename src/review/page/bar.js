// The bar at the top of every view.

import { post } from "./api.js";
import { button, byId, confirmed, fill, h, select } from "./dom.js";
import { showDownload } from "./download.js";
import { showKeys } from "./keys.js";
import { LANGUAGES, figure, pageLanguage, t } from "./wording.js";

export const VIEW_NAMES = /** @type {const} */ ([
  "overview",
  "text",
  "queue",
  "names",
  "search",
  "concordance",
  "learned",
  "read",
]);

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? (systemIsDark.matches ? "dark" : "light");
}
systemIsDark.addEventListener("change", applyTheme);
applyTheme();

function switchTheme() {
  localStorage.setItem("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  applyTheme();
}

/** Words are looked up as the page loads, so it is loaded again. @param {import('./book.js').Book | undefined} book */
function languageSwitch(book) {
  const change = async () => {
    await book?.saveOrThrow();
    localStorage.setItem("language", list.value);
    location.reload();
  };
  const names = Object.entries(LANGUAGES).map(([code, { name }]) => [code, name]);
  /** @type {HTMLSelectElement} */
  const list = select(names, pageLanguage, { "aria-label": t("bar.language"), title: t("bar.language"), change });
  return list;
}

/** @param {import('./book.js').Book | undefined} book */
async function quit(book) {
  const about = t("bar.quitAbout");
  if (await confirmed(t("bar.quitAsk"), about, t("bar.quit"))) {
    await book?.save();
    await post("quit");
    dispatchEvent(new Event("quit"));
  }
}

/** @param {import('./api.js').State} state */
function runInBrief({ question, progress }) {
  if (question || progress?.download) {
    return question ? t("run.asking") : t("run.downloading");
  }
  return t("run.translating") + (progress ? ` ${Math.floor(100 * progress.share_done)}%` : "");
}

/** @param {import('./book.js').Book} book @param {string} view @param {AbortSignal} signal */
function bookParts(book, view, signal) {
  const flagged = h("span", { class: "count" });
  const saving = h("span", { class: "saving quiet" });
  const alarm = h("span", { class: "failure", role: "alert" });
  const update = () => {
    const run = book.state.running && runInBrief(book.state);
    fill(flagged, book.flaggedCount > 0 && figure(book.flaggedCount));
    fill(saving, [run, !book.trouble && (book.isSaved ? t("bar.saved") : t("bar.saving"))].filter(Boolean).join(" · "));
    const trouble = book.trouble && `${book.isSaved ? "" : `${t("bar.notSaved")} `}${book.trouble}`;
    if (alarm.textContent !== trouble) {
      fill(alarm, trouble);
    }
  };
  ["change", "state", "saving"].forEach((event) => book.on(event, signal, update));
  update();
  return [
    h(
      "nav",
      { "aria-label": t("bar.views") },
      ...VIEW_NAMES.map((name) =>
        h(
          "a",
          { href: book.link(name), "aria-current": name === view && "page" },
          t(`view.${name}`),
          name === "queue" && flagged,
        ),
      ),
    ),
    h("span", { class: "status" }, alarm, saving),
    button(t("download.title"), () => showDownload(book), { class: "plain" }),
    button(t("keys.title"), showKeys, { class: "plain roomy" }),
  ];
}

/** @param {import('./book.js').Book | undefined} book @param {string} view @param {AbortSignal} signal */
export function showBar(book, view, signal) {
  fill(
    byId("bar"),
    h(
      "a",
      { class: "home", href: "#/" },
      h("img", { src: "icon.svg", alt: book ? "Tomeglot:" : "" }),
      h("bdi", {}, book?.info.title ?? "Tomeglot"),
    ),
    ...(book ? bookParts(book, view, signal) : [h("span", { class: "status" })]),
    languageSwitch(book),
    button("", switchTheme, {
      class: "plain theme",
      "aria-label": t("bar.switchTheme"),
      title: t("bar.theme"),
    }),
    button(t("bar.quit"), () => quit(book), { class: "plain" }),
  );
}
