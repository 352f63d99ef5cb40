#include "formats/html/style_sheet.hpp"

#include <algorithm>
#include <utility>

#include "text/charset.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_largest_style_sheet = 4'000'000;
constexpr size_t k_most_rules_for_a_subject = 300;
constexpr size_t k_most_declarations = 60;
constexpr size_t k_longest_selector = 500;

std::string without_css_comments(std::string_view css) {
  std::string bare;
  for (size_t start = css.find("/*"); start != std::string_view::npos; start = css.find("/*")) {
    bare += css.substr(0, start);
    css.remove_prefix(std::min(css.find("*/", start + 2), css.size() - 2) + 2);
  }
  return bare.append(css);
}

/// Takes the text up to the first of `marks` that is outside quotes and round brackets, or all of it.
std::string_view take_css_up_to(std::string_view& rest, std::string_view marks) {
  size_t at = 0;
  for (char closer = 0; at < rest.size() && (closer != 0 || marks.find(rest[at]) == std::string_view::npos); ++at) {
    const char c = rest[at];
    if (closer != 0) {
      closer = c == closer || c == '\n' ? '\0' : closer;
    } else if (c == '"' || c == '\'' || c == '(') {
      closer = c == '(' ? ')' : c;
    }
  }
  const std::string_view taken = rest.substr(0, at);
  rest.remove_prefix(at);
  return taken;
}

/// 0 at the end.
char take_css_mark(std::string_view& rest) {
  const char mark = rest.empty() ? '\0' : rest[0];
  rest.remove_prefix(rest.empty() ? 0 : 1);
  return mark;
}

/// Room above and below does nothing to a span.
bool is_visible_property(std::string_view property) {
  const std::string_view family = property.substr(0, property.find('-'));
  if (is_one_of(family, "margin padding")) {
    return !property.ends_with("-top") && !property.ends_with("-bottom");
  }
  return is_one_of(family, "background border") ||
         is_one_of(property,
                   "color content direction display float font font-family font-feature-settings font-size font-style "
                   "font-variant font-variant-caps font-weight letter-spacing opacity position text-shadow "
                   "text-transform vertical-align visibility width") ||
         contains_any(property, {"text-decoration", "text-emphasis"});
}

SimpleSelector::Condition attribute_condition(std::string_view inside) {
  const size_t equals = inside.find('=');
  const std::string_view name = trim(inside.substr(0, equals));
  SimpleSelector::Condition condition{replace_all(replace_all(trim(name, "~|^$* "), "\\", ""), "|", ":"), '*'};
  if (equals != std::string_view::npos) {
    condition.test = name.ends_with('~') ? '~' : (trim(name, "|^$*") == name ? '=' : '*');
    condition.value = trim(inside.substr(equals + 1), "\"' ");
  }
  return condition;
}

SimpleSelector take_simple_selector(std::string_view& rest, StyleRule& rule) {
  constexpr std::string_view k_ends_of_name = " >+~.#[:";
  constexpr size_t k_weight_of_class = 100;
  SimpleSelector simple{ascii_lower(trim(take_css_up_to(rest, k_ends_of_name), "*"))};
  rule.specificity += simple.element.empty() ? 0 : 1;
  while (rest.substr(0, 1).find_first_of(".#[:") == 0) {
    const char mark = take_css_mark(rest);
    const std::string_view name = take_css_up_to(rest, mark == '[' ? "]" : k_ends_of_name);
    rule.specificity += mark == '#' ? k_weight_of_class * k_weight_of_class : k_weight_of_class;
    if (mark == '[') {
      simple.conditions.push_back(attribute_condition(name));
      take_css_mark(rest);
    } else if (mark != ':') {
      simple.conditions.push_back({mark == '.' ? "class" : "id", '~', replace_all(name, "\\", "")});
    } else if (name == "root") {
      simple.element = "html";
    } else {
      rule.is_certain = false;
    }
  }
  return simple;
}

StyleRule rule_with_selector(std::string_view rest) {
  StyleRule rule;
  bool is_child = false;
  bool has_child = false;
  for (; !rest.empty(); rest = trim(rest)) {
    if (rest[0] == '>') {
      is_child = take_css_mark(rest) != 0;
    } else if (rest[0] == '+' || rest[0] == '~') {
      take_css_mark(rest);
      rule.is_certain = false;
      if (!rule.selector.empty()) {
        is_child = rule.selector.back().is_child;  // a sibling has the same ancestors
        rule.selector.pop_back();
      }
    } else {
      SimpleSelector simple = take_simple_selector(rest, rule);
      simple.is_child = std::exchange(is_child, false);
      // In `a > b c`, the `b` is only taken to lie somewhere within the `a`.
      rule.is_certain &= simple.is_child || !has_child;
      has_child |= simple.is_child;
      rule.selector.push_back(std::move(simple));
    }
  }
  return rule;
}

