#include "glossary/scan.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "book/tags.hpp"
#include "glossary/inflection.hpp"
#include "glossary/scan/name_form.hpp"
#include "text/alphabet.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_short_story = 60'000;  ///< in bytes

std::vector<std::string> emphasised_in(const Unit& unit) {
  std::vector<std::string> texts;
  const std::vector<Piece> pieces = split_tags(unit.text);
  for (size_t index = 0; index + 2 < pieces.size(); ++index) {
    const std::optional<Tag>& tag = pieces[index].tag;
    if (tag && *tag == tag_for(Code::Meaning::emphasis, tag->number) && pieces[index + 2].tag == tag->closing()) {
      texts.emplace_back(pieces[index + 1].text);
    }
  }
  return texts;
}

/// An imprint, a colophon or a notice of copyright: a short chapter with several of the trade's words.
std::set<int> publishers_pages(const std::vector<ScanPassage>& passages, const WordLists& lists) {
  constexpr size_t k_longest = 5000;  // bytes
  std::map<int, std::string> chapters;
  size_t book_bytes = 0;
  for (const ScanPassage& passage : passages) {
    std::string& text = chapters[passage.chapter];
    text += text.size() <= k_longest ? passage.text + " " : "";
    book_bytes += passage.text.size();
  }
  std::set<int> pages;
  for (const auto& [chapter, text] : chapters) {
    const std::string folded = text.size() <= std::min(k_longest, book_bytes / 3) ? fold_case(text) : "";
    if (std::ranges::count_if(lists.words("imprint"), [&](const auto& word) { return contains(folded, word); }) >= 2) {
      pages.insert(chapter);
    }
  }
  return pages;
}

/// Headings are left out, as their capitals mean nothing.
std::vector<ScanPassage> passages_of(const Book& book, const WordLists& lists) {
  std::vector<ScanPassage> passages;
  for (const Unit& unit : book.units) {
    if (unit.skipped.empty() && unit.role != UnitRole::heading && unit.role != UnitRole::label) {
      passages.push_back({plain_text(unit.text), unit.chapter, emphasised_in(unit)});
    }
  }
  const std::set<int> no_story = publishers_pages(passages, lists);
  std::erase_if(passages, [&](const ScanPassage& passage) { return no_story.contains(passage.chapter); });
  for (ScanPassage& passage : passages) {
    passage.tokens = tokenize(passage.text);
  }
  return passages;
}

/// A name that comes once cannot be inconsistent. In a long book, neither do two mentions prove that it is one.
bool is_worth_an_entry(const NameGroup& group, size_t book_bytes) {
  const NameForm& head = *group[0];
  const size_t mentions = count_mentions(group);
  if (book_bytes < k_short_story) {
    return mentions >= 2;
  }
  return mentions >= (head.category == k_term || head.category == k_organization ? 4 : 3);
}

/// "The Embassy" and "Hark!" have capitals, but need no entry. "The Hatter", who speaks, does, and so does a word
/// that the book keeps using as a name.
bool is_a_mere_word(const NameGroup& group, size_t book_bytes, const SystemDictionary& dictionary,
                    const WordLists& lists) {
  const NameForm& head = *group[0];
  const Evidence& evidence = head.evidence;
  const size_t a_theme = evidence.plain_words ? 20 : (book_bytes < k_short_story ? 3 : 8);
  const bool is_noun = evidence.articled * 2 > head.count();
  const bool is_somebody = evidence.acts > (is_noun ? 1 : 0) ||
                           (!is_noun && (evidence.owns > 0 || gender_by_pronouns(evidence) != Gender::unknown ||
                                         gender_in(lists, "given", head.words[0]) != Gender::unknown));
  return starts_with_capital(head.text) && count_mentions(group) < a_theme && !is_somebody &&
         (is_noun || head.category != k_location) &&
         std::ranges::all_of(
             group,
             [&](const NameForm* form) {
               return form->title.empty() && form->words.size() == 1 && dictionary.has(form->words[0]);
             });
}

std::vector<Occurrence> occurrences_of(const NameGroup& group) {
  std::vector<Occurrence> occurrences;
  for (const NameForm* form : group) {
    occurrences.insert(occurrences.end(), form->occurrences.begin(), form->occurrences.end());
  }
  std::ranges::sort(occurrences, {}, [](const Occurrence& each) { return std::pair(each.passage, each.at); });
  return occurrences;
}

/// One for each of the commonest forms, so that a model can tell if they are different people. The rest are from all
/// over the book.
std::vector<std::string> contexts_of(const NameGroup& group, const std::vector<Occurrence>& occurrences,
                                     const std::vector<ScanPassage>& passages, const Language& language) {
  constexpr size_t k_contexts = 3;
  std::vector<Occurrence> choices;
  for (const NameForm* form : group.size() > 1 ? group : NameGroup{}) {
    choices.push_back(form->occurrences[0]);
  }
  for (size_t index = 0; index < k_contexts; ++index) {
    choices.push_back(occurrences[index * occurrences.size() / k_contexts]);
  }
  std::vector<std::string> contexts;
  std::set<size_t> quoted;
  for (const Occurrence& occurrence : choices) {
    if (contexts.size() < k_contexts && quoted.insert(occurrence.passage).second) {
      contexts.push_back(context_at(passages[occurrence.passage].text, occurrence.at, language));
    }
  }
  return contexts;
}

