#include "mining/published_names.hpp"

#include "alignment/sounds.hpp"
#include "glossary/glossary.hpp"
#include "glossary/short_forms.hpp"
#include "mining/rendering_finder.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using PairsBySpelling = std::map<std::string, std::vector<uint32_t>>;

PairsBySpelling pairs_by_spelling(std::span<const Candidate> candidates, std::span<const AlignedPair> pairs,
                                  const Language& language) {
  const Glossary glossary(transformed(candidates, &Candidate::entry), language);
  PairsBySpelling found;
  for (uint32_t pair = 0; pair < pairs.size(); ++pair) {
    for (const Mention& mention : glossary.mentions_in(pairs[pair].source.text)) {
      if (mention.certain) {
        found[mention.spelling.source].push_back(pair);
      }
    }
  }
  return found;
}

/// Also inside a longer name: "Mr. Darcy" shows how to spell Darcy.
std::vector<uint32_t> pairs_that_have(const std::string& spelling, const PairsBySpelling& found) {
  std::vector<uint32_t> pairs;
  for (const auto& [other, its_pairs] : found) {
    if (find_whole(other, spelling) != std::string::npos) {
      pairs.insert(pairs.end(), its_pairs.begin(), its_pairs.end());
    }
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  return pairs;
}

/// The part of the spelling that a rendering stands for: Холмс is not all of "Sherlock Holmes".
std::string part_rendered(const std::string& spelling, const std::string& target) {
  constexpr double k_same_word = 0.65;
  const std::vector<std::string_view> words = split_words(spelling);
  const std::string sound = sound_of(target);
  const auto likeness = [&](std::string_view part) { return likeness_of_sounds(sound_of(part), sound); };
  const std::string_view closest = *std::ranges::max_element(words, {}, likeness);
  const bool is_part = words.size() > 1 && split_words(target).size() == 1 && likeness(closest) >= k_same_word &&
                       likeness(closest) > likeness(spelling) && std::ranges::none_of(to_utf32(target), is_han);
  return is_part ? std::string(closest) : spelling;
}

/// The scan never saw it as a subject, so the translation has to tell Лондоне from Лондон.
std::string in_first_case(const std::string& source, const std::string& target, const Language& language) {
  const WordLists& lists = WordLists::of(language);
  const bool is_one_word = split_words(source).size() == 1;
  for (const std::string& headword : Inflector(language).headwords_of(fold_case(source))) {
    const bool is_declined = lists.ends_in("declined.male", headword) || lists.ends_in("declined.female", headword);
    if (is_one_word && is_declined && !end_alike(source, target) && end_alike(headword, target)) {
      return spelled_like(headword, source);
    }
  }
  return source;
}

class RowMaker {
 public:
  RowMaker(std::span<const Candidate> candidates, std::span<const AlignedPair> pairs, const LanguagePair& languages)
      : m_languages(languages),
        m_found(pairs_by_spelling(candidates, pairs, languages.source)),
        m_words(pairs, languages.target) {}

  bool is_in_pairs(const Candidate& candidate) const {
    return std::ranges::any_of(spellings_of(candidate.entry),
                               [&](const Alias& spelling) { return m_found.contains(spelling.source); });
  }

  std::optional<GlossaryEntry> row_for(const Candidate& candidate) const {
    GlossaryEntry row = candidate.entry;
    std::vector<Alias> spellings = spellings_of(row);
    const Gender shown = render(spellings, row.gender);
    // Where names have cases the scan guesses from their endings, and no model will look at this row again.
    const bool is_guessed = Inflector(m_languages.source).has_cases();
    if (is_character(row) && !candidate.is_gender_sure && (shown != Gender::unknown || is_guessed)) {
      row.gender = shown;
    }
    const auto main = std::ranges::find_if(spellings, [](const Alias& each) { return !each.target.empty(); });
    if (main == spellings.end()) {
      return std::nullopt;
    }
    row.source =
        candidate.may_be_oblique ? in_first_case(main->source, main->target, m_languages.source) : main->source;
    row.target = main->target;
    row.origin = Origin::learned;
    row.aliases.clear();
    spellings.erase(main);
    for (Alias& alias : spellings) {
      // One that is made of the row's own words follows the row when a person changes that.
      if (alias.target == target_of_spelling(row, alias.source, m_languages)) {
        alias.target.clear();
      }
      row.aliases.push_back(std::move(alias));
    }
    return row;
  }

 private:
  static std::vector<Alias> spellings_of(const GlossaryEntry& entry) {
    std::vector<Alias> spellings{{entry.source}};
    spellings.insert(spellings.end(), entry.aliases.begin(), entry.aliases.end());
    return spellings;
  }

  /// Fills in the targets. Returns the gender that the translation shows.
  Gender render(std::vector<Alias>& spellings, Gender scanned) const {
    Gender gender = Gender::unknown;
    std::vector<Alias> parts;
    for (Alias& spelling : spellings) {
      const auto found =
          find_rendering({spelling.source, scanned, pairs_that_have(spelling.source, m_found)}, m_words, m_languages);
      if (!found) {
        continue;
      }
      gender = gender == Gender::unknown ? found->gender : gender;
      if (const std::string part = part_rendered(spelling.source, found->target); part == spelling.source) {
        spelling.target = found->target;
      } else if (!m_found.contains(part)) {
        parts.push_back({part, found->target});
      }
    }
    for (const Alias& part : parts) {
      if (std::ranges::count(spellings, part.source, &Alias::source) == 0) {
        spellings.push_back(part);
      }
    }
    for (Alias& spelling : spellings) {
      if (std::ranges::any_of(spellings, [&](const Alias& other) {
            return &other != &spelling && other.target == spelling.target && contains(spelling.source, other.source);
          })) {
        spelling.target.clear();
      }
    }
    return gender;
  }

  const LanguagePair& m_languages;
  PairsBySpelling m_found;
  TranslatedWords m_words;
};

}  // namespace

PublishedNames find_published_names(std::span<const Candidate> candidates, std::span<const AlignedPair> pairs,
                                    const LanguagePair& languages) {
  const RowMaker maker(candidates, pairs, languages);
  PublishedNames names;
  std::set<std::string> sources;
  for (const Candidate& candidate : candidates) {
    if (!maker.is_in_pairs(candidate)) {
      continue;
    }
    if (std::optional<GlossaryEntry> row = maker.row_for(candidate); !row) {
      names.unsettled.push_back(candidate.entry.source);
    } else if (sources.insert(row->source).second) {
      names.entries.push_back(std::move(*row));
    }
  }
  return names;
}

}  // namespace tomeglot