bool fits(const SimpleSelector& simple, const XmlNode& element) {
  const auto holds = [&](const SimpleSelector::Condition& condition) {
    const std::string_view value = element.attribute(condition.attribute);
    if (condition.test == '*') {
      return element.has_attribute(condition.attribute) && contains(value, condition.value);
    }
    return condition.test == '='
               ? value == condition.value
               : contains(value, condition.value) && is_one_of(condition.value, collapse_spaces(value));
  };
  return (simple.element.empty() || simple.element == element.name) && std::ranges::all_of(simple.conditions, holds);
}

bool applies_to(const StyleRule& rule, std::span<const XmlNode* const> path) {
  auto element = path.rbegin();
  bool is_next = true;  // no element has been passed over so far
  for (auto simple = rule.selector.rbegin(); simple != rule.selector.rend(); ++simple, ++element) {
    while (!is_next && element != path.rend() && !fits(*simple, **element)) {
      ++element;
    }
    if (element == path.rend() || !fits(*simple, **element)) {
      return false;
    }
    is_next &= simple->is_child;
  }
  return true;
}

std::string subject_of(const SimpleSelector& simple) {
  const auto named = std::ranges::find_if(simple.conditions, [](const SimpleSelector::Condition& condition) {
    return condition.test == '~' && is_one_of(condition.attribute, "class id");
  });
  return named == simple.conditions.end() ? simple.element : named->value;
}

}  // namespace

std::vector<StyleDeclaration> visible_declarations(std::string_view body) {
  std::vector<StyleDeclaration> declarations;
  for (; !body.empty() && declarations.size() < k_most_declarations; take_css_mark(body)) {
    const std::string statement = ascii_lower(take_css_up_to(body, ";"));
    const size_t colon = statement.find(':');
    const std::string property(trim(statement.substr(0, colon)));
    if (colon != std::string::npos && is_visible_property(property)) {
      const std::string value = statement.substr(colon + 1, k_longest_selector);
      declarations.push_back({property, tidy_line(value.substr(0, value.find('!'))), contains(value, "!")});
    }
  }
  return declarations;
}

StyleSheet::StyleSheet(std::string_view css) : m_is_whole(css.size() <= k_largest_style_sheet) {
  // Old pages hide their styles in a comment.
  const std::string bare =
      replace_all(replace_all(without_css_comments(m_is_whole ? without_bom(css) : ""), "<!--", ""), "-->", "");
  size_t open_groups = 0;
  for (std::string_view rest = bare; !rest.empty();) {
    const std::string_view prelude = trim(take_css_up_to(rest, "{};"));
    const char mark = take_css_mark(rest);
    if (mark == '}') {
      open_groups -= std::min<size_t>(open_groups, 1);
    } else if (mark == '{' && prelude.starts_with('@')) {
      ++open_groups;
    } else if (mark == '{') {
      add_rules(prelude, take_css_up_to(rest, "}"), open_groups == 0);
      take_css_mark(rest);
    } else if (const size_t start = prelude.find_first_of("\"'(");
               prelude.starts_with("@import") && start != std::string_view::npos) {
      const std::string_view url = trim(prelude.substr(start), "\"'( ");
      m_imports.emplace_back(url.substr(0, url.find_first_of("\"')")));
    }
  }
}

void StyleSheet::add_rules(std::string_view selectors, std::string_view body, bool is_certain) {
  const std::vector<StyleDeclaration> declarations = visible_declarations(body);
  for (; !selectors.empty() && !declarations.empty(); take_css_mark(selectors)) {
    const std::string selector = tidy_line(take_css_up_to(selectors, ","));
    const bool is_passing = contains_any(selector, {":active", ":focus", ":hover", ":target", "::selection", "::-"});
    StyleRule rule = rule_with_selector(is_passing ? "" : selector.substr(0, k_longest_selector));
    if (rule.selector.empty()) {
      continue;
    }
    std::vector<size_t>& rivals = m_by_subject[subject_of(rule.selector.back())];
    if (rivals.size() == k_most_rules_for_a_subject || m_rules.size() == k_largest_style_sheet / 100) {
      m_is_whole = false;
      continue;
    }
    rule.is_certain &= is_certain;
    rule.declarations = declarations;
    rivals.push_back(m_rules.size());
    m_rules.push_back(std::move(rule));
  }
}

std::vector<const StyleRule*> StyleSheet::rules_for(std::span<const XmlNode* const> path) const {
  const XmlNode& element = *path.back();
  const std::string classes = tidy_line(element.attribute("class"));
  std::vector<std::string_view> subjects = split(classes, ' ');
  subjects.insert(subjects.end(), {element.attribute("id"), element.name, ""});
  std::ranges::sort(subjects);
  subjects.erase(std::unique(subjects.begin(), subjects.end()), subjects.end());
  std::vector<const StyleRule*> rules;
  for (const std::string_view subject : subjects) {
    const auto rivals = m_by_subject.find(subject);
    for (const size_t index : rivals == m_by_subject.end() ? std::span<const size_t>() : rivals->second) {
      if (applies_to(m_rules[index], path)) {
        rules.push_back(&m_rules[index]);
      }
    }
  }
  std::ranges::sort(rules);
  return rules;
}

}  // namespace tomeglot
