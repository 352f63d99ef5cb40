#include "translate/naming.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "platform/system.hpp"
#include "project/own_files.hpp"
#include "project/report.hpp"
#include "project/series.hpp"
#include "serving/server_pool.hpp"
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
      plan.questions.push_back(
          {.entry = row, .contexts = same == nullptr ? std::vector<std::string>{} : same->contexts});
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
      plan.additions.push_back(std::move(candidate.entry));
    }
  }
  return plan;
}

/// A name on which the model failed goes in without a target: its gender is of use, and a person can fill it in.
void enter_verdicts(GlossaryState& state, const std::vector<Candidate>& asked,
                    const std::map<std::string, NameVerdict>& verdicts) {
  std::set<std::string> junk;
  std::vector<GlossaryEntry> proposals;
  for (const Candidate& candidate : asked) {
    const NameVerdict& verdict = verdicts.at(candidate.entry.source);
    if (verdict.outcome == NameOutcome::junk) {
      junk.insert(candidate.entry.source);
    } else if (verdict.outcome == NameOutcome::kept) {
      proposals.push_back(verdict.entry);
    } else if (verdict.outcome == NameOutcome::failed && candidate.entry.origin != Origin::person) {
      proposals.push_back(candidate.entry);
    }
  }
  withdraw(state, junk);
  propose(state, proposals);
}

}  // namespace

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
  });

  const std::vector<GlossaryEntry> known = glossary.entries();
  NamingPlan plan = plan_naming(std::move(scan.candidates), known, glossary.read().deleted);
  keep_those_named(plan.questions, paragraphs, language);
  const auto verdicts = pipeline.judge_names(store, plan.questions, Glossary(known, language));
  take_in_saves(project, pipeline.observer);  // the model may have taken minutes
  glossary.update(VersionCause::run, [&](GlossaryState& state) {
    propose(state, plan.additions);
    enter_verdicts(state, plan.questions, verdicts);
  });
  store.transaction([&] {
    for (const Candidate& candidate : plan.questions) {
      if (verdicts.at(candidate.entry.source).outcome == NameOutcome::kept) {
        store.save_verdict(candidate.entry.source, {NameOutcome::entered});
      }
    }
  });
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
  std::vector<Candidate> candidates = scan_names(source.book(), languages.source).candidates;
  keep_those_named(candidates, paragraphs_to_draft(store, settings.pipeline.chapters), languages.source);
  GlossaryState state;
  enter_verdicts(state, candidates, pipeline.judge_names(store, candidates, Glossary({}, languages.source)));
  return state.entries;
}

}  // namespace tomeglot
