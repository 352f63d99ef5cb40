#include "story/missing_names.hpp"

#include <algorithm>
#include <map>

#include "book/tags.hpp"
#include "book/words.hpp"
#include "glossary/short_forms.hpp"
#include "text/alphabet.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// What the summaries say of one name.
struct Listing {
  std::set<size_t> chunks;
  int lean = 0;  ///< up for male, down for female

  Gender gender() const {
    if (lean == 0) {
      return Gender::unknown;
    }
    return lean > 0 ? Gender::male : Gender::female;
  }

  void add(const Listing& other) {
    chunks.insert(other.chunks.begin(), other.chunks.end());
    lean += other.lean;
  }
};

using Listings = std::map<std::string, Listing>;

/// "black cat" for "The black cat (a stray)".
std::string bare_name(std::string_view listed, const WordLists& lists) {
  std::string name = compose_accents(listed.substr(0, std::min(listed.find('('), listed.find("（"))));
  if (const std::vector<Token> tokens = tokenize(name); tokens.size() > 1 && lists.has("articles", tokens[0].folded)) {
    name.erase(0, offset_in(name, tokens[1].text));
  }
  return tidy_term(trim(name, " .,;:\"'"));
}

Listings read_listings(std::span<const Chunk> chunks, const Language& language) {
  Listings listings;
  for (size_t index = 0; index < chunks.size(); ++index) {
    for (const StoryFact& fact : chunks[index].summary.value_or(Summary{}).facts) {
      const std::string name = fact.trait == Trait::gender ? bare_name(fact.who, WordLists::of(language)) : "";
      if (count_characters(name) > 1 && has_letters(name)) {
        const Gender gender = parse_gender(fact.value);
        listings[name].add({{index}, (gender == Gender::male ? 1 : 0) - (gender == Gender::female ? 1 : 0)});
      }
    }
  }
  // A model sometimes copies a name in the case that the passage has.
  const Inflector inflector(language);
  for (auto each = listings.begin(); inflector.has_cases() && each != listings.end();) {
    const auto nominative = std::ranges::find_if(listings, [&](const auto& other) {
      return !are_opposite(each->second.gender(), other.second.gender()) &&
             inflector.is_other_case_of(each->first, other.first);
    });
    if (nominative != listings.end()) {
      nominative->second.add(each->second);
    }
    each = nominative != listings.end() ? listings.erase(each) : std::next(each);
  }
  return listings;
}

/// "Mr. Sherlock Holmes" is, by `Sherlock Holmes`. "Mycroft Holmes" is not, by `Holmes`.
bool is_known(const std::string& name, const Glossary& known, const WordLists& lists) {
  std::string rest = name;
  const std::vector<Mention> mentions = known.mentions_in(name);
  for (const Mention& mention : mentions) {
    rest.replace(mention.at, mention.size, mention.size, ' ');
  }
  const std::vector<std::string_view> words = split_words(rest);
  return !mentions.empty() && std::ranges::all_of(words, [&](std::string_view word) {
    return lists.has("titles", fold_case(word)) || lists.has("case_marks", word) ||
           !(starts_with_capital(word) || is_unspaced_word(word));
  });
}

/// "she", "Mother", "the door"
bool is_everyday_word(const std::string& name, const WordLists& lists) {
  return std::ranges::any_of(std::array{"common", "titles", "relatives", "not_names", "everyday_heads", "places"},
                             [&](const char* list) { return lists.has(list, fold_case(name)); });
}

bool is_in_small_letters(std::string_view name) {
  return is_small_letter(character_at(name, 0)) && std::ranges::none_of(to_utf32(name), is_capital);
}

/// Looks in the text for the names of the listings.
class NameSearch {
 public:
  NameSearch(std::span<const Chunk> chunks, const Language& language)
      : m_chunks(chunks), m_language(language), m_lists(WordLists::of(language)) {
    for (size_t index = 0; index < chunks.size(); ++index) {
      for (const Segment& segment : chunks[index].segments) {
        m_paragraphs.push_back({plain_text(segment.source), index});
      }
    }
  }

