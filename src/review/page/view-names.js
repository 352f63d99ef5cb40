// The glossary: each name with its entry, its card, and every place where it is rendered.

import { get } from "./api.js";
import { cardSection } from "./cards.js";
import { attempt, button, fileButton, fill, growingList, h, inLanguage, showViewAgain } from "./dom.js";
import { inContext } from "./excerpts.js";
import { sendGlossary, showNamesImport } from "./options.js";
import { entryForm } from "./renaming.js";
import { hasNamesReady } from "./run-panel.js";
import { resume, whilePaused } from "./running.js";
import { damagedSavePage, isDamagedSave, massChangeCard } from "./saves.js";
import { plainOf } from "./tagged.js";
import { figure, t } from "./wording.js";

/** @typedef {import('./book.js').Book} Book */
/** @typedef {{entry: import('./renaming.js').Entry, person: string, mentions: number, is_character: boolean,
 *   is_given: boolean}} Name */
/** @typedef {{unit: number, source: string, right: string[], wrong: string[]}} Use */
/** @typedef {{names: Name[], facts: import('./cards.js').Fact[],
 *   mass_changes: import('./saves.js').MassChange[]}} Listing */

const NEW_NAME = "+";

/** @param {Book} book @param {Use} use @param {string} rendering empty where the translation has none */
function useRow(book, use, rendering) {
  const unit = book.unit(use.unit);
  const around = (/** @type {string} */ text, /** @type {string} */ word) =>
    inContext(text, Math.max(text.indexOf(word), 0), word.length, word && h("mark", {}, word));
  return h(
    "a",
    {
      class: "use",
      role: "listitem",
      href: book.link("text", unit.chapter, unit.id),
      title: book.chapterName(unit.chapter),
    },
    h("span", { class: "prose quiet", ...inLanguage(book.info.from) }, ...around(plainOf(unit.source), use.source)),
    h("span", { class: "prose", ...inLanguage(book.info.to) }, ...around(plainOf(book.textOf(unit)), rendering)),
  );
}

/** @param {Book} book @param {string} name */
async function renderingsOf(book, name) {
  /** @type {[{uses: Use[]}, unknown]} */
  const [{ uses }] = await Promise.all([get(`${book.route}/renderings`, { name }), book.refresh()]);
  /** @type {Map<string, {isWrong: boolean, uses: Use[]}>} */
  const groups = new Map();
  for (const use of uses.filter(({ unit }) => book.unit(unit).text !== null)) {
    const renderings = new Set([...use.wrong, ...use.right]);
    for (const rendering of renderings.size > 0 ? renderings : [""]) {
      const group = groups.get(rendering) ?? { isWrong: use.wrong.includes(rendering), uses: [] };
      groups.set(rendering, group);
      group.uses.push(use);
    }
  }
  const sorted = [...groups].sort(
    ([, first], [, second]) => Number(second.isWrong) - Number(first.isWrong) || second.uses.length - first.uses.length,
  );
  const chips = h("div", { class: "chips", role: "group", "aria-label": t("names.renderings") });
  const list = h("div", { class: "uses" });
  const show = (/** @type {string} */ chosen) => {
    [...chips.children].forEach((chip, index) =>
      chip.setAttribute("aria-pressed", String(sorted[index][0] === chosen)),
    );
    fill(
      list,
      growingList(groups.get(chosen)?.uses ?? [], (use) => useRow(book, use, chosen)),
    );
  };
  fill(
    chips,
    ...sorted.map(([rendering, group]) =>
      button(
        `\u2068${rendering || t("names.without")}\u2069 ${figure(group.uses.length)}` +
          (group.isWrong ? `, ${t("names.wrong")}` : ""),
        () => show(rendering),
        { class: group.isWrong && t("names.wrong"), title: group.isWrong && t("names.differs") },
      ),
    ),
  );
  show(sorted[0]?.[0]);
  return [h("p", { class: "quiet" }, t("names.namedIn", { count: uses.length })), chips, list];
}

/** @type {import('./main.js').View} */
export async function namesView(desk, [asked]) {
  try {
    const [listing] = await Promise.all([get(`${desk.book.route}/names`), desk.book.whole()]);
    return viewOfNames(desk, asked, listing);
  } catch (error) {
    if (isDamagedSave(error)) {
      return { element: damagedSavePage(desk.book, error) };
    }
    throw error;
  }
}

