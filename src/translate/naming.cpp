#include "translate/naming.hpp"

#include <algorithm>
#include <climits>

#include "book/tags.hpp"
#include "platform/system.hpp"
#include "project/own_files.hpp"
#include "project/report.hpp"
#include "project/series.hpp"
#include "serving/server_pool.hpp"
#include "story/missing_names.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Without tags. Those with a name that has `failed` count too, so that it is asked for again.
std::vector<std::string> paragraphs_to_draft(const Store& store, const ChapterSelection& chapters,
                                             const std::vector<std::string>& failed = {}) {
  std::set<UnitId> redone;
  for (const Chunk& chunk : store.chunks()) {
    for (const Segment& segment : chunk.segments) {
      if (segment.step == Step::draft) {
        redone.insert(segment.unit);
      }
    }
  }
  std::vector<std::string> paragraphs;
  for (const StoredUnit& unit : store.units()) {
    const auto is_named = [&](const std::string& name) { return contains(unit.source, name); };
    if (unit.skipped.empty() && chapters.contains(unit.chapter) &&
        (!unit.translation || redone.contains(unit.id) || std::ranges::any_of(failed, is_named))) {
      paragraphs.push_back(plain_text(unit.source));
    }
  }
  return paragraphs;
}

std::map<std::string, const Candidate*> by_their_sources(const std::vector<Candidate>& candidates) {
  std::map<std::string, const Candidate*> index;
  for (const Candidate& candidate : candidates) {
    index.emplace(candidate.entry.source, &candidate);
  }
  return index;
}

/// Drops the candidates that the paragraphs do not name. One that has no context gets its first mention.
void keep_those_named(std::vector<Candidate>& candidates, const std::vector<std::string>& paragraphs,
                      const Language& language) {
  constexpr size_t k_characters_around = 60;
  const Glossary sought(transformed(candidates, &Candidate::entry), language);
  std::map<std::string, std::string> contexts;
  for (size_t index = 0; index < paragraphs.size() && contexts.size() < candidates.size(); ++index) {
    const std::string_view text = paragraphs[index];
    for (const auto& mention : sought.mentions_in(text)) {
      if (!contexts.contains(mention.entry->source)) {
        contexts[mention.entry->source] = keep_end(text.substr(0, mention.at + mention.size), k_characters_around) +
                                          keep_start(text.substr(mention.at + mention.size), k_characters_around);
      }
    }
  }
  std::erase_if(candidates, [&](const Candidate& candidate) { return !contexts.contains(candidate.entry.source); });
  for (Candidate& candidate : candidates) {
    if (candidate.contexts.empty()) {
      candidate.contexts = {contexts.at(candidate.entry.source)};
    }
  }
}

/// If a file is a scan of this book that a person has been through, what it lacks they have deleted.
/// The counts of mentions tell it from a scan of another volume.
std::set<std::string> weeded_out_of(const std::vector<GlossaryEntry>& rows, const std::vector<Candidate>& found) {
  constexpr double k_least_overlap = 0.9;
  double scanned = 0;
  double found_again = 0;
  int last_chapter = 0;  // the scan may have been of the first few
  std::map<std::string, const Candidate*> unlisted = by_their_sources(found);
  for (const GlossaryEntry& row : rows) {
    const Candidate* same = look_up(unlisted, row.source).value_or(nullptr);
    unlisted.erase(row.source);
    scanned += row.origin == Origin::person ? 0 : 1;
    if (row.origin != Origin::person && same != nullptr && same->entry.mentions == row.mentions) {
      found_again += 1;
      last_chapter = std::max(last_chapter, same->chapter);
    }
  }
  std::set<std::string> weeded;
  for (const auto& [source, candidate] : unlisted) {
    if (found_again >= k_least_overlap * scanned && candidate->chapter <= last_chapter) {
      weeded.insert(source);
    }
  }
  return weeded;
}

/// What the model is to be asked, and what the scan can add to the rows that are translated already.
struct NamingPlan {
  std::vector<Candidate> questions;
  std::vector<GlossaryEntry> additions;
};

