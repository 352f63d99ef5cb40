#pragma once

#include <map>
#include <optional>
#include <string>

#include "container/start_tag.hpp"

namespace tomeglot {

enum class Soup { html, xml };

/// Tells markup from words that an author put in angle brackets, as web novels do with thoughts and skills:
///
///     <p align=center>  <BR>  <o:p>…</o:p>        <Night Eye>  <I am here.>  <Status>  <sigh>
///
/// A browser hides both. In doubt it is words, as a stray tag in a book can be seen and a lost sentence cannot.
class TagJudge {
 public:
  /// `bytes` are the whole file, into which the tags point.
  TagJudge(std::string_view bytes, Soup soup) : m_bytes(bytes), m_soup(soup) {}

  bool is_start_tag(const StartTag& tag);
  bool is_end_tag(const StartTag& tag) const;

 private:
  bool is_closed_later(std::string_view name);

  std::string_view m_bytes;
  Soup m_soup;
  std::optional<std::map<std::string, size_t>> m_last_ends;  ///< by name; found when first needed
};

/// The same for text that starts with `<!` or `<?`.
bool starts_with_declaration(std::string_view text);

}  // namespace tomeglot
