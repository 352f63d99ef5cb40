#include "llm/thoughts.hpp"

#include <array>

#include "util/strings.hpp"

namespace tomeglot {

std::optional<std::string_view> strip_thoughts(std::string_view reply) {
  using Marks = std::pair<std::string_view, std::string_view>;
  constexpr std::array k_marks{Marks{"<think>", "</think>"}, Marks{"<thinking>", "</thinking>"},
                               Marks{"<|channel>", "<channel|>"}, Marks{"[THINK]", "[/THINK]"}};
  for (const auto& [opening, closing] : k_marks) {
    // The opening mark may be missing, as some chat templates write it themselves.
    if (const size_t end = reply.rfind(closing); end != std::string_view::npos) {
      reply.remove_prefix(end + closing.size());
    }
    if (contains(reply, opening)) {
      return std::nullopt;
    }
  }
  return trim(reply);
}

}  // namespace tomeglot
