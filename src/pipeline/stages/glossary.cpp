#include "pipeline/stages/glossary.hpp"

#include <algorithm>

#include "book/reserved.hpp"
#include "book/words.hpp"
#include "checks/finding_kinds.hpp"
#include "checks/names.hpp"
#include "glossary/tokens.hpp"
#include "pipeline/prompting/briefing.hpp"
#include "pipeline/prompting/schemas.hpp"
#include "pipeline/replies/cleaning.hpp"
#include "pipeline/stages/identities.hpp"
#include "text/alphabet.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_junk = "junk";
constexpr size_t k_longest_rendering = 80;
constexpr size_t k_most_forms = 6;
constexpr size_t k_most_aliases = 5;

/// Short words are titles and particles. Without spaces, a shared name shows as two characters in a row.
bool share_a_word(std::string_view first, std::string_view second) {
  const std::vector<std::string_view> words = words_in(first);
  const std::vector<std::string_view> others = words_in(second);
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = words[index];
    if (is_unspaced_word(word) ? index > 0 && contains(second, std::string(words[index - 1]).append(word))
                               : count_characters(word) > 3 && std::ranges::count(others, word) > 0) {
      return true;
    }
  }
  return contains(first, second) || contains(second, first);
}

/// The aliases whose rendering does not follow from the name's, or from that of a shorter alias.
std::vector<std::string> nicknames_of(const GlossaryEntry& entry) {
  std::vector<std::string> nicknames;
  for (const Alias& alias : entry.aliases) {
    const auto is_inside = [&](const Alias& other) { return other != alias && contains(alias.source, other.source); };
    // Without spaces, there is no telling which part of the target is 月棠.
    const bool follows = is_unspaced_word(alias.source) ? contains(alias.source, entry.source)
                                                        : share_a_word(alias.source, entry.source);
    if (nicknames.size() < k_most_aliases && alias.target.empty() && !follows &&
        std::ranges::none_of(entry.aliases, is_inside)) {
      nicknames.push_back(alias.source);
    }
  }
  return nicknames;
}

std::string present_candidate(const Candidate& candidate) {
  const GlossaryEntry& entry = candidate.entry;
  std::vector<std::string> remarks;
  if (!entry.reading.empty()) {
    remarks.push_back("read " + entry.reading);
  }
  if (entry.gender != Gender::unknown) {
    remarks.emplace_back(k_genders[entry.gender]);
  }
  if (candidate.is_nameless) {
    remarks.emplace_back("has no name, and recurs");
  }
  if (!entry.same_as.empty()) {
    remarks.push_back("taken for " + entry.same_as);
  }
  const std::vector<std::string> nicknames = nicknames_of(entry);
  std::vector<std::string> aliases = disputable_aliases(entry);
  std::erase_if(aliases, [&](const std::string& alias) { return std::ranges::count(nicknames, alias) > 0; });
  if (!aliases.empty()) {
    remarks.push_back("also called: " + join(aliases, ", "));
  }
  if (!nicknames.empty()) {
    remarks.push_back("nicknames: " + join(nicknames, ", "));
  }
  std::string text = "- " + entry.source + (remarks.empty() ? "" : " (" + join(remarks, "; ") + ")");
  for (const std::string& context : candidate.contexts) {
    text += "\n  > " + tidy_line(context);
  }
  return text;
}

std::vector<const GlossaryEntry*> settled_namesakes(const Glossary& glossary, NameList names) {
  constexpr size_t k_most_settled = 15;
  std::vector<const GlossaryEntry*> settled;
  for (const GlossaryEntry& entry : glossary.entries()) {
    if (settled.size() < k_most_settled && !entry.target.empty() &&
        std::ranges::any_of(names, [&](const Candidate* name) { return are_namesakes(name->entry, entry); })) {
      settled.push_back(&entry);
    }
  }
  return settled;
}

