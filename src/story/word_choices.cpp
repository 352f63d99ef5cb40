#include "story/word_choices.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "glossary/inflection.hpp"
#include "story/stemmed_words.hpp"
#include "text/unicode.hpp"
#include "util/diff.hpp"
#include "util/hash.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_longest_choice = 3;  // words; more than that is a sentence rewritten

struct StemmedEdit {
  std::vector<StemmedWord> source;
  std::vector<StemmedWord> before;
  std::vector<StemmedWord> after;
};

/// One place where a person's words took that of a model's.
struct Replacement {
  const StemmedEdit* edit;
  StemmedPhrase before;
  StemmedPhrase after;
  size_t number = 0;  ///< the same for all that are parts of one
};

using Replacements = std::vector<Replacement>;

bool is_one_phrase(StemmedPhrase words) {
  return !words.empty() && words.size() <= k_longest_choice &&
         text_of_words(words).find_first_of("<,.;:!?") == std::string_view::npos;
}

Replacements replacements_in(const StemmedEdit& edit) {
  const auto hashes = [](StemmedPhrase words) {
    return transformed(words, [](const StemmedWord& word) { return stable_hash(word.stem); });
  };
  std::vector<CommonItem> kept = common_items(hashes(edit.before), hashes(edit.after));
  kept.push_back({edit.before.size(), edit.after.size()});
  Replacements found;
  Replacements one_sided;
  CommonItem next{0, 0};
  for (const CommonItem& item : kept) {
    const Replacement gap{&edit, std::span(edit.before).subspan(next.before, item.before - next.before),
                          std::span(edit.after).subspan(next.after, item.after - next.after)};
    if (!gap.before.empty() || !gap.after.empty()) {
      (gap.before.empty() || gap.after.empty() ? one_sided : found).push_back(gap);
    }
    next = {item.before + 1, item.after + 1};
  }
  // The new word may stand elsewhere in the sentence.
  if (one_sided.size() == 2 && one_sided[0].before.empty() != one_sided[1].before.empty()) {
    const size_t removal = one_sided[0].after.empty() ? 0 : 1;
    found.push_back({&edit, one_sided[removal].before, one_sided[1 - removal].after});
  }
  return found;
}

/// By the key of each phrase that is new in them.
std::map<std::string, Replacements> group_replacements(std::span<const StemmedEdit> edits) {
  constexpr size_t k_longest_gap = 2 * k_longest_choice;
  std::map<std::string, Replacements> groups;
  size_t number = 0;
  for (const StemmedEdit& edit : edits) {
    for (const Replacement& gap : replacements_in(edit)) {
      ++number;
      for (size_t at = 0; gap.after.size() <= k_longest_gap && at < gap.after.size(); ++at) {
        for (size_t size = 1; at + size <= gap.after.size() && is_one_phrase(gap.after.subspan(at, size)); ++size) {
          const StemmedPhrase after = gap.after.subspan(at, size);
          const std::string key = key_of_words(after);
          if (find_phrase(edit.after, key).size() > find_phrase(edit.before, key).size()) {
            const bool is_word_for_word = gap.before.size() == gap.after.size();
            groups[key].push_back({&edit, is_word_for_word ? gap.before.subspan(at, size) : gap.before, after, number});
          }
        }
      }
    }
  }
  return groups;
}

/// Which paragraphs of the book have which words.
class WordIndex {
 public:
  void add(size_t paragraph, StemmedPhrase words) {
    for (const StemmedWord& word : words) {
      if (std::vector<size_t>& places = m_paragraphs[word.stem]; places.empty() || places.back() != paragraph) {
        places.push_back(paragraph);
      }
    }
  }

  /// Those that have all the words of the key.
  std::set<size_t> with(std::string_view key) const {
    std::optional<std::set<size_t>> found;
    for (const std::string_view stem : split(key, ' ')) {
      const std::vector<size_t> places = look_up(m_paragraphs, std::string(stem)).value_or(std::vector<size_t>());
      found = found ? found : std::set(places.begin(), places.end());
      std::erase_if(*found, [&](size_t paragraph) { return !std::ranges::binary_search(places, paragraph); });
    }
    return found.value_or(std::set<size_t>());
  }

