#include "formats/html/wrong_languages.hpp"

#include <algorithm>
#include <map>

#include "manuscript/elements.hpp"
#include "text/language_guess.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

struct LanguageClaim {
  const XmlNode* element;
  std::string text;  ///< without that of the phrases in it that declare a language themselves
};

class ClaimFinder {
 public:
  /// By the tag that they declare.
  std::map<std::string, std::vector<LanguageClaim>> find(const XmlNode& root) {
    std::string unclaimed;
    read(root, 0, unclaimed);
    return std::move(m_claims);
  }

 private:
  static bool is_source(const XmlNode& node) { return is_one_of(k_source_class, node.attribute("class")); }

  /// FictionBook comes here with its own names.
  static bool is_phrase(const XmlNode& node) {
    return is_inline(node) || is_one_of(node.name, "emphasis strikethrough style");
  }

  /// Of the text that runs on in it, without that of the blocks.
  static size_t size_of_text(const XmlNode& node) {
    return node.text.size() + sum_of(node.children, [](const XmlNode& child) -> size_t {
             return is_phrase(child) && !is_source(child) ? size_of_text(child) : 0;
           });
  }

  void read(const XmlNode& node, size_t size_of_block, std::string& text) {
    if (is_one_of(node.name, "head script") || is_source(node)) {
      return;
    }
    const bool is_block = !is_phrase(node);
    const bool declares = node.has_attribute("*:lang") && !is_one_of(node.name, "body html");
    size_of_block = is_block ? size_of_text(node) : size_of_block;
    std::string own;
    for (const XmlNode& child : node.children) {
      read(child, size_of_block, declares ? own : text);
    }
    text += is_block ? " " : node.text;
    text += is_block ? own : "";
    if (declares && (is_block || size_of_text(node) * 3 > size_of_block * 2)) {
      m_claims[std::string(node.attribute("*:lang"))].push_back({&node, std::move(own)});
    }
  }

  std::map<std::string, std::vector<LanguageClaim>> m_claims;
};

/// Above 0 if more of the letters can only be the target's than can only be the declared language's.
long lead_by_script(std::string_view text, const Language& target, const std::optional<Language>& declared) {
  return sum_of(to_utf32(text), [&](char32_t c) -> long {
    return is_letter(c) ? (target.writes(c) ? 1 : 0) - (declared && declared->writes(c) ? 1 : 0) : 0;
  });
}

}  // namespace

std::set<const XmlNode*> find_wrong_languages(const XmlNode& root, const LanguagePair& languages) {
  constexpr size_t k_most_languages = 100;  // each takes a while to look up
  std::set<const XmlNode*> wrong;
  size_t count = 0;
  for (const auto& [tag, claims] : ClaimFinder().find(root)) {
    const std::string code = declared_language(*claims[0].element);
    if (code.empty() || code == languages.source.code || ++count > k_most_languages) {
      continue;
    }
    // One short line says little, so all that carry the tag are read together.
    const auto declared = Language::parse(tag);
    const std::string together = guess_language(join(claims, " ", &LanguageClaim::text)).code;
    for (const LanguageClaim& claim : claims) {
      const long lead = lead_by_script(claim.text, languages.target, declared);
      const LanguageGuess alone = lead == 0 ? guess_language(claim.text) : LanguageGuess{};
      const bool is_sure = alone.typical && (alone.code == code || alone.code == languages.target.code);
      if (lead > 0 || (lead == 0 && (is_sure ? alone.code : together) == languages.target.code)) {
        wrong.insert(claim.element);
      }
    }
  }
  return wrong;
}

}  // namespace tomeglot