/// A small model copies a name as it stands, unless the grammar denies it the letters.
Json rendering_schema(std::string_view sources, const Language& target) {
  std::string denied = target.writes_latin() ? "" : "A-Za-z";
  const std::u32string letters = to_utf32(sources);
  for (const char32_t letter : std::set(letters.begin(), letters.end())) {
    if (letter > U'z' && is_letter(letter) && !target.writes(letter)) {
      append_character(denied, letter);
    }
  }
  return {{"type", "string"}, {"pattern", fmt::format(R"(^[^{}"\\\x00-\x1f]{{1,{}}}$)", denied, k_longest_rendering)}};
}

/// Empty unless it is a name in the target's script, and not talk about one.
std::string read_rendering(const Json& value, std::string_view source, const LanguagePair& languages) {
  const Language& target = languages.target;
  const std::string text = clean_reply(text_of(value), source);
  const bool is_foreign =
      std::ranges::any_of(to_utf32(text), [&](char32_t each) { return is_letter(each) && !target.writes(each); });
  const size_t length = count_characters(text);
  const bool is_sound = has_letters(text) && !is_foreign && !find_reserved(text) && length < k_longest_rendering &&
                        length <= 20 + 6 * count_characters(source) && text.find_first_of("|=;(") == std::string::npos;
  return is_sound && check_additions({std::string(source), text, languages}).empty() ? text : "";
}

/// A false form would let a wrong name pass the check.
bool looks_like_a_form(std::string_view form, std::string_view target) {
  return form != target && !is_unspaced_word(target) &&
         std::ranges::equal(words_in(form), words_in(target), [](std::string_view word, std::string_view headword) {
           return to_utf32(word)[0] == to_utf32(headword)[0] &&
                  count_characters(word) + 1 >= count_characters(headword) &&
                  count_characters(word) <= count_characters(headword) + 4;
         });
}

/// Mends a settled name that the model has spelled otherwise inside a longer one.
void follow_settled_names(GlossaryEntry& entry, const BookSetup& setup) {
  const Checker checker{setup.languages, setup.glossary, std::nullopt, Gender::unknown};
  for (const NameFault& fault : inspect_names(checker.sample(entry.source, entry.target)).faults) {
    if (!fault.wrong.empty()) {
      entry.target = replace_all(entry.target, fault.wrong, fault.right);
      entry.forms.clear();
    }
  }
}

/// A model gives any entry a capital, which the check would then look for.
std::string in_small_letters(std::string_view target, const Language& language) {
  size_t rest = 0;
  std::string first;
  append_character(first, to_lower(next_character(target, rest)));
  return WordLists::of(language).has_trait("capital_nouns") ? std::string(target) : first.append(target.substr(rest));
}

/// What the model may correct. The user's own row only ever gets a target.
void read_kind(const Json& item, const Candidate& name, GlossaryEntry& entry, const LanguagePair& languages) {
  if (name.is_nameless) {  // its words agree with the noun of the translation, whatever its sex
    entry.gender = Gender::unknown;
    entry.target = in_small_letters(entry.target, languages.target);
    return;
  }
  const WordLists& lists = WordLists::of(languages.target);
  if (const std::vector<std::string_view> words = words_in(entry.target);
      lists.has_trait("small_titles") && words.size() > 1 &&
      gender_in(lists, "honorifics", fold_case(words[0])) != Gender::unknown) {
    entry.target = in_small_letters(entry.target, languages.target);
  }
  const std::string category = text_of(member(item, "category"));
  if (category == k_character || category == k_location || category == k_organization || category == k_term) {
    entry.category = category;
  }
  if (const Gender gender = parse_gender(text_of(member(item, "gender")));
      gender != Gender::unknown && !name.is_gender_sure && entry.category == k_character) {
    entry.gender = gender;
  }
  // Its link rested on the scan's view of it.
  if (!is_character(entry) || are_opposite(entry.gender, name.entry.gender)) {
    entry.same_as.clear();
  }
  if (const std::string form = tidy_term(text_of(member(item, "dictionary_form")));
      name.may_be_oblique && Inflector(languages.source).is_other_case_of(entry.source, form)) {
    entry.source = form;
  }
}

NameAnswer read_name(const Json& item, const Candidate& name, const BookSetup& setup) {
  // The scan has seen every mention, and the model three.
  constexpr size_t k_mentions_of_a_sure_character = 20;
  const Language& language = setup.languages.target;
  GlossaryEntry entry = name.entry;
  const bool is_sure = entry.origin == Origin::person ||
                       (entry.gender != Gender::unknown && entry.mentions >= k_mentions_of_a_sure_character);
  if (text_of(member(item, "category")) == k_junk && !is_sure) {
    return {NameOutcome::junk};
  }
  entry.target = read_rendering(member(item, "target"), entry.source, setup.languages);
  if (entry.target.empty()) {
    return {NameOutcome::failed, {}, fmt::format("the reply has no {} name for {}", language.name, entry.source)};
  }
  read_kind(item, name, entry, setup.languages);
  for (const Json& value : member(item, "forms")) {
    const std::string form = read_rendering(value, entry.source, setup.languages);
    if (entry.forms.size() < k_most_forms && looks_like_a_form(form, entry.target) &&
        std::ranges::count(entry.forms, form) == 0) {
      entry.forms.push_back(form);
    }
  }
  const std::vector<std::string> nicknames = nicknames_of(entry);
  for (const Json& nickname : member(item, "nicknames")) {
    if (const std::string source = text_of(member(nickname, "source")); std::ranges::count(nicknames, source) > 0) {
      std::ranges::find(entry.aliases, source, &Alias::source)->target =
          read_rendering(member(nickname, "target"), source, setup.languages);
    }
  }
  follow_settled_names(entry, setup);
  entry.origin = Origin::model;
  return {NameOutcome::kept, std::move(entry)};
}

}  // namespace

