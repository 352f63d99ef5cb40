#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "container/xml.hpp"

// As much of CSS as tells how a span looks. What depends on more than an element and its ancestors, such as
// `:first-child` or `@media`, is not worked out: such a rule is said to apply perhaps. Debian has no library for this
// short of a layout engine.
namespace tomeglot {

struct StyleDeclaration {
  std::string property;
  std::string value;  ///< in lower case
  bool is_important = false;
};

/// Of a rule's body or a `style` attribute, those that can change how words look.
std::vector<StyleDeclaration> visible_declarations(std::string_view body);

/// `span.a[b="c"]`. Classes and ids are conditions on attributes too.
struct SimpleSelector {
  struct Condition {
    std::string attribute;
    char test = 0;  ///< `=` for the whole value, `~` for a word of it, `*` for a part
    std::string value;
  };

  std::string element;
  std::vector<Condition> conditions;
  bool is_child = false;  ///< of the one before it, and not just a descendant
};

struct StyleRule {
  std::vector<SimpleSelector> selector;
  bool is_certain = true;
  size_t specificity = 0;
  std::vector<StyleDeclaration> declarations;
};

class StyleSheet {
 public:
  explicit StyleSheet(std::string_view css);

  /// Those that apply to the last element of `path`, which starts at the root. In the sheet's order.
  std::vector<const StyleRule*> rules_for(std::span<const XmlNode* const> path) const;

  const std::vector<std::string>& imports() const { return m_imports; }

  /// False if it was too large to be read in full.
  bool is_whole() const { return m_is_whole; }

 private:
  void add_rules(std::string_view selectors, std::string_view body, bool is_certain);

  std::vector<StyleRule> m_rules;
  std::map<std::string, std::vector<size_t>, std::less<>> m_by_subject;  ///< by a class, an id, an element or ""
  std::vector<std::string> m_imports;
  bool m_is_whole = true;
};

}  // namespace tomeglot
