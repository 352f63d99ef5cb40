#include "checks/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checks/each_check.hpp"
#include "checks/renderings.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

// The source says which names to expect, and how many words they have. Words of the translation that are forms of
// them are struck off. What is still owed is then looked for among the rest, as a word that is nearly right.
namespace tomeglot {
namespace {

class NameReviewer {
 public:
  explicit NameReviewer(const Sample& sample)
      : m_sample(sample),
        m_lists(WordLists::of(sample.languages.target)),
        m_names(expected_names(sample)),
        m_tokens(tokenize(sample.translation, m_lists)),
        m_owners(m_tokens.size()) {}

  NameReview review() {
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
        m_review.kept.push_back(m_owners[first]->entry);
      }
    }
    for (const ExpectedName& name : m_names) {
      if (!name.present && name.required) {
        m_review.faults.push_back({.entry = name.entry, .source = name.source, .right = name.target});
      }
    }
    return std::move(m_review);
  }

 private:
  void strike_off_words() {
    const FormMatcher matcher(m_sample.languages.target);
    for (size_t index = 0; index < m_tokens.size(); ++index) {
      // Relatives share a surname. It belongs with the word before it, or else to whoever is owed the most.
      const auto claim = [&](const ExpectedName* name) {
        return std::pair(index > 0 && m_tokens[index].joins() && m_owners[index - 1] == name, name->owed);
      };
      ExpectedName*& owner = m_owners[index];
      for (ExpectedName& name : m_names) {
        if (matcher.renders(m_tokens[index], name)) {
          name.present = true;
          owner = owner == nullptr || claim(&name) > claim(owner) ? &name : owner;
        }
      }
      if (owner != nullptr) {
        --owner->owed;
      }
    }
  }

  /// For the scripts without spaces.
  void strike_off_strings() {
    std::string rest = m_sample.translation;
    for (ExpectedName& name : m_names) {
      for (const std::string& string : name.strings) {
        name.present = name.present || contains(m_sample.translation, string);
        for (size_t at = rest.find(string); at != std::string::npos && name.owed > 0; at = rest.find(string, at)) {
          rest.replace(at, string.size(), string.size(), ' ');
          --name.owed;
          m_review.kept.push_back(name.entry);
        }
      }
    }
    for (ExpectedName& name : m_names) {
      for (const std::string& string : name.strings) {
        for (auto near = find_near_string(rest, string); near && name.owed > 0; near = find_near_string(rest, string)) {
          add_fault(name, m_sample.translation.substr(near->first, near->second), near->first, string);
          rest.replace(near->first, near->second, near->second, ' ');
        }
      }
    }
  }

  std::vector<bool> find_wrong_words() {
    struct Suspect {
      size_t token;
      ExpectedName* name;
      NearForm near;
    };
    std::vector<Suspect> suspects;
    for (size_t index = 0; index < m_tokens.size(); ++index) {
      for (ExpectedName& name : m_names) {
        if (auto near = m_owners[index] == nullptr ? nearest_form(m_tokens[index], name) : std::nullopt) {
          suspects.push_back({index, &name, std::move(*near)});
        }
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
    std::ranges::stable_sort(m_review.faults, {}, &NameFault::at);
    return wrong;
  }

  /// The less else the word could be, the further off it may be.
  bool is_meant_as(const Token& token, const ExpectedName& name, const NearForm& near) const {
    const bool looks_like_a_name = token.capital && !token.opens;
    if (m_lists.has("common", token.folded) || m_lists.has("titles", token.folded)) {
      return false;
    }
    if (name.owed <= 0) {
      return !name.has_lookalike && near.distance <= 1 && token.capital && near.length >= (looks_like_a_name ? 4 : 6);
    }
    if (looks_like_a_name) {
      return near.distance <= (near.length + 1) / 2;
    }
    return near.distance <= (token.capital ? std::max<size_t>(1, near.length / 3) : near.length / 6);
  }

  void add_fault(ExpectedName& name, std::string wrong, size_t at, const std::string& right) {
    name.present = true;
    --name.owed;
    m_review.faults.push_back({name.entry, name.source, std::move(wrong), at, right});
  }

  const Sample& m_sample;
  const WordLists& m_lists;
  std::vector<ExpectedName> m_names;
  std::vector<Token> m_tokens;
  std::vector<ExpectedName*> m_owners;  ///< for each token
  NameReview m_review;
};

}  // namespace

NameReview review_names(const Sample& sample) {
  return sample.glossary == nullptr ? NameReview{} : NameReviewer(sample).review();
}

std::vector<std::string> check_names(const Sample& sample) {
  std::vector<std::string> complaints;
  for (const NameFault& fault : review_names(sample).faults) {
    complaints.push_back(fault.wrong.empty() ? fmt::format(R"("{}" should be rendered as "{}", which is not there)",
                                                           fault.source, fault.right)
                                             : fmt::format(R"("{}" should be "{}")", fault.wrong, fault.right));
  }
  return complaints;
}

}  // namespace tomeglot
