#include "llm/request_form.hpp"

#include <array>

#include "util/strings.hpp"

namespace tomeglot {
namespace {

struct OptionalPart {
  std::string_view name;  ///< a field of the body, unless the dialects look for it themselves
  std::string_view remedy = "It is left out";
  std::string_view replaces;  ///< it is sent only in place of this part
};

constexpr auto k_optional_parts = std::to_array<OptionalPart>({
    {"presence_penalty"},
    {"seed"},
    {"max_tokens", "It is left out, and max_completion_tokens is tried in its place"},
    {"top_p"},
    {"temperature"},
    {"json_schema", "The schema goes in the prompt"},
    {"json_object", "It is left out", "json_schema"},
    {"stream_options"},
    {"max_completion_tokens", "It is left out", "max_tokens"},
    {"chat_template_kwargs"},
    {"think"},
    {"grammar"},
    {"samplers"},
    {k_system_message, "The instructions go in the user's message"},
    {"stream", "Each reply is awaited whole"},
});

constexpr std::string_view k_own_prefix = "extra_body.";

/// A gateway that refuses one of these has no provider that the user trusts with the book.
constexpr std::string_view k_routing_fields = "provider providerOptions";

}  // namespace

std::vector<std::string> optional_parts(const RequestOptions& options) {
  auto parts = transformed(k_optional_parts, [](const OptionalPart& part) { return std::string(part.name); });
  const Json own = parse_json(options.extra_body);
  for (const auto& field : own.items()) {
    if (!is_one_of(field.key(), k_routing_fields)) {
      parts.push_back(std::string(k_own_prefix) + field.key());
    }
  }
  return parts;
}

Json in_form(Json body, const RequestOptions& options) {
  const RequestForm& form = options.form;
  Json own = options.extra_body.empty() ? Json::object() : parse_json(options.extra_body);
  for (const auto& [name, complaint] : form.refused) {
    if (name.starts_with(k_own_prefix)) {
      own.erase(name.substr(k_own_prefix.size()));
    } else {
      body.erase(name);
    }
  }
  if (!body.contains("stream")) {
    body.erase("stream_options");
  }
  if (!form.thinking_switch.empty()) {
    body.merge_patch(parse_json(form.thinking_switch));
  }
  body.merge_patch(own);
  return body;
}

std::vector<std::string> remarks_on(const RequestOptions& options) {
  const RequestForm& form = options.form;
  std::vector<std::string> remarks;
  for (const auto& [name, complaint] : form.refused) {
    const auto* const row = std::ranges::find(k_optional_parts, name, &OptionalPart::name);
    const OptionalPart part = row != k_optional_parts.end() ? *row : OptionalPart{name};
    if (part.replaces.empty() || form.refuses(part.replaces)) {
      remarks.push_back(fmt::format("refuses {} ({}). {}", printable(name, ""), complaint, part.remedy));
    }
  }
  if (!form.thinking_switch.empty()) {
    remarks.push_back("thinks unasked. That is switched off with " + form.thinking_switch);
  }
  if (form.always_thinks) {
    remarks.push_back(fmt::format(
        "thinks unasked, and is not switched off. Each reply gets {} more tokens for that, which takes longer",
        options.thinking_tokens));
  }
  return remarks;
}

}  // namespace tomeglot