  /// The text decides between "Black Cat" and "black cat", and whether 민준이 is a name or a name with its particle.
  std::string as_in_text(const std::string& name) const {
    for (const std::string& mark : m_lists.words("case_marks")) {
      const std::string start = name.substr(0, name.size() - (name.ends_with(mark) ? mark.size() : 0));
      if (start != name && count_characters(start) > 1 && count_holding(start) > count_holding(name)) {
        return start;
      }
    }
    const std::string small = fold_case(name);
    return small != name && count_holding(name) < 2 && count_holding(small) >= 2 ? small : name;
  }

  std::vector<Candidate> candidates(const Listings& listings, const Glossary& known) const {
    std::vector<GlossaryEntry> entries;
    for (const auto& [name, listing] : listings) {
      entries.push_back({.source = name, .gender = listing.gender(), .origin = Origin::scan});
    }
    const Glossary sought(entries, m_language);
    std::map<std::string, std::vector<Place>> places;
    for (const Paragraph& paragraph : m_paragraphs) {
      add_places(paragraph, sought, known, places);
    }
    std::vector<Candidate> found;
    for (const GlossaryEntry& entry : entries) {
      if (is_worth_an_entry(entry, places[entry.source], listings)) {
        found.push_back(candidate_for(entry, places[entry.source]));
      }
    }
    return found;
  }

 private:
  struct Paragraph {
    std::string text;
    size_t chunk;
  };

  struct Place {
    const Paragraph* paragraph;
    size_t at;
  };

  size_t count_holding(const std::string& text) const {
    return std::ranges::count_if(m_paragraphs, [&](const Paragraph& each) { return contains(each.text, text); });
  }

  /// But for those inside a longer name of the glossary.
  static void add_places(const Paragraph& paragraph, const Glossary& sought, const Glossary& known,
                         std::map<std::string, std::vector<Place>>& places) {
    const std::vector<Mention> mentions = sought.mentions_in(paragraph.text);
    const std::vector<Mention> taken = mentions.empty() ? mentions : known.mentions_in(paragraph.text);
    for (const Mention& mention : mentions) {
      if (std::ranges::none_of(taken, [&](const Mention& other) {
            return other.at <= mention.at && other.at + other.size >= mention.at + mention.size;
          })) {
        places[mention.entry->source].push_back({&paragraph, mention.at});
      }
    }
  }

  /// An ordinary word stands for one thing only if the summaries list it in most of the chunks that have it. Otherwise
  /// the check would hold every cat of the book to the word for one of them.
  bool is_worth_an_entry(const GlossaryEntry& entry, const std::vector<Place>& places, const Listings& listings) const {
    constexpr size_t k_chunks_in_a_story = 10;
    const bool is_a_name = starts_with_capital(entry.source) && !m_lists.has_trait("capital_nouns");
    if (is_a_name || (entry.gender != Gender::unknown && !is_in_small_letters(entry.source))) {
      return places.size() >= 2;
    }
    std::set<size_t> listed;
    for (const auto& [name, listing] : listings) {
      if (find_whole(name, entry.source) != std::string::npos || find_whole(entry.source, name) != std::string::npos) {
        listed.insert(listing.chunks.begin(), listing.chunks.end());
      }
    }
    std::set<size_t> read;
    for (const Place& place : places) {
      if (m_chunks[place.paragraph->chunk].summary) {
        read.insert(place.paragraph->chunk);
      }
    }
    const size_t meant = std::ranges::count_if(read, [&](size_t chunk) { return listed.contains(chunk); });
    return places.size() >= (m_chunks.size() > k_chunks_in_a_story ? 4 : 2) && meant * 2 >= read.size();
  }

  Candidate candidate_for(const GlossaryEntry& entry, const std::vector<Place>& places) const {
    Candidate candidate{.entry = entry,
                        .chapter = m_chunks[places[0].paragraph->chunk].chapter,
                        .is_nameless = is_in_small_letters(entry.source)};
    candidate.entry.mentions = places.size();
    candidate.entry.category = candidate.is_nameless || entry.gender == Gender::unknown ? k_term : k_character;
    for (const Place& place : {places.front(), places[places.size() / 2]}) {
      if (std::string context = context_at(place.paragraph->text, place.at, m_language);
          std::ranges::count(candidate.contexts, context) == 0) {
        candidate.contexts.push_back(std::move(context));
      }
    }
    return candidate;
  }

