#include "checks/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "checks/finding_kinds.hpp"
#include "checks/misspellings.hpp"
#include "text/unicode.hpp"

// The source says which names to expect, and how many words they have. Words of the translation that are forms of
// them are struck off. What is still owed is then looked for among the rest, as a word that is nearly right.
namespace tomeglot {
namespace {

/// By its capital where that tells, or else by the list of first names.
bool is_a_name(const Token& word, const WordLists& lists) {
  if (!word.capital || lists.has("common", word.folded) || lists.has("titles", word.folded) ||
      lists.has("not_names", word.folded) || count_characters(word.text) < 3) {
    return false;
  }
  if (word.opens || lists.has_trait("capital_nouns")) {
    return gender_in(lists, "given", word.folded) != Gender::unknown && !lists.has("also_words", word.folded);
  }
  return true;
}

/// Whether a translation may have a name for this word of the source. Unlike `is_a_name` it errs towards yes: "for
/// Christ's sake" explains a capital too.
bool may_be_a_name(const std::vector<Token>& words, size_t index, const WordLists& lists) {
  const Token& word = words[index];
  if (!word.capital || lists.has("common", word.folded) || lists.has("titles", word.folded)) {
    return false;
  }
  const bool is_somebody = index + 1 < words.size() && (words[index + 1].gap == Gap::apostrophe ||
                                                        lists.has("speech_verbs", words[index + 1].folded));
  const bool is_proper = lists.has("not_names", word.folded) || (is_somebody && word.opens);
  return is_a_name(word, lists) || (!lists.has_trait("capital_nouns") && is_proper);
}

/// "Indian" beside "India" in the source accounts for a longer word in the translation.
bool is_built_on(const Token& token, const ExpectedName& name) {
  return token.capital && name.has_lookalike &&
         std::ranges::any_of(name.words, [&](const NameWord& word) { return token.folded.starts_with(word.forms[0]); });
}

std::unordered_set<std::string_view> distinct_words(std::string_view text) {
  const std::vector<std::string_view> words = split_spaced_words(text);
  return {words.begin(), words.end()};
}

/// A long paragraph says the same words again and again, so each is compared with the names only once.
class NameInspector {
 public:
  explicit NameInspector(const Sample& sample)
      : m_sample(sample),
        m_lists(WordLists::of(sample.languages.target)),
        m_names(expected_names(sample)),
        m_tokens(tokenize(sample.translation)),
        m_owners(m_tokens.size()) {}

  NameCheck review() {
    strike_off_words();
    strike_off_strings();
    const std::vector<bool> wrong = find_wrong_words();
    for (size_t first = 0, end = 0; first < m_tokens.size(); first = end) {
      bool right = m_owners[first] != nullptr;
      for (end = first;
           end == first || (end < m_tokens.size() && m_owners[end] == m_owners[first] && m_tokens[end].joins());
           ++end) {
        right = right && !wrong[end];
      }
      if (right) {
        m_check.kept.push_back(m_owners[first]->entry);
      }
    }
    for (const ExpectedName& name : m_names) {
      if (!name.present && name.required && !has_title_instead(name.entry->gender)) {
        m_check.faults.push_back({.entry = name.entry, .source = name.source, .right = name.target});
      }
    }
    return std::move(m_check);
  }

 private:
  struct NearName {
    ExpectedName* name;
    NearForm near;
  };

  bool has_title_instead(Gender gender) {
    if (!m_by_title.contains(gender)) {
      m_by_title[gender] = is_called_by_title(gender, m_sample);
    }
    return m_by_title[gender];
  }

  void strike_off_words() {
    const FormMatcher matcher(m_names, m_sample.languages.target);
    std::unordered_map<std::string_view, std::set<ExpectedName*>> rendered;
    for (size_t index = 0; index < m_tokens.size(); ++index) {
      const auto [names, is_new] = rendered.try_emplace(m_tokens[index].text);
      if (is_new) {
        names->second = matcher.names_rendered_by(m_tokens[index]);
      }
      // Relatives share a surname. It belongs with the word before it, or else to whoever is owed the most.
      const auto claim = [&](const ExpectedName* name) {
        return std::pair(index > 0 && m_tokens[index].joins() && m_owners[index - 1] == name, name->owed);
      };
      ExpectedName*& owner = m_owners[index];
      for (ExpectedName* name : names->second) {
        name->present = true;
        owner = owner == nullptr || claim(name) > claim(owner) ? name : owner;
      }
      if (owner != nullptr) {
        --owner->owed;
      }
    }
  }