 private:
  std::unordered_map<std::string, std::vector<size_t>> m_paragraphs;
};

/// The one that the others are forms of, or else the shortest. It has a capital only if all have.
std::string headword_among(const std::vector<std::string_view>& spellings, const Inflector& inflector) {
  const auto rank = [&](std::string_view word) {
    const std::string folded = fold_case(word);
    const auto is_its_form = [&](std::string_view other) { return inflector.is_form_of(fold_case(other), folded); };
    const auto is_same = [&](std::string_view other) { return fold_case(other) == folded; };
    return std::tuple(std::ranges::count_if(spellings, is_its_form), -std::ssize(folded),
                      std::ranges::count_if(spellings, is_same));
  };
  const std::set<std::string_view> distinct(spellings.begin(), spellings.end());
  const std::string_view best = *std::ranges::max_element(distinct, {}, rank);
  return starts_with_capital(best) && !std::ranges::all_of(spellings, starts_with_capital) ? fold_case(best)
                                                                                           : std::string(best);
}

class ChoiceFinder {
 public:
  ChoiceFinder(std::span<const Precedent> book, const LanguagePair& languages, const WordStemmer& sources,
               const WordStemmer& targets)
      : m_languages(languages), m_source_forms(languages.source), m_target_forms(languages.target) {
    for (size_t index = 0; index < book.size(); ++index) {
      m_sources.add(index, sources.words_of(book[index].source));
      m_targets.add(index, targets.words_of(book[index].translation));
    }
  }

  /// Takes the replacements that it accounts for out of the `group`, and into `used`.
  std::optional<WordChoice> choice_in(const std::string& key, Replacements& group, std::set<size_t>& used) const {
    std::erase_if(group, [&](const Replacement& each) { return used.contains(each.number); });
    const std::string source = group.size() < 2 ? "" : source_of(key, group);
    WordChoice choice;
    std::vector<std::string_view> sources;
    std::vector<std::string_view> wanted;
    std::map<std::string, std::vector<std::string_view>> replaced;
    for (const Replacement& each : source.empty() ? Replacements() : group) {
      if (const auto places = find_phrase(each.edit->source, source); !places.empty()) {
        used.insert(each.number);
        sources.push_back(text_of_words(places[0]));
        wanted.push_back(text_of_words(each.after));
        if (is_one_phrase(each.before)) {
          replaced[key_of_words(each.before)].push_back(text_of_words(each.before));
          choice.forms[fold_case(text_of_words(each.before))] = wanted.back();
        }
      }
    }
    if (wanted.empty()) {
      return std::nullopt;
    }
    std::erase_if(replaced, [](const auto& each) { return each.second.size() < 2; });
    choice.source = headword_among(sources, m_source_forms);
    choice.wanted = headword_among(wanted, m_target_forms);
    choice.instead_of =
        join(replaced, ", ", [&](const auto& each) { return headword_among(each.second, m_target_forms); });
    choice.count = wanted.size();
    return choice;
  }

 private:
  /// How far from the replaced words each word and pair of words stands, in shares of a paragraph, in each edit.
  static std::map<std::string, std::vector<double>> distances_in(const Replacements& group) {
    const auto share = [](const StemmedWord* word, StemmedPhrase all) {
      return (static_cast<double>(word - all.data()) + 0.5) / static_cast<double>(all.size());
    };
    std::map<std::string, std::vector<double>> distances;
    for (const Replacement& each : group) {
      const StemmedPhrase source = each.edit->source;
      std::map<std::string, double> nearest;
      for (size_t at = 0; at < source.size(); ++at) {
        const double distance = std::abs(share(&source[at], source) - share(each.before.data(), each.edit->before));
        for (size_t size = 1; size <= 2 && at + size <= source.size() && is_one_phrase(source.subspan(at, size));
             ++size) {
          double& least = nearest.try_emplace(key_of_words(source.subspan(at, size)), 1).first->second;
          least = std::min(least, distance);
        }
      }
      std::ranges::for_each(nearest, [&](const auto& word) { distances[word.first].push_back(word.second); });
    }
    return distances;
  }

