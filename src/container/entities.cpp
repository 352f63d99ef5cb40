#include "container/entities.hpp"

#include <fmt/core.h>
#include <md4c-html.h>

#include <charconv>

#include "container/splice.hpp"
#include "text/alphabet.hpp"
#include "text/charset.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// The reference that starts at the `&` with which `text` begins.
std::string_view reference_at(std::string_view text) {
  constexpr size_t k_longest_name = 32;
  constexpr size_t k_longest_number = 9;  // a longer one could overflow
  const size_t longest = text.starts_with("&#") ? k_longest_number : k_longest_name;
  size_t size = text.starts_with("&#") ? 2 : 1;
  while (size < text.size() && size < longest && is_ascii_alphanumeric(text[size])) {
    ++size;
  }
  return text.substr(0, size + (text.substr(size).starts_with(';') ? 1 : 0));
}

/// HTML knows these without their semicolon too, even before more letters.
constexpr std::string_view k_oldest_entities =
    "AElig AMP Aacute Acirc Agrave Aring Atilde Auml COPY Ccedil ETH Eacute Ecirc Egrave Euml GT Iacute Icirc Igrave "
    "Iuml LT Ntilde Oacute Ocirc Ograve Oslash Otilde Ouml QUOT REG THORN Uacute Ucirc Ugrave Uuml Yacute aacute acirc "
    "acute aelig agrave amp aring atilde auml brvbar ccedil cedil cent copy curren deg divide eacute ecirc egrave eth "
    "euml frac12 frac14 frac34 gt iacute icirc iexcl igrave iquest iuml laquo lt macr micro middot nbsp not ntilde "
    "oacute ocirc ograve ordf ordm oslash otilde ouml para plusmn pound quot raquo reg sect shy sup1 sup2 sup3 szlig "
    "thorn times uacute ucirc ugrave uml uuml yacute yen yuml";

/// md4c has HTML's table of names, which only its renderer reaches. An unknown name comes back as it is.
std::string render_entity(std::string_view reference) {
  const std::string markdown = fmt::format(".{}", reference);
  std::string html;
  const auto take = [](const MD_CHAR* text, MD_SIZE size, void* into) {
    static_cast<std::string*>(into)->append(text, size);
  };
  md_html(markdown.data(), static_cast<MD_SIZE>(markdown.size()), take, &html, 0, 0);
  html = html.substr(0, html.rfind("</p>")).substr(std::string_view("<p>.").size());
  for (const auto& [escape, mark] : {std::pair("&lt;", "<"), {"&gt;", ">"}, {"&quot;", "\""}, {"&amp;", "&"}}) {
    html = replace_all(html, escape, mark);
  }
  return html;
}

std::string read_name(std::string_view reference) {
  if (std::string text = render_entity(reference); text != reference) {
    return text;
  }
  for (size_t size = reference.size() - 1; size > 1; --size) {
    if (is_one_of(reference.substr(1, size), k_oldest_entities)) {
      return render_entity(fmt::format("{};", reference.substr(0, size + 1))).append(reference.substr(size + 1));
    }
  }
  return std::string(reference);
}

std::string read_number(std::string_view reference) {
  const bool is_hexadecimal = reference.starts_with("&#x") || reference.starts_with("&#X");
  const std::string_view digits = reference.substr(is_hexadecimal ? 3 : 2);
  uint32_t number = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), number, is_hexadecimal ? 16 : 10);
  if (error != std::errc()) {
    return std::string(reference);
  }
  std::string text;
  if (number >= 0x80 && number < 0xA0) {  // old pages mean the dashes and quotes that Windows has there
    text = decode_text(std::string(1, static_cast<char>(number)), reference, "windows-1252");
  } else {
    append_character(text,
                     number == 0 || number > 0x10FFFF || (number >= 0xD800 && number < 0xE000) ? U'\uFFFD' : number);
  }
  const std::string_view rest = digits.substr(end - digits.data());
  return text.append(rest == ";" ? "" : rest);
}

bool has_dtd(std::string_view xml) {
  const size_t start = xml.find("<!DOCTYPE");
  return start != std::string_view::npos &&
         xml.substr(start, xml.find('>', start) - start).find_first_of("\"'[") != std::string_view::npos;
}

}  // namespace

std::string EntityDecoder::decode(std::string_view text) {
  std::string decoded;
  for (size_t at = text.find('&'); at != std::string_view::npos; at = text.find('&')) {
    const std::string_view reference = reference_at(text.substr(at));
    auto seen = m_seen.find(reference);
    if (seen == m_seen.end()) {
      seen =
          m_seen.emplace(reference, reference.starts_with("&#") ? read_number(reference) : read_name(reference)).first;
    }
    decoded.append(text.substr(0, at)).append(seen->second);
    text.remove_prefix(at + reference.size());
  }
  return decoded.append(text);
}

std::string with_known_entities(std::string xml) {
  if (has_dtd(xml)) {
    return xml;
  }
  EntityDecoder entities;
  Splicer file(xml);
  for (size_t at = xml.find_first_of("&<"); at < xml.size(); at = xml.find_first_of("&<", at + 1)) {
    const std::string_view rest = std::string_view(xml).substr(at);
    if (rest.starts_with("<![CDATA[") || rest.starts_with("<!--")) {
      at = std::min(xml.find(rest[2] == '[' ? "]]>" : "-->", at), xml.size());
    } else if (const std::string_view reference = reference_at(rest);
               rest[0] == '&' && !rest.starts_with("&#") && !is_one_of(reference, "&amp; &lt; &gt; &quot; &apos;")) {
      std::string numbers;
      for (const char32_t character : to_utf32(entities.decode(reference))) {
        numbers += fmt::format("&#{};", static_cast<uint32_t>(character));
      }
      file.replace(range_of(reference, xml), std::move(numbers));
    }
  }
  return file.result();
}

}  // namespace tomeglot
