#pragma once

#include <optional>
#include <string>

#include "util/json.hpp"

namespace tomeglot {

/// GBNF for the JSON that fits one of our flat schemas, on one line. Nothing if the schema has more than those do.
///
/// llama-server's own grammar for a schema allows line breaks and indents, which cost a model half as many tokens
/// again. A space after a colon or a comma is still allowed: it shares its token, and a model that is denied the token
/// it has chosen is slow to sample.
std::optional<std::string> compact_grammar(const Json& schema);

}  // namespace tomeglot