  /// By Dice's coefficient with the paragraphs that have the new words or the old. Empty if none goes with them.
  std::string source_of(const std::string& key, const Replacements& group) const {
    constexpr double k_least_score = 0.3;
    constexpr double k_cost_of_a_pair = 0.05;  // which must do better than its words alone
    std::set<size_t> rendered = m_targets.with(key);
    std::map<std::string, size_t> replaced;
    for (const Replacement& each : group) {
      if (const std::string old = key_of_words(each.before); ++replaced[old] == 2) {
        rendered.merge(m_targets.with(old));
      }
    }
    std::pair<double, std::string> best{k_least_score, ""};
    for (const auto& [source, distances] : distances_in(group)) {
      if (distances.size() < 2 || WordLists::of(m_languages.source).has("articles", source)) {
        continue;
      }
      const auto real = [](auto count) { return static_cast<double>(count); };
      const std::set<size_t> having = m_sources.with(source);
      const auto both = std::ranges::count_if(having, [&](size_t paragraph) { return rendered.contains(paragraph); });
      const double dice = 2 * real(both) / real(having.size() + rendered.size() + 1);
      const double pair_cost = m_languages.source.spaces_between_sentences ? k_cost_of_a_pair : -k_cost_of_a_pair;
      const double score = dice * real(distances.size()) / real(group.size()) -
                           sum_of(distances, std::identity()) / real(2 * distances.size()) -
                           (contains(source, " ") ? pair_cost : 0);
      best = std::max(best, {score, source});
    }
    return best.second;
  }

  const LanguagePair& m_languages;
  Inflector m_source_forms;
  Inflector m_target_forms;
  WordIndex m_sources;
  WordIndex m_targets;
};

}  // namespace

std::vector<WordChoice> find_word_choices(std::span<const EditedParagraph> edits, std::span<const Precedent> book,
                                          const LanguagePair& languages) {
  const WordStemmer sources(languages.source);
  const WordStemmer targets(languages.target);
  const std::vector<StemmedEdit> stemmed = transformed(edits, [&](const EditedParagraph& edit) {
    return StemmedEdit{sources.words_of(edit.source), targets.words_of(edit.before), targets.words_of(edit.after)};
  });
  std::vector<std::pair<std::string, Replacements>> groups;
  for (auto& [key, group] : group_replacements(stemmed)) {
    // A pronoun or a preposition is put right for its sentence, and not for the book.
    const auto is_common = [&](const StemmedWord& word) {
      return WordLists::of(languages.target).has("common", fold_case(word.text));
    };
    if (group.size() > 1 && !std::ranges::all_of(group[0].after, is_common)) {
      groups.emplace_back(key, std::move(group));
    }
  }
  if (groups.empty()) {
    return {};
  }
  // A phrase goes before its own words, unless those are commoner.
  std::ranges::stable_sort(groups, std::greater(),
                           [](const auto& each) { return std::pair(each.second.size(), each.second[0].after.size()); });
  const ChoiceFinder finder(book, languages, sources, targets);
  std::vector<WordChoice> choices;
  std::map<std::string, std::set<size_t>> used;  // by stem, as two words side by side may be two choices
  for (auto& [key, group] : groups) {
    const std::vector<std::string_view> stems = split(key, ' ');
    std::set<size_t> numbers;
    std::ranges::for_each(stems, [&](std::string_view stem) { numbers.merge(std::set(used[std::string(stem)])); });
    while (auto choice = finder.choice_in(key, group, numbers)) {
      choices.push_back(std::move(*choice));
    }
    std::ranges::for_each(stems, [&](std::string_view stem) { used[std::string(stem)] = numbers; });
  }
  return choices;
}

}  // namespace tomeglot
