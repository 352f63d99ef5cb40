#include "review/paragraph_asker.hpp"

#include <algorithm>

#include "book/own_marks.hpp"
#include "book/reserved.hpp"
#include "editing/editing.hpp"
#include "pipeline/prompting/requests.hpp"
#include "pipeline/replies/prose.hpp"
#include "pipeline/stages/variants.hpp"
#include "project/brief_file.hpp"
#include "project/project_glossary.hpp"
#include "project/series.hpp"
#include "review/http_server.hpp"
#include "serving/rig_setup.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr Route k_drafting{Stage::draft, Role::translator};
constexpr size_t k_longest_instruction = 2000;

std::string notes_for(const EditableUnit& unit, std::string_view instruction) {
  std::vector<std::string> notes;
  for (const Finding& finding : unit.findings) {
    if (finding.kind != FindingKind::proposal && finding.kind != FindingKind::untranslated &&
        finding.row().finder != Finder::stage) {
      notes.push_back(finding.message);
    }
  }
  return defuse_tokens(
      keep_start(is_blank(instruction) ? join(notes, "; ") : tidy_line(instruction), k_longest_instruction));
}

/// Puts the unit in its chunk as one segment, and returns the job for it. A unit that no run has planned gets a chunk.
Job job_for_unit(std::vector<Chunk>& chunks, const EditableUnit& unit, const Task* task, const std::string& notes) {
  const auto is_ours = [&](const Segment& segment) { return segment.unit == unit.id; };
  auto chunk =
      std::ranges::find_if(chunks, [&](const Chunk& each) { return std::ranges::any_of(each.segments, is_ours); });
  if (chunk == chunks.end()) {
    chunk = chunks.insert(std::ranges::upper_bound(chunks, unit.chapter, {}, &Chunk::chapter),
                          {.chapter = unit.chapter, .segments = {{.unit = unit.id}}});
  }
  const auto segment = std::ranges::find_if(chunk->segments, is_ours);
  *segment = {.unit = unit.id,
              .source = unit.source,
              .text = without_own_marks(unit.translation.value_or("")),
              .step = Step::done};
  segment->findings = {{FindingKind::note, notes}};
  return {.task = task,
          .route = {task == &k_draft_task ? Stage::draft : Stage::correct, Role::translator},
          .chunk = static_cast<size_t>(chunk - chunks.begin()),
          .segments = {static_cast<size_t>(segment - chunk->segments.begin())},
          .tries = 1};  // which samples more freely than the run did
}

EditableUnit unit_to_ask_about(Project& project, const Settings& settings, UnitId id) {
  const std::vector<EditableUnit> units = id > 0 ? Editor(project).units({.unit = id}) : std::vector<EditableUnit>{};
  if (units.empty() || !units[0].skipped.empty()) {
    throw WebError(WebError::k_not_found, "there is no such paragraph to translate");
  }
  if (project.is_run_by_another() && !names_a_server(settings)) {
    throw WebError(WebError::k_conflict, "the translation is using the GPU. Pause it, and ask again");
  }
  return units[0];
}

}  // namespace

const std::vector<Server>& ParagraphAsker::connect(const Settings& settings) {
  const auto drafter = std::ranges::find(settings.assignments, k_drafting, &Assignment::route);
  if (drafter == settings.assignments.end()) {
    throw InputError("the settings switch the draft off, so there is no translator to ask");
  }
  if (!m_servers || drafter->endpoint != m_settings.assignments.front().endpoint ||
      settings.rig.profile != m_settings.rig.profile) {
    m_servers.reset();
    m_settings = settings;
    m_settings.assignments = {*drafter};
    m_servers.emplace(m_settings, static_cast<Observer&>(*this));
  }
  return m_servers->get();
}

void ParagraphAsker::ask(Project& project, const Settings& settings, UnitId unit_id, std::string_view instruction) {
  Editor desk(project);
  const EditableUnit unit = unit_to_ask_about(project, settings, unit_id);
  const std::lock_guard lock(m_mutex);
  const std::vector<Server>& servers = connect(settings);
  const ModelBinding& binding = servers.front().bindings.at(k_drafting);

  const std::string notes = notes_for(unit, instruction);
  const Task* task = unit.translation && !notes.empty() ? &k_correction_task : &k_draft_task;
  PipelineOptions options = settings.pipeline;
  options.length_ratio = project.length_ratio();
  options.brief = read_brief(project);
  options.style += task == &k_draft_task && !notes.empty() ? " " + notes : "";
  std::vector<Chunk> chunks = project.store().chunks();
  const Job job = job_for_unit(chunks, unit, task, notes);
  chunks[job.chunk].round += ++m_round;

  const LanguagePair languages = project.require_languages();
  const Glossary glossary = ProjectGlossary(project).load();
  const Prompts prompts(settings.prompts);
  const BookSetup setup{options, languages, glossary, prompts,
                        measure_budget(servers, options, languages, plain_text(unit.source),
                                       longest_instructions(prompts, options, languages.target))};
  const Backstory backstory = backstory_of(project);
  WorkState work(std::move(chunks), project.store().book_summaries(), options);
  StoryMemory memory(backstory, work, glossary, languages.source);
  const StageContext context(setup, work, memory, job, binding.model->name());

  const ChatResult result = binding.model->chat(compose_request(context, binding.options), m_ending);
  m_last_used = Clock::now();
  const Rendering answer = read_prose(context, result.answer).front();
  if (!answer.defect.empty()) {
    throw Error("the model gave no translation: {}", answer.defect);
  }
  const std::string warning = answer.flaw && blames_a_model(*answer.flaw) ? " (" + answer.flaw->message + ")" : "";
  const std::string& model = result.model.empty() ? context.model() : result.model;
  desk.propose({unit.id, std::string(k_stages[job.route.stage]), model, answer.text,
                (notes.empty() ? "translated afresh" : "asked: " + notes) + warning});
}

std::vector<std::string> ParagraphAsker::variants(Project& project, const Settings& settings, UnitId unit,
                                                  std::string_view text, std::string_view phrase) {
  constexpr size_t k_longest_phrase = 400;
  constexpr size_t k_longest_paragraph = 4000;
  const std::string words = tidy_line(phrase);
  if (words.empty() || count_characters(words) > k_longest_phrase) {
    throw InputError("select a phrase of up to {} characters", k_longest_phrase);
  }
  const std::string source = plain_text(unit_to_ask_about(project, settings, unit).source);
  const std::lock_guard lock(m_mutex);
  const ModelBinding& binding = connect(settings).front().bindings.at(k_drafting);
  PipelineOptions options = settings.pipeline;
  options.brief = read_brief(project);
  const LanguagePair languages = project.require_languages();
  const Glossary none({}, languages.source);
  const Prompts prompts(settings.prompts);
  ChatRequest request = make_request({options, languages, none, prompts, {}}, k_drafting.stage,
                                     ask_for_variants(keep_start(source, k_longest_paragraph),
                                                      keep_start(tidy_line(text), k_longest_paragraph), words),
                                     binding.options, 2, ++m_round);  // as after two failures, which samples freely
  request.stage = "variants";
  const ChatResult result = binding.model->chat(request, m_ending);
  m_last_used = Clock::now();
  if (!result.answer) {
    throw Error("the model gave no variants: {}", result.answer.error().message);
  }
  return read_variants(*result.answer, words);
}

void ParagraphAsker::rest_after(Seconds unused) {
  if (const std::unique_lock lock(m_mutex, std::try_to_lock); lock && Clock::now() - m_last_used >= unused) {
    m_servers.reset();
  }
}

}  // namespace tomeglot
