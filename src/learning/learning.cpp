#include "learning/learning.hpp"

#include "glossary/carrying_changes.hpp"
#include "mining/address_forms.hpp"
#include "mining/published_names.hpp"
#include "project/own_files.hpp"
#include "project/project_glossary.hpp"
#include "project/series.hpp"
#include "project/series_handle.hpp"
#include "text/sentences.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// All that a translation has to teach.
struct Lesson {
  PublishedNames names;
  SeriesMemory memory;
};

Lesson draw_lesson(const ParallelText& text) {
  constexpr size_t k_long_paragraph = 1500;  // in bytes; a book may have no paragraph marks at all
  const std::vector<Unit>& units = text.source.units;
  const NameScan scan = scan_names(text.source, text.languages.source);
  Lesson lesson{find_published_names(scan.candidates, text.aligned.pairs, text.languages)};

  const std::vector<AlignedPair> paragraphs = join_by_paragraph(text.aligned.pairs, text.languages, k_long_paragraph);
  for (const auto& [source, translation, follows] : paragraphs) {
    Precedent& precedent = lesson.memory.precedents.emplace_back(Precedent{source.text, translation.text});
    precedent.by_person = !text.by_model.contains(source.first_paragraph);
  }

  const Glossary glossary(lesson.names.entries, text.languages.source);
  const auto narrator_at = [&](size_t paragraph) {
    const auto hint = std::ranges::find(scan.narrators, units[paragraph].chapter, &NarratorHint::chapter);
    const auto named = glossary.find_in(hint == scan.narrators.end() ? "" : hint->name);
    return named.size() == 1 ? glossary.main_entry(*named[0]).source : "";
  };
  for (const AddressForm& form : find_address_forms(paragraphs, glossary, text.languages, narrator_at)) {
    lesson.memory.facts.push_back({.who = form.speaker,
                                   .trait = Trait::address,
                                   .value = std::string(form.is_formal ? k_formal : k_informal),
                                   .whom = form.listener,
                                   .authority = Authority::turn,
                                   .since = {.chapter = units[form.last_paragraph].chapter}});
  }
  return lesson;
}

std::set<std::string> source_sentences(const SeriesMemory& memory) {
  std::set<std::string> sentences;
  for (const Precedent& precedent : memory.precedents) {
    for (const std::string_view sentence : sentences_in(precedent.source)) {
      sentences.emplace(trim(sentence));
    }
  }
  return sentences;
}

/// A book is known by its sentences and not by a hash, as it may come in another format or with corrections.
std::optional<int> learned_before(const SeriesStore& series, const SeriesMemory& memory) {
  const auto size_of = [](const std::string& sentence) { return sentence.size(); };
  const std::set<std::string> ours = source_sentences(memory);
  for (const Volume& volume : series.volumes()) {
    if (is_learned(volume)) {
      const std::set<std::string> theirs = source_sentences(series.memory(volume.number, volume.number));
      const size_t shared = sum_of(theirs, [&](const auto& each) { return ours.contains(each) ? each.size() : 0; });
      if (2 * shared > std::min(sum_of(ours, size_of), sum_of(theirs, size_of))) {
        return volume.number;
      }
    }
  }
  return std::nullopt;
}

/// A model's `Dr. Watson = доктор Уотсон` follows a learned `Watson = Ватсон`, as it would follow a person's.
void carry_learned(const std::vector<GlossaryEntry>& before, std::vector<GlossaryEntry>& rows,
                   const LanguagePair& languages) {
  std::vector<GlossaryEntry> learned = rows;
  for (GlossaryEntry& row : learned) {
    row.origin = row.origin == Origin::learned ? Origin::person : Origin::model;
  }
  std::vector<GlossaryEntry> carried = rows;
  carry_changes(before, learned, carried, languages);
  for (size_t index = 0; index < rows.size(); ++index) {
    if (rows[index].origin != Origin::person) {
      rows[index] = std::move(carried[index]);
    }
  }
}

/// The rows that only this volume has taught.
std::set<std::string> taught_only_by(const SeriesStore& series, std::optional<int> number) {
  std::set<std::string> sources;
  for (const GlossaryEntry& entry : series.glossary_of(number.value_or(0))) {
    sources.insert(entry.source);
  }
  for (const Volume& volume : series.volumes()) {
    for (const GlossaryEntry& entry :
         volume.number == number ? std::vector<GlossaryEntry>{} : series.glossary_of(volume.number)) {
      sources.erase(entry.source);
    }
  }
  return sources;
}

ParallelText read_order(const LearnOrder& order) {
  const auto is_memory = [](const fs::path& file) { return extension_of(file) == ".tmx"; };
  if (is_memory(order.source) != order.translation.empty() || is_memory(order.translation)) {
    throw InputError("{}: give a book and its translation, or one .tmx file", path_text(order.source));
  }
  return order.translation.empty() ? read_translation_memory(order.source, order.hints)
                                   : read_book_and_translation(order.source, order.translation, order.hints);
}

}  // namespace

LearnReport learn_volume(LearnOrder order, Observer& observer) {
  check_series_folder(order.series);
  std::optional<SeriesHandle> handle;
  if (is_series(order.series)) {
    order.hints.of_series = handle.emplace(order.series).project().languages();
  }
  const ParallelText text = read_order(order);
  const Lesson lesson = draw_lesson(text);

  std::optional<int> own;
  std::set<std::string> outdated;
  if (handle) {
    require_same_languages(handle->store(), order.series, text.languages);
    own = learned_before(handle->store(), lesson.memory);
    outdated = taught_only_by(handle->store(), own);
  }
  LearnReport report{.languages = text.languages,
                     .volume = choose_volume(handle ? handle->store().volumes() : std::vector<Volume>{}, own,
                                             order.volume, order.series),
                     .replaces = own.has_value(),
                     .source_share = text.aligned.source_share,
                     .translation_share = text.aligned.translation_share,
                     .pairs = lesson.memory.precedents.size(),
                     .unsettled = lesson.names.unsettled,
                     .addresses = lesson.memory.facts};
  const auto enter_names = [&](GlossaryState& state) {
    const std::vector<GlossaryEntry> before = state.entries;
    const std::vector<LearnedRow> outcomes = enter_learned(state, lesson.names.entries, outdated);
    carry_learned(before, state.entries, text.languages);
    for (size_t index = 0; index < outcomes.size(); ++index) {
      report.names.push_back({lesson.names.entries[index], outcomes[index]});
    }
  };
  if (order.dry_run) {
    GlossaryState state = order.hints.of_series ? ProjectGlossary(handle->project()).read() : GlossaryState{};
    enter_names(state);
    return report;
  }

  start_series(order.series, text.languages);
  Project& project = handle.emplace(order.series).project();
  take_in_saves(project, observer);
  ProjectGlossary(project).update(VersionCause::imported, enter_names);
  SeriesStore& series = handle->store();
  series.transaction([&] {
    const fs::path& book = order.translation.empty() ? order.source : order.translation;
    report.volume = choose_volume(series.volumes(), own, order.volume, order.series);  // another may have joined
    series.forget_volume(own.value_or(0));
    series.save_volume({.number = report.volume, .book = path_text(absolute_path(book))});
    series.save_memory(report.volume, lesson.memory, lesson.names.entries);
  });
  if (const auto failure = series.back_up()) {
    observer.notice(*failure);
  }
  return report;
}

}  // namespace tomeglot