/** @param {import('./desk.js').Desk} desk @param {string} asked @param {Listing} listing */
function viewOfNames(desk, asked, { names, facts, mass_changes: massChanges }) {
  const { book } = desk;
  names.sort((first, second) => second.mentions - first.mentions);
  // A summary can tell of people whom the glossary lacks.
  const unlisted = [...new Set(facts.map(({ character }) => character))].filter(
    (who) => who && !names.some(({ entry }) => entry.source === who),
  );
  const detail = h("article", { class: "name" });
  const list = h("div", { class: "list" });

  /** @param {string} source */
  const reload = (source) => {
    history.replaceState(null, "", book.link("names", source));
    showViewAgain();
  };
  /** @param {string} source */
  const show = (source) => {
    const name = names.find(({ entry }) => entry.source === source);
    const who = name?.person ?? source;
    const own = facts.filter(({ character }) => character === who);
    const others = names.filter((each) => each !== name && each.person === who).map(({ entry }) => entry.source);
    const renderings = h("div", {}, h("p", { class: "quiet" }, t("names.reading")));
    history.replaceState(null, "", book.link("names", source));
    list.querySelectorAll("button").forEach((each) => each.setAttribute("aria-pressed", String(each.value === source)));
    fill(
      detail,
      h("h2", { dir: "auto" }, source === NEW_NAME ? t("names.new") : source),
      others.length > 0 &&
        h(
          "div",
          { class: "chips", role: "group", "aria-label": t("names.otherEntries") },
          ...others.map((other) => button(other, () => show(other), { title: t("names.samePerson") })),
        ),
      entryForm(desk, name?.entry ?? null, source === NEW_NAME ? "" : source, Boolean(name?.is_given), reload),
      (name?.is_character || own.length > 0) && cardSection(book, who, own, () => reload(source)),
      name && h("section", {}, h("h3", {}, t("names.inTranslation")), renderings),
    );
    if (name) {
      attempt(async () => fill(renderings, ...(await renderingsOf(book, source))));
    }
  };

  const items = [
    ...names.map(({ entry, mentions }) => ({ source: entry.source, target: entry.target, mentions })),
    ...unlisted.map((source) => ({ source, target: "", mentions: 0 })),
  ];
  const filter = h("input", {
    type: "search",
    dir: "auto",
    placeholder: t("names.filter"),
    "aria-label": t("names.filterLabel"),
    input: () =>
      list.querySelectorAll("button").forEach((each) => {
        each.hidden = !each.textContent?.toLowerCase().includes(filter.value.toLowerCase());
      }),
  });
  fill(
    list,
    ...items.map(({ source, target, mentions }) =>
      h(
        "button",
        { value: source, click: () => show(source) },
        h("bdi", {}, source),
        h("span", { class: "quiet" }, mentions > 0 && figure(mentions)),
        h("bdi", { class: "quiet" }, target || "—"),
      ),
    ),
  );
  show(items.some(({ source }) => source === asked) ? asked : (items[0]?.source ?? NEW_NAME));

  /** @param {File} file */
  const importNames = async (file) => {
    await book.saveOrThrow();
    await showNamesImport(await whilePaused(book, () => sendGlossary(book.route, file)));
    showViewAgain();
  };
  const goOn = async () => {
    await resume(book, "all");
    location.hash = book.link("overview");
  };

  return {
    element: h(
      "div",
      { class: "page wide names" },
      h("h1", { class: "unseen" }, t("view.names")),
      ...massChanges.map((change) => massChangeCard(book, change)),
      hasNamesReady(book) &&
        h(
          "footer",
          { class: "card next-step" },
          h("span", { class: "quiet" }, t("names.thenGoOn")),
          button(t("run.translateBook"), goOn, { class: "primary" }),
        ),
      h(
        "nav",
        { "aria-label": t("view.names") },
        h(
          "header",
          {},
          filter,
          button(t("names.add"), () => show(NEW_NAME)),
        ),
        list,
        fileButton(t("names.addFile"), importNames),
      ),
      detail,
    ),
  };
}
