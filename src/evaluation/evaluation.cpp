#include "evaluation/evaluation.hpp"

#include <algorithm>
#include <utility>

#include "book/sampling.hpp"
#include "book/tags.hpp"
#include "checks/names.hpp"
#include "evaluation/chrf.hpp"
#include "glossary/files.hpp"
#include "project/project_glossary.hpp"
#include "text/language_guess.hpp"
#include "text/unicode.hpp"
#include "util/edit_distance.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Scores the states of one translation. A state has an item for each paragraph of the source.
class Scorer {
 public:
  Scorer(const std::vector<PlainParagraph>& sources, const Glossary* glossary, std::optional<LanguagePair> languages,
         std::optional<Alignment> reference)
      : m_sources(sources),
        m_glossary(glossary),
        m_languages(std::move(languages)),
        m_reference(std::move(reference)) {}

  Evaluation evaluate(const Translations& state) const {
    Evaluation evaluation{.scores = {.chrf = chrf_of(state)}};
    evaluation.alignment = m_reference ? std::optional(m_reference->level) : std::nullopt;
    evaluation.compared = sum_of(pairs_translated(state), [&](const Alignment::Pair* pair) {
      return static_cast<size_t>(
          std::ranges::count_if(pair->paragraphs, [&](size_t at) { return state[at].has_value(); }));
    });
    std::map<std::string, Evaluation::Name> names;
    const auto name_of = [&](const GlossaryEntry* entry) -> Evaluation::Name& {
      return names.try_emplace(entry->source, Evaluation::Name{entry->source, entry->target}).first->second;
    };
    for (size_t index = 0; index < state.size(); ++index) {
      evaluation.paragraphs += state[index] ? 1 : 0;
      if (!state[index] || m_glossary == nullptr) {
        continue;
      }
      const NameCheck review = inspect_names({m_sources[index].text, *state[index], *m_languages, {}, m_glossary});
      evaluation.scores.names.kept += review.kept.size();
      evaluation.scores.names.wrong += review.faults.size();
      for (const GlossaryEntry* entry : review.kept) {
        ++name_of(entry).tally.kept;
      }
      for (const NameFault& fault : review.faults) {
        ++name_of(fault.entry).tally.wrong;
        ++name_of(fault.entry).wrong_words[fault.wrong];
      }
    }
    for (auto& [source, name] : names) {
      if (name.tally.wrong > 0) {
        evaluation.inconsistent.push_back(std::move(name));
      }
    }
    std::ranges::stable_sort(evaluation.inconsistent, std::greater{},
                             [](const auto& name) { return name.tally.wrong; });
    return evaluation;
  }

 private:
  /// The pieces that are translated whole.
  std::vector<const Alignment::Pair*> pairs_translated(const Translations& state) const {
    std::vector<const Alignment::Pair*> pairs;
    if (!m_reference) {
      return pairs;
    }
    for (const Alignment::Pair& pair : m_reference->pairs) {
      if (std::ranges::all_of(pair.paragraphs, [&](size_t at) { return state[at] || m_sources[at].skipped; })) {
        pairs.push_back(&pair);
      }
    }
    return pairs;
  }

  std::optional<double> chrf_of(const Translations& state) const {
    std::optional<Chrf> chrf;
    for (const Alignment::Pair* pair : pairs_translated(state)) {
      const std::string text =
          join(pair->paragraphs, "", [&](size_t at) { return state[at].value_or(m_sources[at].text); });
      (chrf ? *chrf : chrf.emplace()).add(text, pair->text);
    }
    return chrf ? std::optional(chrf->score()) : std::nullopt;
  }

  const std::vector<PlainParagraph>& m_sources;
  const Glossary* m_glossary;
  std::optional<LanguagePair> m_languages;
  std::optional<Alignment> m_reference;
};

/// Words with their punctuation; in a script with no spaces, characters.
std::vector<std::string_view> countable_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::string_view word : split(text, ' ')) {
    for (size_t at = 0; at < word.size();) {
      if (is_unspaced(next_character(word, at)) || at == word.size()) {
        words.push_back(word.substr(0, at));
        word.remove_prefix(std::exchange(at, 0));
      }
    }
  }
  return words;
}

/// Those of the pipeline in its order, then any other that has changed a text.
std::vector<Evaluation::StageEffect> stages_of(const std::vector<StageCost>& costs,
                                               const std::vector<StoredRevision>& revisions) {
  auto stages = transformed(costs, [](const StageCost& cost) { return Evaluation::StageEffect{cost}; });
  for (const Revision& revision : revisions) {
    if (std::ranges::none_of(stages, [&](const auto& stage) { return stage.cost.stage == revision.stage; })) {
      stages.push_back({{revision.stage}});
    }
  }
  std::ranges::stable_sort(stages, {}, [](const Evaluation::StageEffect& stage) {
    return std::ranges::find(k_stages.all, stage.cost.stage);
  });
  return stages;
}