NamingPlan plan_naming(std::vector<Candidate> found, const std::vector<GlossaryEntry>& known,
                       const std::set<std::string>& deleted) {
  NamingPlan plan;
  const auto candidates = by_their_sources(found);
  std::map<std::string, const GlossaryEntry*> owners;
  for (const GlossaryEntry& row : known) {
    owners[row.source] = &row;
    for (const Alias& alias : row.aliases) {
      owners.emplace(alias.source, &row);
    }
    if (row.target.empty()) {
      const Candidate* same = look_up(candidates, row.source).value_or(nullptr);
      Candidate& question = plan.questions.emplace_back(same == nullptr ? Candidate{} : *same);
      question.entry = row;
      question.may_be_oblique = false;  // the row keeps its source
    }
  }
  for (Candidate& candidate : found) {
    // A person's "Holmes" is not to be extended, so "Sherlock Holmes" needs a row of its own.
    std::erase_if(candidate.entry.aliases, [&](const Alias& alias) {
      return owners.contains(alias.source) && owners.at(alias.source)->origin == Origin::person;
    });
    if (const auto owner = owners.find(candidate.entry.source); owner == owners.end()) {
      if (!deleted.contains(candidate.entry.source)) {
        plan.questions.push_back(std::move(candidate));
      }
    } else if (owner->second->origin != Origin::person) {
      candidate.entry.same_as.clear();  // the model has had its say on that
      plan.additions.push_back(std::move(candidate.entry));
    }
  }
  return plan;
}

/// The model's verdicts on some names.
struct Naming {
  std::vector<Candidate> asked;
  std::map<std::string, NameVerdict> verdicts;

  const NameVerdict& on(const Candidate& candidate) const { return verdicts.at(candidate.entry.source); }
};

/// An alias that the model takes for someone else is then asked about as a name of its own.
Naming consult_model(const Pipeline& pipeline, Store& store, std::vector<Candidate> questions,
                     const std::vector<std::string>& paragraphs, std::vector<GlossaryEntry> known) {
  const Language& language = pipeline.languages.source;
  keep_those_named(questions, paragraphs, language);
  Naming naming{questions, pipeline.judge_names(store, questions, Glossary(known, language))};
  std::vector<Candidate> strangers;
  for (const Candidate& candidate : naming.asked) {
    if (const NameVerdict& verdict = naming.on(candidate); verdict.outcome == NameOutcome::kept) {
      known.push_back(verdict.entry);
      for (const Alias& alias : candidate.entry.aliases) {
        if (std::ranges::count(verdict.entry.aliases, alias.source, &Alias::source) == 0) {
          strangers.push_back(
              {.entry = {.source = alias.source, .category = std::string(k_character), .origin = Origin::scan},
               .other_people = {verdict.entry.source}});
        }
      }
    }
  }
  keep_those_named(strangers, paragraphs, language);
  if (!strangers.empty()) {
    for (auto& [name, verdict] : pipeline.judge_names(store, strangers, Glossary(known, language))) {
      naming.verdicts[name] = std::move(verdict);
    }
    std::ranges::move(strangers, std::back_inserter(naming.asked));
  }
  return naming;
}

/// A name on which the model failed goes in without a target: its gender is of use, and a person can fill it in.
void enter_verdicts(GlossaryState& state, const Naming& naming) {
  std::set<std::string> junk;
  std::vector<GlossaryEntry> proposals;
  for (const Candidate& candidate : naming.asked) {
    const NameVerdict& verdict = naming.on(candidate);
    if (verdict.outcome == NameOutcome::junk) {
      junk.insert(candidate.entry.source);
    } else if (verdict.outcome == NameOutcome::kept) {
      proposals.push_back(verdict.entry);
    } else if (verdict.outcome == NameOutcome::failed && candidate.entry.origin != Origin::person) {
      proposals.push_back(candidate.entry);
    }
  }
  // The scan linked them as one gender, so the model has corrected one end of the link.
  for (GlossaryEntry& entry : proposals) {
    const auto other = std::ranges::find(proposals, entry.same_as, &GlossaryEntry::source);
    if (junk.contains(entry.same_as) || (other != proposals.end() && are_opposite(entry.gender, other->gender))) {
      entry.same_as.clear();
    }
  }
  withdraw(state, junk);
  propose(state, proposals);
}

void write_names(Project& project, const std::vector<GlossaryEntry>& additions, const Naming& naming,
                 Observer& observer) {
  take_in_saves(project, observer);  // the model may have taken minutes
  ProjectGlossary(project).update(VersionCause::run, [&](GlossaryState& state) {
    propose(state, additions);
    enter_verdicts(state, naming);
  });
  Store& store = project.store();
  store.transaction([&] {
    for (const Candidate& candidate : naming.asked) {
      if (naming.on(candidate).outcome == NameOutcome::kept) {
        store.save_verdict(candidate.entry.source, {NameOutcome::entered});
      }
    }
  });
}

