#include "audition/word_faults.hpp"

#include <algorithm>

#include "book/words.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

bool has_word_of(std::string_view text, const WordLists::Row& words) {
  const std::string folded = fold_case(text);
  return std::ranges::any_of(words, [&](const std::string& word) {
    return is_unspaced_word(word) ? contains(folded, word) : find_whole(folded, word) != std::string::npos;
  });
}

/// A fault must go against something that the source says. One with no such list is given the benefit of the doubt.
bool source_may_say(const FaultSite& site, const std::string& list) {
  const WordLists::Row& words = WordLists::of(site.languages.source).words(list);
  return words.empty() || has_word_of(site.source, words);
}

/// A number's first word, or a short form of it: "пят*" has пять and пяти, but not пятница.
bool is_number_word(std::string_view word, const WordLists::Row& number) {
  const std::string_view pattern = number.at(1);
  const std::string_view stem = trim(pattern, "*");
  return word == stem ||
         (pattern.ends_with('*') && word.starts_with(stem) && count_characters(word.substr(stem.size())) == 1);
}

bool source_has_number(const FaultSite& site, const std::string& value) {
  const std::vector<WordLists::Row>& numbers = WordLists::of(site.languages.source).rows("numbers");
  const auto number = std::ranges::find_if(numbers, [&](const WordLists::Row& row) { return row.front() == value; });
  const auto spells_it = [&](const Token& token) { return is_number_word(token.folded, *number); };
  return find_whole(site.source, value) != std::string::npos ||
         (number != numbers.end() && std::ranges::any_of(tokenize(site.source), spells_it));
}

/// The next one that is known to be a whole word.
std::optional<std::string> greater_number(std::span<const WordLists::Row> greater, const SpareWords& spares) {
  for (const WordLists::Row& number : greater) {
    if (const std::string_view word = trim(number.at(1), "*"); word == number.at(1) || spares.words.contains(word)) {
      return std::string(word);
    }
  }
  return std::nullopt;
}

SpoiledTexts change_digits(const FaultSite& site) {
  constexpr std::string_view k_digits = "0123456789";
  SpoiledTexts texts;
  for (size_t at = site.text.find_first_of(k_digits); at != std::string_view::npos;) {
    const std::string_view figure = site.text.substr(at, site.text.find_first_not_of(k_digits, at) - at);
    if (contains(site.source, figure)) {
      const char other = static_cast<char>('1' + (figure.back() - '0' + 1) % 9);
      texts.push_back(site.with(figure.substr(figure.size() - 1), {&other, 1}));
    }
    at = site.text.find_first_of(k_digits, at + figure.size());
  }
  return texts;
}

Gender other_gender(Gender gender) {
  return gender == Gender::male ? Gender::female : Gender::male;
}

std::string list_for(std::string_view list, Gender gender) {
  return fmt::format("{}.{}", list, k_genders[gender]);
}

/// The first ending of the list that starts with a letter. Later ones are those of irregular verbs.
std::string_view regular_ending(const WordLists& lists, Gender gender, char32_t letter) {
  const WordLists::Row& endings = lists.words(list_for("past", gender));
  const auto ending = std::ranges::find(endings, letter, [](const std::string& each) { return character_at(each, 0); });
  return ending != endings.end() ? std::string_view(*ending) : "";
}

/// Only a form that the text or the lists have is trusted, as the endings would make "пошела" of "пошел".
std::optional<std::string> in_other_gender(const WordLists& lists, const Token& verb, const SpareWords& spares) {
  const Gender gender = gender_of_verb(lists, verb);
  for (const std::string& ending : lists.words(list_for("past", gender))) {
    const std::string_view other = regular_ending(lists, other_gender(gender), character_at(ending, 0));
    if (verb.folded.ends_with(ending) && !other.empty()) {
      std::string form = verb.folded.substr(0, verb.folded.size() - ending.size()).append(other);
      if (spares.words.contains(form) || lists.has("speech_verbs", form)) {
        return form;
      }
    }
  }
  return std::nullopt;
}

/// "he" or "she". It opens the last line of its list.
const std::string& subject_pronoun(const WordLists& lists, Gender gender) {
  return lists.rows(list_for("pronouns", gender)).back().front();
}

/// A pronoun and the verb that agrees with it.
struct GenderedClause {
  Gender gender;
  std::string_view subject;
  std::string_view verb;
  std::string other_verb;
};

std::vector<GenderedClause> gendered_clauses(const FaultSite& site, const SpareWords& spares) {
  const WordLists& lists = WordLists::of(site.languages.target);
  const std::vector<Token> tokens = tokenize(site.text);
  std::vector<GenderedClause> clauses;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const Gender gender = gender_in(lists, "subjects", tokens[index].folded);
    const bool is_tag =
        index > 0 && tokens[index].gap == Gap::space && lists.has("speech_verbs", tokens[index - 1].folded);
    const Token* verb = is_tag ? &tokens[index - 1] : verb_after(lists, tokens, index);
    if (gender != Gender::unknown && verb != nullptr && gender_of_verb(lists, *verb) == gender) {
      if (const auto other = in_other_gender(lists, *verb, spares)) {
        clauses.push_back({gender, tokens[index].text, verb->text, *other});
      }
    }
  }
  return clauses;
}

/// For a language whose verbs show no gender.
SpoiledTexts change_pronoun(const FaultSite& site, Gender gender) {
  const WordLists& lists = WordLists::of(site.languages.target);
  const std::string& own = subject_pronoun(lists, gender);
  const std::string& other = subject_pronoun(lists, other_gender(gender));
  SpoiledTexts texts;
  for (const std::string_view word : words_in(site.text)) {
    const std::string_view rest = site.text.substr(offset_in(site.text, word));
    if (!is_unspaced_word(word) && fold_case(word) == own) {
      texts.push_back(site.with(word, with_capital_of(other, word)));
    } else if (is_unspaced_word(word) && rest.starts_with(own) &&
               !(other.size() > own.size() && rest.starts_with(other))) {  // 彼 is the start of 彼女
      texts.push_back(site.with(rest.substr(0, own.size()), other));
    }
  }
  return texts;
}

}  // namespace

