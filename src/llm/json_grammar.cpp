#include "llm/json_grammar.hpp"

#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_common_rules = R"(colon ::= ":" " "?
comma ::= "," " "?
quote ::= "\""
char ::= [^"\\\x00-\x1F\x7F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})
)";

class GrammarWriter {
 public:
  std::optional<std::string> write(const Json& schema) && {
    const std::string root = body_of(schema);
    return m_is_whole ? std::optional(fmt::format("root ::= {}\n{}{}", root, m_rules, k_common_rules)) : std::nullopt;
  }

 private:
  /// GBNF escapes a string as JSON does.
  static std::string literal(const Json& value) { return to_text(Json(to_text(value))); }

  /// llama.cpp cannot compile one large repeat inside another, unless the inner one has a rule of its own.
  std::string rule_for(const Json& schema) {
    const std::string body = body_of(schema);
    std::string name = fmt::format("value-{}", ++m_count);
    m_rules += fmt::format("{} ::= {}\n", name, body);
    return name;
  }

  std::string body_of(const Json& schema) {
    const std::string type = text_of(member(schema, "type"));
    if (schema.contains("enum")) {
      return join(member(schema, "enum"), " | ", literal);
    }
    if (type == "object") {
      std::vector<std::string> fields;
      for (const auto& field : member(schema, "properties").items()) {
        fields.push_back(fmt::format("{} colon {}", literal(field.key()), rule_for(field.value())));
      }
      m_is_whole = m_is_whole && member(schema, "required").size() == fields.size();
      return fmt::format(R"("{{" {} "}}")", join(fields, " comma "));
    }
    if (type == "array") {
      return list_of(schema);
    }
    if (type == "string") {
      return fmt::format("quote {} quote", characters_of(schema));
    }
    m_is_whole = m_is_whole && is_one_of(type, "boolean integer");
    return type == "boolean" ? R"("true" | "false")" : numbers_of(schema);
  }

  std::string list_of(const Json& schema) {
    const int64_t least = integer_of(member(schema, "minItems"));
    const int64_t most = integer_of(member(schema, "maxItems"));
    m_is_whole = m_is_whole && most > 0;
    const std::string items = fmt::format("{0} (comma {0}){{{1},{2}}}", rule_for(member(schema, "items")),
                                          std::max<int64_t>(least - 1, 0), most - 1);
    return fmt::format(R"("[" {} "]")", least > 0 ? items : "(" + items + ")?");
  }

  /// A pattern that repeats one class of characters reads the same in GBNF.
  std::string characters_of(const Json& schema) {
    if (const std::string pattern = text_of(member(schema, "pattern")); !pattern.empty()) {
      m_is_whole = m_is_whole && pattern.starts_with("^[") && pattern.ends_with("}$");
      return std::string(trim(pattern, "^$"));
    }
    return schema.contains("maxLength") ? fmt::format("char{{0,{}}}", integer_of(member(schema, "maxLength")))
                                        : "char*";
  }

  std::string numbers_of(const Json& schema) {
    std::vector<std::string> numbers;
    for (int64_t number = integer_of(member(schema, "minimum")); number <= integer_of(member(schema, "maximum"));
         ++number) {
      numbers.push_back(literal(number));
    }
    m_is_whole = m_is_whole && schema.contains("minimum") && schema.contains("maximum");
    return join(numbers, " | ");
  }

  std::string m_rules;
  int m_count = 0;
  bool m_is_whole = true;
};

}  // namespace

std::optional<std::string> compact_grammar(const Json& schema) {
  return GrammarWriter().write(schema);
}

}  // namespace tomeglot