  /// For the scripts without spaces. The longest go first, as one name may be the start of another.
  void strike_off_strings() {
    std::vector<std::pair<std::string_view, ExpectedName*>> strings;
    for (ExpectedName& name : m_names) {
      for (const std::string& string : name.strings) {
        strings.emplace_back(string, &name);
        name.present = name.present || find_whole(m_sample.translation, string) != std::string::npos;
      }
    }
    std::ranges::stable_sort(strings, std::greater{}, [](const auto& each) { return each.first.size(); });
    std::string rest = m_sample.translation;
    for (const auto& [string, name] : strings) {
      for (size_t at = find_whole(rest, string); at != std::string::npos; at = find_whole(rest, string, at)) {
        rest.replace(at, string.size(), string.size(), ' ');
        --name->owed;
        m_check.kept.push_back(name->entry);
      }
    }
    for (const auto& [string, name] : strings) {
      const bool is_telling = count_characters(string) > 3 && !name->has_lookalike;
      if (name->owed <= 0 && !is_telling) {
        continue;
      }
      for (const std::string_view near : find_near_strings(rest, string)) {
        if (name->owed > 0 || is_telling) {
          const size_t at = near.data() - rest.data();
          add_fault(*name, std::string(near), at, std::string(string));
          rest.replace(at, near.size(), near.size(), ' ');
        }
      }
    }
  }

  /// The names that a word is near enough to be a misspelling of.
  std::vector<NearName> names_near(size_t index) {
    const Token& token = m_tokens[index];
    const LetterSet letters = letters_in(token.folded);
    std::vector<NearName> names;
    for (ExpectedName& name : m_names) {
      if (is_built_on(token, name)) {
        name.present = true;
      } else if (m_owners[index] == nullptr && may_be_near(token, letters, name)) {
        if (auto near = nearest_form(token, name);
            near && near->distance <= reach_of_misspelling(token, near->length)) {
          names.push_back({&name, std::move(*near)});
        }
      }
    }
    return names;
  }

  std::vector<bool> find_wrong_words() {
    struct Suspect {
      size_t token;
      ExpectedName* name;
      NearForm near;
    };
    std::vector<Suspect> suspects;
    std::unordered_map<std::string_view, std::vector<NearName>> known;
    for (size_t index = 0; index < m_tokens.size(); ++index) {
      const auto [names, is_new] = known.try_emplace(m_tokens[index].text);
      if (is_new) {
        names->second = names_near(index);
      }
      for (const NearName& each : names->second) {
        suspects.push_back({index, each.name, each.near});
      }
    }
    std::ranges::stable_sort(suspects, {},
                             [](const Suspect& each) { return std::pair(each.near.distance, -each.name->owed); });
    std::vector<bool> wrong(m_tokens.size());
    for (const auto& [index, name, near] : suspects) {
      const Token& token = m_tokens[index];
      if (m_owners[index] == nullptr && is_meant_as(token, *name, near)) {
        m_owners[index] = name;
        wrong[index] = true;
        add_fault(*name, std::string(token.text), token.text.data() - m_sample.translation.data(), near.form);
      }
    }
    blame_strangers(wrong);
    std::ranges::stable_sort(m_check.faults, {}, &NameFault::at);
    return wrong;
  }