  std::span<const Chunk> m_chunks;
  const Language& m_language;
  const WordLists& m_lists;
  std::vector<Paragraph> m_paragraphs;
};

/// The one longer name that ends in this one: 김민준 for 민준, "black cat" for "cat".
template <typename Entries, typename Project>
auto only_longer_name(const GlossaryEntry& entry, Entries& entries, Project project) {
  const auto ends_in_it = [&](const GlossaryEntry& other) {
    return other.source != entry.source && other.source.ends_with(entry.source) && other.category == entry.category &&
           is_whole(other.source, other.source.size() - entry.source.size(), entry.source.size()) &&
           !are_opposite(other.gender, entry.gender);
  };
  return std::ranges::count_if(entries, ends_in_it, project) == 1 ? &*std::ranges::find_if(entries, ends_in_it, project)
                                                                  : nullptr;
}

/// Where a name starts with the family's, its end is the person's own. The last word of a European name is not.
void join_short_forms(std::vector<Candidate>& found, const Glossary& known) {
  std::set<std::string> aliases;
  for (Candidate& candidate : found) {
    GlossaryEntry& entry = candidate.entry;
    Candidate* longer = only_longer_name(entry, found, &Candidate::entry);
    if (candidate.is_nameless && longer != nullptr) {
      longer->entry.aliases.push_back({entry.source});
      longer->entry.mentions += entry.mentions;
      aliases.insert(entry.source);
    } else if (is_unspaced_word(entry.source) && is_character(entry)) {
      const GlossaryEntry* main =
          longer != nullptr ? &longer->entry : only_longer_name(entry, known.entries(), std::identity{});
      entry.same_as = main != nullptr ? main->source : "";
    }
  }
  std::erase_if(found, [&](const Candidate& each) { return aliases.contains(each.entry.source); });
}

}  // namespace

void correct_by_summaries(std::vector<Candidate>& candidates, std::span<const Chunk> chunks, const Language& language) {
  const Listings listings = read_listings(chunks, language);
  const Inflector inflector(language);
  std::set<std::string> sources;
  std::ranges::transform(candidates, std::inserter(sources, sources.end()),
                         [](const Candidate& each) { return each.entry.source; });
  for (Candidate& candidate : candidates) {
    GlossaryEntry& entry = candidate.entry;
    const auto nominative = std::ranges::find_if(listings, [&](const auto& each) {
      return candidate.may_be_oblique && inflector.is_other_case_of(entry.source, each.first);
    });
    if (nominative != listings.end() && !listings.contains(entry.source)) {
      entry.source = sources.insert(nominative->first).second ? nominative->first : "";
    }
    Listing said = look_up(listings, entry.source).value_or(Listing{});
    for (const Alias& alias : entry.aliases) {
      said.add(look_up(listings, alias.source).value_or(Listing{}));
    }
    if (said.lean != 0 && !candidate.is_gender_sure) {
      entry.gender = said.gender();
      entry.category = k_character;
    }
  }
  std::erase_if(candidates, [](const Candidate& each) { return each.entry.source.empty(); });
}

std::vector<Candidate> find_missing_names(std::span<const Chunk> chunks, const Glossary& known,
                                          const Language& language) {
  const WordLists& lists = WordLists::of(language);
  const auto is_idle = [&](const auto& each) {
    return is_everyday_word(each.first, lists) || is_known(each.first, known, lists);
  };
  Listings listed = read_listings(chunks, language);
  std::erase_if(listed, is_idle);
  if (listed.empty()) {
    return {};
  }
  const NameSearch search(chunks, language);
  Listings listings;
  for (const auto& [name, listing] : listed) {
    const std::string spelling = search.as_in_text(name);
    listings[spelling].add(listing);
    // "The black cat" is soon just "the cat".
    if (const auto words = telling_words(spelling, lists); is_in_small_letters(spelling) && words.size() == 1) {
      listings.try_emplace(words[0]);
    }
  }
  std::erase_if(listings, is_idle);
  std::vector<Candidate> found = search.candidates(listings, known);
  join_short_forms(found, known);
  std::ranges::stable_sort(found, std::greater{}, [](const Candidate& each) { return each.entry.mentions; });
  return found;
}

}  // namespace tomeglot