/// Ruby may cover a name whole, word by word, or all but its suffix.
std::string reading_of(std::string_view name, const Book& book) {
  std::string reading;
  bool any = false;
  for (size_t at = 0; at < name.size();) {
    size_t end = name.size();
    while (end > at && !book.readings.contains(std::string(name.substr(at, end - at)))) {
      --end;
    }
    const size_t start = at;
    const bool is_kanji = is_han(next_character(name, at));
    // How a single kanji is read elsewhere says nothing about this name.
    if (end > at || (end == at && start == 0 && std::ranges::none_of(to_utf32(name.substr(at)), is_han))) {
      reading += book.readings.at(std::string(name.substr(start, end - start)));
      at = end;
      any = true;
    } else if (is_kanji && !any) {
      return "";
    } else {
      reading += name.substr(start, at - start);
    }
  }
  return any ? reading : "";
}

GlossaryEntry entry_of_group(const NameGroup& group, const Book& book, const WordLists& lists) {
  constexpr size_t k_most_aliases = 8;
  GlossaryEntry entry{.source = group[0]->text,
                      .category = std::string(group[0]->category),
                      .reading = reading_of(group[0]->text, book),
                      .mentions = count_mentions(group),
                      .origin = Origin::scan};
  entry.gender = is_character(entry) ? judge_gender(group, lists) : Gender::unknown;
  for (const NameForm* form : std::span(group).subspan(1)) {
    // A rare form is found anyway, through the alias that it holds.
    const bool is_covered = std::ranges::any_of(
        group, [&](const NameForm* other) { return other != form && contains(form->text, other->text); });
    const bool is_new =
        form->text != entry.source && std::ranges::count(entry.aliases, form->text, &Alias::source) == 0;
    if (is_new && entry.aliases.size() < k_most_aliases &&
        (!is_covered || (form->count() > 1 && is_character(entry)))) {
      entry.aliases.push_back({form->text});
    }
  }
  return entry;
}

}  // namespace

bool can_scan(const Language& language) {
  const auto has_a_capital = [](char32_t letter) { return to_upper(letter) != letter; };
  // Georgian has capitals, but does not start a name with one.
  return !WordLists::of(language).words("surnames").empty() ||
         (language.code != "ka" && std::ranges::any_of(alphabet_of(language), has_a_capital));
}

std::string context_at(std::string_view text, size_t at, const Language& language) {
  const size_t reach = language.spaces_between_sentences ? 50 : 20;
  return keep_end(text.substr(0, at), reach) + keep_start(text.substr(at), 2 * reach);
}

NameScan scan_names(const Book& book, const Language& language) {
  const WordLists& lists = WordLists::of(language);
  const std::vector<ScanPassage> passages = passages_of(book, lists);
  std::vector<NameForm> forms =
      language.spaces_between_sentences ? find_capitalised(passages, language) : find_unspaced(passages, lists);
  const SystemDictionary dictionary(language);
  reconsider_forms(forms, lists, dictionary);
  std::ranges::move(find_coinages(passages, lists, dictionary), std::back_inserter(forms));
  std::ranges::sort(forms, [](const NameForm& a, const NameForm& b) {
    return a.count() != b.count() ? a.count() > b.count() : a.text < b.text;
  });

  const size_t book_bytes = sum_of(passages, [](const ScanPassage& passage) { return passage.text.size(); });
  std::vector<NameGroup> groups = group_forms(forms, lists);
  std::erase_if(groups, [&](const NameGroup& group) {
    return !is_worth_an_entry(group, book_bytes) || is_a_mere_word(group, book_bytes, dictionary, lists);
  });
  std::ranges::stable_sort(groups, std::greater{}, count_mentions);

  NameScan scan;
  for (const NameGroup& group : groups) {
    const std::vector<Occurrence> occurrences = occurrences_of(group);
    scan.candidates.push_back({entry_of_group(group, book, lists), passages[occurrences[0].passage].chapter,
                               contexts_of(group, occurrences, passages, language)});
    Candidate& candidate = scan.candidates.back();
    for (const Occurrence& occurrence : occurrences) {
      candidate.chapters.insert(passages[occurrence.passage].chapter);
    }
    candidate.is_gender_sure = is_beyond_doubt(candidate.entry.gender, group, lists);
    candidate.may_be_oblique = Inflector(language).has_cases() && (group[0]->evidence.acts == 0 || group[0]->inflected);
  }
  link_people(groups, scan.candidates, lists);
  scan.narrators = find_narrators(passages, groups, scan.candidates, lists);
  return scan;
}

}  // namespace tomeglot