  /// A name that is nothing like ours is wrong too, if ours is still owed and the source has no other to explain it.
  void blame_strangers(std::vector<bool>& wrong) {
    const auto name =
        std::ranges::find_if(m_names, [](const ExpectedName& each) { return each.owed > 0 && each.required; });
    if (name == m_names.end()) {
      return;
    }
    std::unordered_set<std::string_view> explained = distinct_words(m_sample.source);
    for (const ExpectedName& each : m_names) {
      explained.merge(distinct_words(each.entry->target));  // as a title that the lists lack
    }
    std::vector<size_t> strangers;
    for (size_t index = 0; index < m_tokens.size(); ++index) {
      if (m_owners[index] == nullptr && is_a_name(m_tokens[index], m_lists) &&
          !explained.contains(m_tokens[index].text)) {
        strangers.push_back(index);
      }
    }
    if (strangers.empty() || strangers.size() <= count_unlisted_names()) {
      return;
    }
    if (strangers.size() > 1) {  // no telling which
      add_fault(*name, "", 0, name->target);
      return;
    }
    const Token& token = m_tokens[strangers[0]];
    m_owners[strangers[0]] = &*name;
    wrong[strangers[0]] = true;
    add_fault(*name, std::string(token.text), token.text.data() - m_sample.translation.data(), name->target);
  }

  /// The source's names that have no known rendering, and that the translation does not just copy.
  size_t count_unlisted_names() const {
    if (!m_sample.languages.source.spaces_between_sentences) {
      return m_tokens.size();
    }
    const WordLists& lists = WordLists::of(m_sample.languages.source);
    const std::vector<Token> words = tokenize(m_sample.source);
    const std::unordered_set<std::string_view> copied = distinct_words(m_sample.translation);
    std::unordered_set<std::string_view> listed;
    for (const ExpectedName& name : m_names) {
      listed.insert(name.source_words.begin(), name.source_words.end());
    }
    const auto starts_with_listed = [&](std::string_view word) {
      return std::ranges::any_of(character_starts(word),
                                 [&](size_t end) { return listed.contains(word.substr(0, end)); });
    };
    return std::ranges::count_if(words, [&](const Token& word) {
      const bool may_show =
          !m_lists.has_trait("capital_nouns") || gender_in(lists, "given", word.folded) != Gender::unknown;
      return may_show && may_be_a_name(words, &word - words.data(), lists) && !starts_with_listed(word.text) &&
             !copied.contains(word.text);
    });
  }

  /// The less else the word could be, the further off it may be.
  bool is_meant_as(const Token& token, const ExpectedName& name, const NearForm& near) const {
    const bool looks_like_a_name = is_a_name(token, m_lists) || (token.capital && !token.opens && near.distance <= 1);
    if (m_lists.has("common", token.folded) || m_lists.has("titles", token.folded)) {
      return false;
    }
    if (near.distance == 0) {
      return true;
    }
    if (name.owed <= 0) {
      return !name.has_lookalike && near.distance <= 1 && token.capital && near.length >= (looks_like_a_name ? 4 : 5);
    }
    if (looks_like_a_name) {
      return near.distance <= reach_of_misspelling(token, near.length);
    }
    return near.distance <=
           (token.capital ? std::max<size_t>(1, near.length / 3) : reach_of_misspelling(token, near.length));
  }

  void add_fault(ExpectedName& name, std::string wrong, size_t at, const std::string& right) {
    name.present = true;
    --name.owed;
    m_check.faults.push_back({name.entry, name.source, std::move(wrong), at, right});
  }

  const Sample& m_sample;
  const WordLists& m_lists;
  std::vector<ExpectedName> m_names;
  std::vector<Token> m_tokens;
  std::vector<ExpectedName*> m_owners;  ///< for each token
  std::map<Gender, bool> m_by_title;
  NameCheck m_check;
};

}  // namespace

NameCheck inspect_names(const Sample& sample) {
  return sample.glossary == nullptr ? NameCheck{} : NameInspector(sample).review();
}

std::vector<std::string> check_names(const Sample& sample) {
  return transformed(inspect_names(sample).faults, [](const NameFault& fault) {
    return fault.wrong.empty()
               ? fmt::format(R"("{}" should be rendered as "{}", which is missing)", fault.source, fault.right)
               : fmt::format(R"("{}" should be "{}")", fault.wrong, fault.right);
  });
}

}  // namespace tomeglot