/// Those of the summaries that are not among the `known`, and that the user has not deleted.
std::vector<Candidate> missing_from(std::vector<GlossaryEntry> known, const std::set<std::string>& deleted,
                                    std::span<const Chunk> chunks, const Language& language) {
  for (const std::string& spelling : deleted) {
    known.push_back({.source = spelling});
  }
  return find_missing_names(chunks, Glossary(std::move(known), language), language);
}

/// Without capitals the scan misses people, and with cases it may never see a name as the dictionary has it. A draft
/// would then need so much mending that it pays to wait for the summaries.
bool needs_summaries_first(const Language& language) {
  return !can_scan(language) || !language.spaces_between_sentences || Inflector(language).has_cases();
}

void add_from_summaries(std::vector<Candidate>& candidates, Project& project, const Pipeline& pipeline) {
  const Language& language = pipeline.languages.source;
  const ProjectGlossary glossary(project);
  std::vector<GlossaryEntry> known = glossary.entries();
  pipeline.read_ahead(project.store(), Glossary(known, language));
  const std::vector<Chunk> chunks = project.store().chunks();
  correct_by_summaries(candidates, chunks, language);
  std::ranges::transform(candidates, std::back_inserter(known), &Candidate::entry);
  std::ranges::move(missing_from(std::move(known), glossary.read().deleted, chunks, language),
                    std::back_inserter(candidates));
}

/// It is stored, so that a run that is killed after its last draft still gets to the names.
void note_names_due(Store& store, const ChapterSelection& chapters) {
  int first = parse_number<int>(store.property(Property::names_due_from)).value_or(INT_MAX);
  const std::set<UnitId> unfinished = store.unfinished_units();
  for (const StoredUnit& unit : store.units()) {
    if (unit.skipped.empty() && chapters.contains(unit.chapter) &&
        (!unit.translation || unfinished.contains(unit.id))) {
      first = std::min(first, unit.chapter);
    }
  }
  store.set_property(Property::names_due_from, first == INT_MAX ? "" : std::to_string(first));
}

/// If the model takes the word that the drafts already have, fewer of them need mending.
void add_first_rendering(Candidate& candidate, const std::vector<StoredUnit>& units, const Language& target) {
  const auto unit = std::ranges::find_if(
      units, [&](const StoredUnit& each) { return each.translation && contains(each.source, candidate.entry.source); });
  if (unit != units.end()) {
    const std::string text = plain_text(unit->translation.value_or(""));
    const std::vector<size_t> starts = character_starts(text);
    const size_t at = starts[starts.size() * unit->source.find(candidate.entry.source) / unit->source.size()];
    candidate.contexts.push_back("In the translation so far: " + context_at(text, at, target));
  }
}

bool enter_late_names(Project& project, const Pipeline& pipeline) {
  Store& store = project.store();
  const ProjectGlossary glossary(project);
  const std::vector<GlossaryEntry> known = glossary.entries();
  std::vector<Candidate> missing =
      missing_from(known, glossary.read().deleted, store.chunks(), pipeline.languages.source);
  if (missing.empty()) {
    return false;
  }
  const std::vector<StoredUnit> units = store.units();
  const auto paragraphs = transformed(units, [](const StoredUnit& unit) { return plain_text(unit.source); });
  for (Candidate& candidate : missing) {
    add_first_rendering(candidate, units, pipeline.languages.target);
  }
  Naming naming = consult_model(pipeline, store, std::move(missing), paragraphs, known);
  // The book is finished without them, so a failure leaves no empty row that would count against it.
  std::erase_if(naming.asked, [&](const Candidate& each) { return naming.on(each).outcome != NameOutcome::kept; });
  if (!naming.asked.empty()) {
    write_names(project, {}, naming, pipeline.observer);
  }
  return !naming.asked.empty();
}

}  // namespace

void tell_if_unscannable(const Language& language, bool has_summaries, Observer& observer) {
  if (!can_scan(language)) {
    observer.notice(fmt::format("The scan can find no names in {}. {}", language.name,
                                has_summaries ? "They are taken from the summaries"
                                              : "List them in the glossary yourself, or let a translation with "
                                                "summaries gather them"));
  }
}

void check_given_glossary(const Settings& settings, const Language& target, Observer& observer) {
  if (settings.glossary.empty()) {
    return;
  }
  std::string bytes = read_file(settings.glossary, k_largest_glossary);
  GlossaryFile file;
  try {
    file = parse_glossary(std::move(bytes), settings.glossary, {settings.from ? settings.from->tag : "", target.tag});
  } catch (const InputError& error) {
    throw InputError("{}. If a project has used this file, 'tomeglot undo PROJECT' brings back its last good version",
                     error.what());
  }
  for (const std::string& remark : file.left_out) {
    observer.notice(remark);
  }
  if (file.entries.empty()) {
    observer.notice(path_text(settings.glossary) + ": there are no names in this file");
  }
}

