// The program's questions and errors are written for a terminal. Here they are put in the terms of the page.
// They stay in English, and name each button as it is labelled. The overview's messages keep the original words.

import { button, h, messageOf, toast } from "./dom.js";
import { t } from "./wording.js";

const CPU_REMEDY = /\. To do without the GPU, which is many times slower, add --profile cpu$/;
const FIRST_OF_STEPS = "These commands build a llama-server";

/** Whatever none of these finds is shown as it is. @type {[RegExp, string][]} */
const REWORDINGS = [
  [CPU_REMEDY, ""],
  [/^llama-server is not installed/, "llama-server, the program that runs the models, is not installed"],
  [/^https?:\S*\/(\S+\.(?:gz|gguf)): /, "$1: "],
  [/ Its SHA-256 is \w+, and should be \w+\./, ""],
  [/^Using the profile [^:]+: /, ""],
  [
    /the API key is (missing|wrong) \(.*\)$/,
    `$&. Press the model’s button, and type the key under “${t("engine.other")}”`,
  ],
  [/Run the same command again/, t("run.tryAgain")],
  [/Name it with --from/, `Choose it under “${t("shelf.from")}”`],
  [
    /If it is not, name its language with --from/,
    `Choose another language under “${t("shelf.into")}”, or its own under “${t("shelf.from")}”`,
  ],
  [/; a plain-text book can also be read with --encoding NAME/, ""],
  [/, name yours with --llama-server FILE/, ""],
  [/as shown above/, "with the commands below"],
  [/name a running server with --translator URL/, "choose a running server as the model"],
  [/name one with --translator-model or --proofreader-model/, "choose one of them as the model"],
  [/the same command will go on/i, `“${t("run.tryAgain")}” will go on`],
];

/** @param {string} text */
const sentenceOf = (text) => messageOf(text).replace(/[^.:]$/, "$&.");

/** @param {string} error */
export const reworded = (error) => sentenceOf(REWORDINGS.reduce((text, [old, now]) => text.replace(old, now), error));

/** @param {string} error */
export const isMendedByCpu = (error) => CPU_REMEDY.test(error);

/** The commands that an error points to, if any. @param {string} error @param {string[]} log */
export function buildSteps(error, log) {
  const start = log.findIndex((line) => line.startsWith(FIRST_OF_STEPS));
  const end = log.findIndex((line, index) => index > start && line.startsWith("tomeglot: "));
  if (!error || start < 0 || end < start) {
    return [];
  }
  const steps = log.slice(start + 1, end).join("\n");
  const copy = () => navigator.clipboard.writeText(steps).then(() => toast(t("setup.copied")));
  return [
    h("pre", { class: "steps", tabindex: 0 }, steps),
    navigator.clipboard && button(t("setup.copy"), copy, { class: "small" }),
  ];
}

/** @param {string} line */
function questionLine(line) {
  const offer = /^(If .*?, also )?(.*)[\\/](.*) \(([^()]*)\), from (\S+)$/.exec(line);
  if (!offer) {
    return h("li", {}, reworded(line));
  }
  const [, condition, folder, file, size, url] = offer;
  return h(
    "li",
    { class: "file" },
    condition,
    h("b", {}, file),
    ` (${size})`,
    h("div", { class: "quiet" }, t("setup.from", { url })),
    h("div", { class: "quiet" }, t("setup.to", { folder })),
  );
}

/** Without what the run says of the book itself. @param {import('./api.js').Question | null} question */
export const questionLines = (question) =>
  (question?.details ?? []).filter((line) => !/^(Resuming|It is volume) /.test(line)).map(questionLine);
