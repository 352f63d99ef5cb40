// The page's own words, in the user's language, and numbers and times in that language.
//
// To add a language, translate the two words-en files and name the result in LANGUAGES.

import englishForBook from "./words-en-book.js";
import englishForText from "./words-en-text.js";
import russianForBook from "./words-ru-book.js";
import russianForText from "./words-ru-text.js";

/** @typedef {keyof typeof englishForBook | keyof typeof englishForText} Key */
/**
 * A phrase with a `{count}` may have a form for each plural category.
 * @typedef {string | Record<string, string>} Phrase
 */

/** @type {Record<string, {name: string, words: Record<string, Phrase>}>} */
export const LANGUAGES = {
  en: { name: "English", words: { ...englishForBook, ...englishForText } },
  ru: { name: "Русский", words: { ...russianForBook, ...russianForText } },
};

export const pageLanguage =
  [localStorage.getItem("language") ?? "", ...navigator.languages]
    .map((tag) => tag.split("-")[0])
    .find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";

const { words } = LANGUAGES[pageLanguage];
const plurals = new Intl.PluralRules(pageLanguage);
const numbers = new Intl.NumberFormat(pageLanguage, { maximumFractionDigits: 1 });
const languageNames = new Intl.DisplayNames(pageLanguage, { type: "language", languageDisplay: "standard" });

/** @param {number} number */
export const figure = (number) => numbers.format(Math.round(number));

/** @param {Key} key @param {Record<string, string | number>} values for its placeholders */
export function t(key, values = {}) {
  const phrase = words[key];
  const form = typeof phrase === "string" ? phrase : phrase[plurals.select(Number(values.count))];
  return form.replace(/\{(\w+)\}/g, (_, name) =>
    name === "count" ? figure(Number(values.count)) : String(values[name]),
  );
}

/**
 * The words for a name that the server gives, such as that of a stage. It may know more of them than the page.
 * @param {'finding' | 'stage' | 'doing' | 'gender' | 'category'} group @param {string} name
 */
export const labelOf = (group, name, otherwise = name) => String(words[`${group}.${name}`] ?? otherwise);

/** @param {string} tag */
export function languageName(tag, otherwise = tag) {
  try {
    const name = languageNames.of(tag);
    return name && name !== tag ? name : otherwise;
  } catch {
    return otherwise; // a project may have a tag that the browser does not take
  }
}

/** @param {import('./api.js').BookEntry} book */
export const languagesOf = ({ from, to }) =>
  t("book.languages", { from: languageName(from.tag, from.name), to: languageName(to.tag, to.name) });

/** @param {number} bytes */
export function sizeText(bytes) {
  if (bytes < 2 ** 20) {
    return t("size.kib", { size: figure(bytes / 2 ** 10) });
  }
  return bytes < 2 ** 30
    ? t("size.mib", { size: figure(bytes / 2 ** 20) })
    : t("size.gib", { size: numbers.format(bytes / 2 ** 30) });
}

/** @param {number} seconds */
export function durationText(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) {
    return t("time.seconds", { seconds: Math.round(seconds) });
  }
  return minutes < 90
    ? t("time.minutes", { minutes })
    : t("time.hours", { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

/** With its day, unless that is today. @param {Date} date */
export function timeText(date) {
  const clock = navigator.language.startsWith(pageLanguage) ? navigator.language : pageLanguage;
  const time = date.toLocaleTimeString(clock, { hour: "numeric", minute: "2-digit" });
  const day = date.toLocaleDateString(pageLanguage, { weekday: "short", day: "numeric", month: "short" });
  return date.toDateString() === new Date().toDateString() ? time : `${day}, ${time}`;
}