fs::path take_in_names(Project& project, const Settings& settings, Observer& observer) {
  const fs::path series = settings.series.empty() && project.series() != nullptr ? project.home() : settings.series;
  if (!series.empty()) {
    if (!project.is_in_series() && fs::exists(project.glossary_file())) {
      take_in_saves(project, observer);
    }
    join_series(project, series, settings.volume, &observer);
    observer.notice(fmt::format("It is volume {} of the series in {}", project.volume(), path_text(series)));
  } else if (settings.volume) {
    throw InputError("--volume is a book's number in a series. Name its folder with --series");
  }
  ProjectGlossary glossary(project);
  if (!settings.glossary.empty()) {
    glossary.remember_given(settings.glossary);
  } else if (const std::string given = project.store().property(Property::given_glossary);
             is_of_another_system(given) && !fs::exists(project.locate(given))) {
    throw InputError(
        "{}: this book's names are in that file, on another system. Copy it to {}, or name it with --glossary", given,
        path_text(project.locate(given)));
  }
  // A mistake in any file is found now, and a row that a person has added is noted, in case they delete it again.
  take_in_saves(project, observer);
  return glossary.file();
}

void build_glossary(Project& project, const Book& book, const Pipeline& pipeline) {
  Store& store = project.store();
  const std::vector<std::string> paragraphs =
      paragraphs_to_draft(store, pipeline.options.chapters, failed_names(project));
  if (paragraphs.empty() || !pipeline.options.runs(Stage::glossary)) {
    return;
  }
  const Language& language = pipeline.languages.source;
  const bool has_summaries = pipeline.options.runs(Stage::summary);
  tell_if_unscannable(language, has_summaries, pipeline.observer);
  NameScan scan = scan_names(book, language);
  release_free_memory();  // the scan held every word of the book, and the run goes on for hours
  ProjectGlossary glossary(project);
  if (!store.has_property(Property::scanned)) {
    glossary.update(VersionCause::run, [&](GlossaryState& state) {
      state.deleted.merge(weeded_out_of(glossary.given(), scan.candidates));
      state.deleted.merge(weeded_out_of(glossary.rows_as_written(), scan.candidates));
    });
  }
  store.transaction([&] {
    store.set_property(Property::scanned, "");
    store.save_narrator_hints(scan.narrators);
    if (has_summaries) {
      note_names_due(store, pipeline.options.chapters);
    }
  });
  if (needs_summaries_first(language)) {
    add_from_summaries(scan.candidates, project, pipeline);
  }

  const std::vector<GlossaryEntry> known = glossary.entries();
  NamingPlan plan = plan_naming(std::move(scan.candidates), known, glossary.read().deleted);
  write_names(project, plan.additions, consult_model(pipeline, store, std::move(plan.questions), paragraphs, known),
              pipeline.observer);
}

void add_late_names(Project& project, const Pipeline& pipeline, const std::function<void()>& follow) {
  Store& store = project.store();
  if (store.property(Property::names_due_from).empty() || !pipeline.options.runs(Stage::glossary)) {
    return;
  }
  bool has_entered = false;
  try {
    has_entered = enter_late_names(project, pipeline);
  } catch (const InputError& error) {  // a bad save during the run must not cost the book
    pipeline.observer.notice(fmt::format("The summaries' names wait for the next run: {}", error.what()));
    return;
  }
  if (has_entered) {
    follow();
  }
  store.set_property(Property::names_due_from, "");
}

std::vector<GlossaryEntry> name_with_model(const Source& source, Settings settings, Observer& observer) {
  settings.pipeline.mode = Mode::glossary;
  std::erase_if(settings.assignments, [](const Assignment& assignment) { return assignment.route != k_naming; });
  if (settings.assignments.empty()) {
    throw InputError("the glossary stage is switched off in the settings. Switch it on, or use --no-model");
  }
  const LanguagePair languages = languages_of(source, settings);
  const Prompts prompts(settings.prompts);
  ServerPool servers(settings, observer);
  const Pipeline pipeline{settings.pipeline, languages, prompts,
                          settings.log,      observer,  [&]() -> Dispatcher& { return servers.dispatcher(); }};
  Store store;
  store.sync_units(source.book());
  GlossaryState state;
  enter_verdicts(state, consult_model(pipeline, store, scan_names(source.book(), languages.source).candidates,
                                      paragraphs_to_draft(store, settings.pipeline.chapters), {}));
  return state.entries;
}

}  // namespace tomeglot