std::optional<Alignment> align_reference(const std::vector<PlainParagraph>& ours, const fs::path& reference,
                                         const LanguagePair& languages) {
  return reference.empty() ? std::nullopt : std::optional(align_with(ours, readings_of(reference), languages));
}

/// It only chooses the stemmer, so a wrong guess does little harm.
Language likely_language(const std::vector<PlainParagraph>& paragraphs) {
  const auto texts = transformed(paragraphs, [](const PlainParagraph& each) { return std::string_view(each.text); });
  return Language::parse(guess_language(sample_of(texts)).code).value_or(*Language::parse("en"));
}

void require_chrf(const Evaluation& evaluation, const fs::path& reference) {
  if (!reference.empty() && !evaluation.scores.chrf) {
    throw InputError(
        "{}: no part of it answers to a part that is translated. Give a reference for the chapters that are, "
        "or translate those that it has",
        path_text(reference));
  }
}

}  // namespace

std::optional<double> NameTally::consistency() const {
  return kept + wrong == 0 ? std::nullopt
                           : std::optional(static_cast<double>(kept) / static_cast<double>(kept + wrong));
}

Evaluation evaluate_project(Project& project, const fs::path& reference) {
  std::vector<StoredUnit> units;
  std::vector<StoredRevision> revisions;
  std::vector<StageCost> costs;
  Store& store = project.store();
  store.snapshot(
      [&] { std::tie(units, revisions, costs) = std::tuple(store.units(), store.history(), store.costs()); });
  std::erase_if(revisions, [](const StoredRevision& each) { return each.standing != Standing::taken; });
  std::vector<PlainParagraph> sources;
  Translations current;
  std::map<UnitId, size_t> places;
  for (const StoredUnit& unit : units) {
    places.emplace(unit.id, sources.size());
    sources.push_back({unit.chapter, plain_text(unit.source), !unit.skipped.empty()});
    current.push_back(unit.translation ? std::optional(plain_text(*unit.translation)) : std::nullopt);
  }
  const Glossary glossary = ProjectGlossary(project).load();
  // The source is aligned and not the translation, so that a better one is not scored on other paragraphs.
  const LanguagePair languages = project.require_languages();
  const Scorer scorer(sources, &glossary, languages, align_reference(sources, reference, languages));
  Evaluation evaluation = scorer.evaluate(current);
  require_chrf(evaluation, reference);

  // The book after a stage is made of each paragraph's last text from that stage or an earlier one.
  evaluation.stages = stages_of(costs, revisions);
  std::set<std::string> so_far;
  for (Evaluation::StageEffect& stage : evaluation.stages) {
    so_far.insert(stage.cost.stage);
    Translations state(units.size());
    std::vector<std::string> previous(units.size());
    std::set<size_t> changed;
    for (const Revision& revision : revisions) {
      const size_t place = places.at(revision.unit);
      const std::string text = plain_text(revision.text);
      if (revision.stage == stage.cost.stage && text != previous[place]) {
        changed.insert(place);
        stage.words += edit_distance<std::string_view>(countable_words(previous[place]), countable_words(text));
      }
      state[place] = so_far.contains(revision.stage) && current[place] ? text : state[place];
      previous[place] = text;
    }
    stage.paragraphs = changed.size();
    if (std::ranges::any_of(state, [](const auto& text) { return text.has_value(); })) {
      stage.after = scorer.evaluate(state).scores;
    }
  }
  return evaluation;
}

Evaluation evaluate_files(const FilesToEvaluate& files) {
  const auto others = readings_of(files.source.empty() ? files.reference : files.source);
  const auto readings = readings_of(files.translation);
  const auto has_as_many = [&](const std::vector<PlainParagraph>& reading) {
    return align_by_counts(reading, others).level == Alignment::Level::paragraph;
  };
  const std::vector<PlainParagraph>& ours = has_as_many(readings.front()) ? readings.front() : readings.back();
  const Translations state = transformed(ours, [](const PlainParagraph& paragraph) {
    return paragraph.skipped ? std::nullopt : std::optional(paragraph.text);
  });
  std::vector<PlainParagraph> sources = ours;
  std::optional<Glossary> glossary;
  if (!files.source.empty()) {
    const Alignment alignment = align_by_counts(ours, others);
    if (alignment.level != Alignment::Level::paragraph) {
      throw InputError("{}: names are compared paragraph by paragraph, but {} does not have as many",
                       path_text(files.source), path_text(files.translation));
    }
    for (const auto& [paragraphs, text] : alignment.pairs) {
      sources[paragraphs[0]].text = state[paragraphs[0]] ? text : ours[paragraphs[0]].text;
    }
    const auto& [from, to] = *files.languages;
    glossary.emplace(read_glossary(files.glossary, {from.tag, to.tag}), from);
  }
  const Language language = files.languages ? files.languages->target : likely_language(ours);
  const Scorer scorer(sources, glossary ? &*glossary : nullptr, files.languages,
                      align_reference(ours, files.reference, {language, language}));
  Evaluation evaluation = scorer.evaluate(state);
  require_chrf(evaluation, files.reference);
  return evaluation;
}

}  // namespace tomeglot
