#include "story/lessons.hpp"

#include <algorithm>
#include <utility>

#include "book/words.hpp"
#include "container/splice.hpp"
#include "story/phrasebook.hpp"
#include "text/unicode.hpp"
#include "util/hash.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::string lesson_id(char kind, std::string_view content) {
  return fmt::format("{}{:012x}", kind, stable_hash(content) >> 16U);
}

std::vector<std::string_view> replaced_words(const WordChoice& choice) {
  std::vector<std::string_view> words =
      transformed(split(choice.instead_of, ','), [](std::string_view each) { return trim(each); });
  std::erase(words, "");
  return words;
}

}  // namespace

Lessons::Lessons(std::span<const WordChoice> choices, std::span<const Precedent> paragraphs,
                 const LanguagePair& languages)
    : m_sources(languages.source), m_targets(languages.target), m_inflector(languages.target) {
  add_choices(choices);
  add_examples(paragraphs);
}

void Lessons::add_choices(std::span<const WordChoice> choices) {
  std::map<std::string, Choice> sums;
  for (const WordChoice& choice : choices) {
    const std::string source = m_sources.key_of(choice.source);
    const std::string id = lesson_id('w', source + "=" + m_targets.key_of(choice.wanted));
    const auto [known, is_new] = sums.try_emplace(id, Choice{choice, id, false, source});
    Choice& sum = known->second;
    sum.count += is_new ? 0 : choice.count;
    sum.instead_of = sum.instead_of.empty() ? choice.instead_of : sum.instead_of;
    sum.forms.insert(choice.forms.begin(), choice.forms.end());
  }
  for (auto& [id, choice] : sums) {
    if (choice.count >= k_edits_for_a_lesson) {
      m_choices.push_back(std::move(choice));
    }
  }
  std::ranges::stable_sort(m_choices, std::greater(), &Choice::count);
}

void Lessons::add_examples(std::span<const Precedent> paragraphs) {
  constexpr size_t k_latest = 100;
  constexpr size_t k_earlier = 200;  // from all through the rest
  constexpr size_t k_shortest = 40;
  constexpr size_t k_longest = 260;
  std::vector<const Precedent*> theirs;
  for (const Precedent& paragraph : paragraphs) {
    if (paragraph.by_person && count_characters(paragraph.source) >= k_shortest && has_letters(paragraph.translation)) {
      theirs.push_back(&paragraph);
    }
  }
  if (std::cmp_less(std::ranges::count(paragraphs, true, &Precedent::by_person), k_edits_for_a_lesson)) {
    return;
  }
  for (size_t age = 0; age < theirs.size(); age += age < k_latest ? 1 : theirs.size() / k_earlier + 1) {
    const Precedent& whole = *theirs[theirs.size() - 1 - age];
    const size_t words = words_in(keep_start(whole.source, k_longest / 2)).size();
    const bool is_cut = count_characters(whole.source) > k_longest && words > 0;
    Example& example = m_examples.emplace_back(
        Example{is_cut ? sentences_around(whole, 0, words) : whole, lesson_id('v', whole.source)});
    for (StemmedWord& word : m_sources.words_of(example.source)) {
      example.stems.insert(std::move(word.stem));
    }
  }
}

void Lessons::mark_dropped(const std::function<bool(const std::string& id)>& is_dropped) {
  std::ranges::for_each(m_choices, [&](Choice& choice) { choice.is_dropped = is_dropped(choice.id); });
  std::ranges::for_each(m_examples, [&](Example& example) { example.is_dropped = is_dropped(example.id); });
}

std::vector<const Lessons::Choice*> Lessons::choices_for(std::string_view source) const {
  const std::vector<StemmedWord> words = m_sources.words_of(m_choices.empty() ? "" : source);
  std::vector<const Choice*> found;
  for (const Choice& choice : m_choices) {
    if (!choice.is_dropped && std::ranges::count(found, choice.source_key, &Choice::source_key) == 0 &&
        !find_phrase(words, choice.source_key).empty()) {
      found.push_back(&choice);
    }
  }
  return found;
}

/// Short words are in every paragraph, so a stem counts by its length.
std::vector<const Lessons::Example*> Lessons::examples_for(std::string_view source) const {
  std::set<std::string> stems;
  for (StemmedWord& word : m_sources.words_of(m_examples.empty() ? "" : source)) {
    stems.insert(std::move(word.stem));
  }
  std::vector<std::pair<size_t, const Example*>> ranked;
  for (const Example& example : m_examples) {
    const auto weight = [&](const std::string& stem) { return stems.contains(stem) ? stem.size() * stem.size() : 0; };
    if (!example.is_dropped && !contains(source, example.source)) {
      ranked.emplace_back(sum_of(example.stems, weight), &example);
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<size_t, const Example*>::first);
  return transformed(ranked, &std::pair<size_t, const Example*>::second);
}

/// A guess, for two words that take different endings. Several cases end alike in both.
std::string Lessons::with_ending_of(std::string_view old, const std::string& wanted) const {
  const std::string folded = fold_case(old);
  const std::string old_stem = m_targets.key_of(old);
  const std::string form = m_targets.key_of(wanted) + folded.substr(std::min(old_stem.size(), folded.size()));
  return m_inflector.has_cases() && m_inflector.is_form_of(form, fold_case(wanted)) ? spelled_like(form, wanted)
                                                                                    : wanted;
}

std::optional<RewordedText> Lessons::apply(const Choice& choice, std::string_view source,
                                           std::string_view translation) const {
  if (find_phrase(m_sources.words_of(source), choice.source_key).empty()) {
    return std::nullopt;
  }
  const std::vector<StemmedWord> words = m_targets.words_of(translation);
  Splicer text(translation);
  bool is_certain = true;
  for (const std::string_view headword : replaced_words(choice)) {
    for (const StemmedPhrase place : find_phrase(words, m_targets.key_of(headword))) {
      const std::string_view old = text_of_words(place);
      const auto seen = look_up(choice.forms, fold_case(old));
      const bool is_headword = fold_case(old) == fold_case(headword);
      const auto inflected = m_inflector.inflect_like(old, headword, choice.wanted);
      const std::string word =
          seen ? spelled_like(fold_case(*seen), choice.wanted) : inflected.value_or(with_ending_of(old, choice.wanted));
      // In a language with cases, one form may stand for several that the new word tells apart.
      is_certain =
          is_certain && (m_inflector.has_cases() ? inflected && (!seen || fold_case(*seen) == fold_case(*inflected))
                                                 : seen || is_headword);
      if (!contains(old, "<")) {
        text.replace(range_of(old, translation),
                     starts_with_capital(old) && !starts_with_capital(headword) ? with_capital_of(word, old) : word);
      }
    }
  }
  std::string result = text.result();
  return result == translation ? std::nullopt : std::optional(RewordedText{std::move(result), is_certain});
}

}  // namespace tomeglot
