#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "container/entities.hpp"

namespace tomeglot::ledger {

struct MarkupToken {
  enum class Kind {
    text,
    verbatim,  ///< text in which `&` is itself
    doubtful,  ///< in angle brackets, and as likely words as a tag: `<sigh>`
    start,
    end,
  };

  Kind kind = Kind::text;
  std::string_view text;
  size_t line = 1;
  std::string name;                                                  ///< in lower case, without its prefix
  std::vector<std::pair<std::string, std::string_view>> attributes;  ///< named in the same way, and not decoded
  bool has_no_content = false;

  /// Empty if there is none.
  std::string_view attribute(std::string_view key) const;
};

/// Cuts XML or HTML into tags and text. It builds no tree and mends nothing, so it has no way to lose a word:
/// `<You should go.>` is text, and so is all else that cannot be a tag.
class MarkupScanner {
 public:
  explicit MarkupScanner(std::string_view text);

  /// Passes over comments and declarations.
  std::optional<MarkupToken> next();

  /// Passes over the content of an element that holds no markup, such as `script`.
  void skip_content_of(const std::string& name);

  /// Without the entities that the file declares itself, which a reader may leave as they are.
  std::string decode(std::string_view text);

 private:
  std::string_view take(size_t size);
  size_t size_through(std::string_view closer);
  bool skip_declaration();
  MarkupToken read_tag();
  MarkupToken::Kind judge(std::string_view written_name, const MarkupToken& tag) const;

  std::string_view m_rest;
  size_t m_line = 1;
  std::unordered_set<std::string> m_closed;  ///< the names that have an end tag somewhere
  std::unordered_set<std::string_view> m_absent_closers;
  std::unordered_set<std::string_view> m_own_entities;
  EntityDecoder m_entities;
};

}  // namespace tomeglot::ledger
