#include "ledger/markup_scanner.hpp"

#include <algorithm>

#include "util/strings.hpp"

namespace tomeglot::ledger {
namespace {

using TokenKind = MarkupToken::Kind;

constexpr std::string_view k_void_names =
    "area base basefont bgsound br col embed frame hr img input keygen link meta param source spacer track wbr";

/// Those that careless pages leave open.
constexpr std::string_view k_unclosed_names =
    "a b big blockquote body caption center code colgroup dd div dl dt em font h1 h2 h3 h4 h5 h6 head html i li nobr "
    "ol optgroup option p pre rb rp rt rtc s small span strong sub sup table tbody td tfoot th thead tr tt u ul";

constexpr std::string_view k_valueless_attributes =
    "alt async autoplay border checked class compact controls defer disabled download hidden href id ismap itemscope "
    "loop multiple name noshade nowrap open readonly required reversed selected style";

constexpr bool ends_name(char c) {
  return c == '>' || c == '<' || c == '/' || c == '=' || c == ' ' || (c >= '\t' && c <= '\r');
}

std::string_view name_at(std::string_view text, size_t at) {
  size_t end = at;
  while (end < text.size() && !ends_name(text[end])) {
    ++end;
  }
  return text.substr(at, end - at);
}

std::string plain_name(std::string_view written) {
  return ascii_lower(written.substr(written.ends_with(':') ? 0 : written.find(':') + 1));
}

size_t after_spaces(std::string_view text, size_t at) {
  return std::min(text.find_first_not_of(k_ascii_spaces, at), text.size());
}

/// Moves past it. A quote that runs into the next tag and is not followed by the end of its own was never closed.
std::string_view value_at(std::string_view text, size_t& at) {
  const size_t start = at;
  if (at < text.size() && (text[at] == '"' || text[at] == '\'')) {
    const size_t end = text.find(text[at], at + 1);
    const std::string_view value = text.substr(start + 1, end - start - 1);
    if (end != std::string_view::npos && (!contains(value, "<") || name_at(text, end + 1).empty())) {
      at = end + 1;
      return value;
    }
  }
  at = std::min(text.find_first_of(" \t\r\n>", at), text.size());
  return text.substr(start, at - start);
}

/// "Night" and "I", but not "NIGHT" or "P".
bool is_capitalised(std::string_view word) {
  return word.size() == 1 ? word == "I" || word == "A"
                          : word[0] >= 'A' && word[0] <= 'Z' && ascii_lower(word.substr(1)) == word.substr(1);
}

}  // namespace

std::string_view MarkupToken::attribute(std::string_view key) const {
  for (const auto& [each, value] : attributes) {
    if (each == key) {
      return value;
    }
  }
  return {};
}

MarkupScanner::MarkupScanner(std::string_view text) : m_rest(text) {
  for (size_t at = text.find("</"); at != std::string_view::npos; at = text.find("</", at + 2)) {
    m_closed.insert(plain_name(name_at(text, at + 2)));
  }
}

std::optional<MarkupToken> MarkupScanner::next() {
  constexpr std::string_view k_cdata = "<![CDATA[";
  while (!m_rest.empty()) {
    const size_t line = m_line;
    if (m_rest[0] != '<') {
      return MarkupToken{TokenKind::text, take(m_rest.find('<')), line};
    }
    if (const size_t size = m_rest.starts_with(k_cdata) ? size_through("]]>") : 0; size > 0) {
      return MarkupToken{TokenKind::verbatim, take(size).substr(k_cdata.size(), size - k_cdata.size() - 3), line};
    }
    if (!skip_declaration()) {
      return read_tag();
    }
  }
  return std::nullopt;
}

void MarkupScanner::skip_content_of(const std::string& name) {
  size_t end = m_rest.find("</");
  while (end != std::string_view::npos && plain_name(name_at(m_rest, end + 2)) != name) {
    end = m_rest.find("</", end + 2);
  }
  take(end);
}

std::string MarkupScanner::decode(std::string_view text) {
  std::string decoded;
  for (size_t at = text.find('&'); !m_own_entities.empty() && at != std::string_view::npos; at = text.find('&', at)) {
    const size_t end = std::min(text.find_first_of("&;", ++at), text.size());
    if (m_own_entities.contains(text.substr(at, end - at))) {
      decoded += m_entities.decode(text.substr(0, at - 1));
      text.remove_prefix(end);
      at = 0;
    }
  }
  return decoded + m_entities.decode(text);
}

std::string_view MarkupScanner::take(size_t size) {
  const std::string_view taken = m_rest.substr(0, size);
  m_rest.remove_prefix(taken.size());
  for (size_t at = taken.find('\n'); at != std::string_view::npos; at = taken.find('\n', at + 1)) {
    ++m_line;
  }
  return taken;
}

/// 0 if it never comes, and then it is not searched for again.
size_t MarkupScanner::size_through(std::string_view closer) {
  const size_t at = m_absent_closers.contains(closer) ? std::string_view::npos : m_rest.find(closer);
  if (at == std::string_view::npos) {
    m_absent_closers.insert(closer);
    return 0;
  }
  return at + closer.size();
}

bool MarkupScanner::skip_declaration() {
  constexpr std::string_view k_entity = "<!ENTITY";
  if (!m_rest.starts_with("<!") && !m_rest.starts_with("<?")) {
    return false;
  }
  size_t size = m_rest.starts_with("<!--") ? size_through("-->") : 0;
  if (m_rest.starts_with(k_entity)) {
    const size_t start = after_spaces(m_rest, k_entity.size());
    const std::string_view name = name_at(m_rest, start);
    m_own_entities.insert(name);
    size = after_spaces(m_rest, start + name.size());
    value_at(m_rest, size);
    size = m_rest.find('>', size);
  } else if (m_rest.starts_with("<!DOCTYPE")) {
    size = m_rest.find_first_of("[>");  // the declarations within it come one by one
  } else if (m_rest[1] == '?') {
    const size_t end = m_rest.substr(0, m_rest.find('<', 1)).find("?>");
    size = end == std::string_view::npos ? 0 : end + 2;
  }
  return !take(size > 0 ? size : size_through(">")).empty();
}

MarkupToken MarkupScanner::read_tag() {
  const bool is_end = m_rest.starts_with("</");
  const std::string_view written = name_at(m_rest, is_end ? 2 : 1);
  MarkupToken token{.line = m_line, .name = plain_name(written)};
  if (written.empty() || !(is_ascii_letter(written[0]) || m_closed.contains(token.name))) {
    token.text = take(1);
    return token;
  }
  bool has_values = false;
  size_t at = written.size() + (is_end ? 2 : 1);
  while (at < m_rest.size() && m_rest[at] != '>' && m_rest[at] != '<') {
    const std::string_view key = name_at(m_rest, at);
    at = key.empty() ? at + 1 : after_spaces(m_rest, at + key.size());
    if (!key.empty() && m_rest.substr(at).starts_with('=')) {
      at = after_spaces(m_rest, at + 1);
      token.attributes.emplace_back(plain_name(key), value_at(m_rest, at));
      has_values = true;
    } else if (!key.empty()) {
      token.attributes.emplace_back(plain_name(key), "");
    }
  }
  if (at == m_rest.size() || m_rest[at] == '<') {
    token.kind = has_values || is_end ? TokenKind::doubtful : TokenKind::text;
    token.text = take(at);
    return token;
  }
  token.text = take(at + 1);
  const bool closes_itself = token.text.ends_with("/>");
  token.has_no_content = closes_itself || (!is_end && is_one_of(token.name, k_void_names));
  token.kind = is_end ? TokenKind::end : (has_values || closes_itself ? TokenKind::start : judge(written, token));
  return token;
}

/// For what has only words between its brackets: `<td nowrap>`, `<Night Eye>`, `<I am here>`.
MarkupToken::Kind MarkupScanner::judge(std::string_view written_name, const MarkupToken& tag) const {
  const bool is_element = m_closed.contains(tag.name) || tag.has_no_content || is_one_of(tag.name, k_unclosed_names);
  const bool has_words = std::ranges::any_of(
      tag.attributes, [](const auto& attribute) { return !is_one_of(attribute.first, k_valueless_attributes); });
  if (is_element) {
    return has_words && is_capitalised(written_name) ? TokenKind::text : TokenKind::start;
  }
  return has_words || is_capitalised(written_name) ? TokenKind::text : TokenKind::doubtful;
}

}  // namespace tomeglot::ledger
