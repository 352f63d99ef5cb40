// Shows the drafts of an audition, and names their models once the reader has chosen.

/**
 * @typedef {{tag: string, name: string, direction: string}} Language
 * @typedef {{model: string, paragraphs: string[]}} Draft
 * @typedef {{chapter: number, source: string[], drafts: Draft[]}} Passage
 * @typedef {{book: string, from: Language, to: Language, models: string[], passages: Passage[]}} Audition
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Audition} */
const audition = JSON.parse(byId("data").textContent ?? "");
const isContest = audition.models.length > 1;

/** @type {Map<Passage, string>} the model whose draft was chosen */
const choices = new Map();

/** @type {Map<HTMLElement, string>} the model that each draft's heading is to name */
const headings = new Map();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function element(tag, properties, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, properties);
  node.append(...children);
  return node;
}

/**
 * @param {string} text
 * @param {Language} language
 */
function paragraph(text, language) {
  return text
    ? element("p", { lang: language.tag, dir: language.direction }, text)
    : element("p", { className: "missing" }, "No usable translation");
}

/**
 * @param {Passage} passage
 * @param {Draft} draft
 * @param {number} place
 */
function draftColumn(passage, draft, place) {
  const title = `Draft ${place < 26 ? String.fromCharCode(65 + place) : place + 1}`;
  const heading = element("h3", {}, isContest ? title : draft.model);
  const paragraphs = draft.paragraphs.map((text) => paragraph(text, audition.to));
  const column = element("div", { className: "text draft" }, heading, ...paragraphs);
  if (isContest) {
    const radio = element("input", { type: "radio", name: `passage-${audition.passages.indexOf(passage)}` });
    radio.addEventListener("change", () => {
      choices.set(passage, draft.model);
      showProgress();
    });
    column.append(element("label", {}, radio, `${title} is best`));
    headings.set(heading, draft.model);
  }
  return column;
}

/**
 * @param {Passage} passage
 * @param {number} index
 */
function passageSection(passage, index) {
  const paragraphs = passage.source.map((text) => paragraph(text, audition.from));
  const source = element("div", { className: "text source" }, element("h3", {}, audition.from.name), ...paragraphs);
  const drafts = passage.drafts.map((draft, place) => draftColumn(passage, draft, place));
  const texts = element("div", { className: "texts" }, source, ...drafts);
  texts.style.setProperty("--rows", String(paragraphs.length + 2));
  return element("section", {}, element("h2", {}, `Passage ${index + 1}, from chapter ${passage.chapter}`), texts);
}

function showProgress() {
  byId("tally").textContent = `You have chosen in ${choices.size} of ${audition.passages.length}.`;
  byId("reveal").toggleAttribute("disabled", choices.size === 0);
}

/** A choice made after this would not be blind, so none can be. */
function reveal() {
  for (const [heading, model] of headings) {
    heading.append(`: ${model}`);
  }
  for (const radio of document.querySelectorAll("input")) {
    radio.disabled = true;
  }
  const counts = audition.models
    .map((model) => ({ model, count: [...choices.values()].filter((chosen) => chosen === model).length }))
    .sort((first, second) => second.count - first.count)
    .map(({ model, count }) => `${model} in ${count}`);
  byId("tally").textContent = `You chose ${counts.join(", ")}.`;
  byId("reveal").hidden = true;
}

document.title = `Audition: ${audition.book}`;
byId("title").textContent = `${audition.book} in ${audition.to.name}`;
byId("passages").append(...audition.passages.map(passageSection));
byId("guide").hidden = byId("footer").hidden = !isContest;
byId("reveal").addEventListener("click", reveal);
showProgress();