bool are_namesakes(const GlossaryEntry& first, const GlossaryEntry& second) {
  return share_a_word(first.source, second.source);
}

Question ask_for_names(const BookSetup& setup, NameList names) {
  constexpr double k_tokens_for_a_name = 220;
  std::vector<std::string> sources;
  std::vector<std::string> nicknames;
  std::vector<std::string> presented;
  for (const Candidate* name : names) {
    sources.push_back(name->entry.source);
    std::ranges::move(nicknames_of(name->entry), std::back_inserter(nicknames));
    presented.push_back(present_candidate(*name));
  }
  const Json rendering = rendering_schema(join(sources, "") + join(nicknames, ""), setup.languages.target);
  Json fields = {{"source", choice_schema({sources.begin(), sources.end()})}};
  if (std::ranges::any_of(names, &Candidate::may_be_oblique)) {
    fields["dictionary_form"] = string_schema(k_longest_rendering);
  }
  fields.update({{"category", choice_schema({k_character, k_location, k_organization, k_term, k_junk})},
                 {"gender", choice_schema({"male", "female", "unknown"})},
                 {"target", rendering},
                 {"forms", array_schema(rendering, k_most_forms)}});
  if (!nicknames.empty()) {
    const Json nickname =
        object_schema({{"source", choice_schema({nicknames.begin(), nicknames.end()})}, {"target", rendering}});
    fields["nicknames"] = array_schema(nickname, std::min(nicknames.size(), k_most_aliases));
  }
  Json entries = array_schema(object_schema(fields), names.size());
  entries["minItems"] = names.size();
  const std::vector<const GlossaryEntry*> settled = settled_namesakes(setup.glossary, names);
  const auto describe = [](const GlossaryEntry* each) {
    return describe_entry({.source = each->source, .target = each->target});
  };
  Json reply = {{"entries", entries}};
  reply.update(identity_fields(names, settled));
  return {.prompt = "glossary",
          .values = {{"glossary", join(settled, "\n", describe)}, {"source", join(presented, "\n")}},
          .schema = to_text(object_schema(reply)),
          .reply_tokens = k_tokens_for_a_name * static_cast<double>(names.size() + 1)};
}

std::vector<NameAnswer> read_names(const BookSetup& setup, NameList names, const Answer& answer) {
  const auto items = answer.and_then([](const std::string& reply) { return read_list(reply, "entries"); });
  if (!items) {
    return std::vector(names.size(), NameAnswer{.problem = items.error().message});
  }
  std::vector<NameAnswer> answers;
  for (const Candidate* name : names) {
    const std::string& source = name->entry.source;
    const auto item = std::find_if(items->begin(), items->end(),
                                   [&](const Json& each) { return text_of(member(each, "source")) == source; });
    NameAnswer read =
        item == items->end() ? NameAnswer{.problem = "the reply lacks " + source} : read_name(*item, *name, setup);
    // A model that has lost its place gives the last rendering again.
    const auto has_its_target = [&](const NameAnswer& other) {
      return other.entry.target == read.entry.target && !are_namesakes(other.entry, read.entry);
    };
    if (read.outcome == NameOutcome::kept && std::ranges::any_of(answers, has_its_target)) {
      read = {.problem = "the reply gives another name's rendering for " + source};
    }
    answers.push_back(std::move(read));
  }
  read_identities(find_json(*answer), names, settled_namesakes(setup.glossary, names), answers);
  return answers;
}

}  // namespace tomeglot