/// It takes out a "not" that stands alone, or puts one before a verb.
SpoiledTexts flip_negation(const FaultSite& site, const SpareWords& /*spares*/) {
  constexpr size_t k_reach = 5;
  const WordLists& lists = WordLists::of(site.languages.target);
  const std::string& plain_not = lists.words("negations").front();
  const std::vector<Token> tokens = tokenize(site.text);
  const auto count_denials_near = [&](size_t index) {
    const size_t first = index - std::min(index, k_reach);
    return std::ranges::count_if(std::span(tokens).subspan(first, std::min(index + k_reach, tokens.size()) - first),
                                 [&](const Token& token) { return lists.has("negations", token.folded); });
  };
  const bool source_denies = source_may_say(site, "negations");
  SpoiledTexts texts;
  for (size_t index = 0; index + 1 < tokens.size(); ++index) {
    const Token& token = tokens[index];
    const Token& next = tokens[index + 1];
    if (next.gap != Gap::space) {
      continue;
    }
    if (token.text == plain_not && source_denies && count_denials_near(index) == 1) {
      texts.push_back(site.with(text_between(token, next), next.text));
    } else if (gender_in(lists, "subjects", token.folded) != Gender::unknown &&
               gender_of_verb(lists, next) != Gender::unknown && count_denials_near(index) == 0) {
      texts.push_back(site.with(next.text, fmt::format("{} {}", plain_not, next.text)));
    }
  }
  return texts;
}

SpoiledTexts change_number(const FaultSite& site, const SpareWords& spares) {
  const std::span<const WordLists::Row> numbers = WordLists::of(site.languages.target).rows("numbers");
  SpoiledTexts texts = change_digits(site);
  for (const Token& token : tokenize(site.text)) {
    for (size_t index = 0; index < numbers.size(); ++index) {
      // The word for 1 is often an article or a pronoun.
      const std::string& value = numbers[index].front();
      if (!is_one_of(value, "0 1") && is_number_word(token.folded, numbers[index]) && source_has_number(site, value)) {
        if (const auto other = greater_number(numbers.subspan(index + 1), spares)) {
          texts.push_back(site.with(token.text, with_capital_of(*other, token.text)));
        }
      }
    }
  }
  return texts;
}

/// It takes a name with the same last letter if it can, which is likely to be in the same case.
SpoiledTexts change_name(const FaultSite& site, const SpareWords& spares) {
  const auto last_letter = [](std::string_view name) { return character_before(name, name.size()); };
  SpoiledTexts alike;
  SpoiledTexts others;
  for (const std::string_view name : names_at(site)) {
    for (const std::string& spare : spares.names) {
      if (character_at(spare, 0) != character_at(name, 0) && !contains(site.text, spare)) {
        (last_letter(spare) == last_letter(name) ? alike : others).push_back(site.with(name, spare));
      }
    }
  }
  return alike.empty() ? others : alike;
}

SpoiledTexts change_gender(const FaultSite& site, const SpareWords& spares) {
  const WordLists& lists = WordLists::of(site.languages.target);
  SpoiledTexts texts;
  if (!can_plant(FaultKind::agreement, site.languages.target)) {
    for (const Gender gender : {Gender::male, Gender::female}) {
      if (source_may_say(site, list_for("pronouns", gender))) {
        std::ranges::move(change_pronoun(site, gender), std::back_inserter(texts));
      }
    }
    return texts;
  }
  for (const auto& [gender, subject, verb, other_verb] : gendered_clauses(site, spares)) {
    if (source_may_say(site, list_for("pronouns", gender))) {
      // The later word first, so that the earlier one stays in its place.
      std::pair first(subject, with_capital_of(subject_pronoun(lists, other_gender(gender)), subject));
      std::pair last(verb, other_verb);
      if (verb.data() < subject.data()) {
        first.swap(last);
      }
      texts.push_back(site.with(last.first, last.second)
                          .replace(offset_in(site.text, first.first), first.first.size(), first.second));
    }
  }
  return texts;
}

SpoiledTexts break_agreement(const FaultSite& site, const SpareWords& spares) {
  return transformed(gendered_clauses(site, spares),
                     [&](const GenderedClause& clause) { return site.with(clause.verb, clause.other_verb); });
}

std::vector<std::string_view> names_at(const FaultSite& site) {
  constexpr size_t k_fewest_letters = 3;
  const WordLists& lists = WordLists::of(site.languages.target);
  std::vector<std::string_view> names;
  for (const GlossaryEntry* entry : site.glossary.find_in(site.source)) {
    if (const size_t at = entry->target.empty() ? std::string::npos : find_whole(site.text, entry->target);
        at != std::string::npos && is_character(*entry)) {
      names.push_back(site.text.substr(at, entry->target.size()));
    }
  }
  for (const Token& token : tokenize(site.text)) {
    const bool is_other_word = lists.has("common", token.folded) || lists.has("titles", token.folded) ||
                               lists.has("not_names", token.folded) ||
                               (lists.has_trait("capital_nouns") && !contains(site.source, token.text));
    if (token.capital && !token.opens && !is_other_word && count_characters(token.text) >= k_fewest_letters &&
        is_small_letter(character_before(token.text, token.text.size()))) {
      names.push_back(token.text);
    }
  }
  return names;
}

}  // namespace tomeglot
