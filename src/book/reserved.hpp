#pragma once

#include <optional>
#include <string>
#include <string_view>

// Strings that mean something to a model or to our reply parser. A server turns `<|im_end|>` in a message into the
// real control token. They are hidden in the source, so any that shows up in a reply is the model's own doing.
namespace tomeglot {

struct Reserved {
  enum class Kind {
    tag,     ///< `<i1>`, also damaged: `< /I1 >`, `</i>`
    markup,  ///< `<em>`, `<translation>`
    token,   ///< `<|im_end|>`, `<start_of_turn>`, `[unused12]`, `[INST]`
    marker,  ///< `[3]`
  };

  Kind kind;
  size_t at;
  size_t size;
};

std::optional<Reserved> find_reserved(std::string_view text, size_t from = 0);

/// Breaks up control tokens with a space, for text that a model only reads.
std::string defuse_tokens(std::string_view text);

}  // namespace tomeglot
