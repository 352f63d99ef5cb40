#include "book/tags.hpp"
#include "container/limits.hpp"
#include "container/xml.hpp"
#include "exchange/inline_codes.hpp"
#include "learning/parallel_text.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Without the markup of the original format, which lies inside the codes.
std::string words_of_segment(const XmlNode& element) {
  std::string text;
  for (const XmlNode& node : element.children) {
    if (node.is_text()) {
      text += node.text;
    } else if (!is_one_of(node.name, "bpt ept it ph ut") ||
               node.attribute("type") == k_code_types[Code::Meaning::literal]) {
      text += words_of_segment(node);
    } else if (is_one_of(node.attribute("type"), "lb x-lb x-br")) {
      text += ' ';
    }
  }
  return text;
}

std::string property_of_unit(const XmlNode& unit, std::string_view type) {
  for (const XmlNode* property : unit.find_all("prop")) {
    if (property->attribute("type") == type) {
      return property->inner_text();
    }
  }
  return "";
}

/// TMX 1.1 has `lang`.
std::string tag_of_variant(const XmlNode& variant) {
  return std::string(variant.attribute(variant.has_attribute("xml:lang") ? "xml:lang" : "lang"));
}

class TmxFile {
 public:
  TmxFile(const fs::path& file, const std::string& encoding) : m_name(path_text(file)) {
    const std::string bytes = xml_to_utf8(read_file(file, k_largest_text), m_name, encoding);
    TextAllowance(m_name).spend_on_markup(bytes);
    m_root = parse_xml(bytes, m_name);
    if (m_root.name != "tmx") {
      throw InputError("{}:{}: this is not TMX, as it starts with <{}>", m_name, m_root.line, m_root.name);
    }
    for (const XmlNode* variant : m_root.find_all("tuv")) {
      const std::string tag = tag_of_variant(*variant);
      if (tag.empty()) {
        throw InputError("{}:{}: this <tuv> does not say its language in xml:lang", m_name, variant->line);
      }
      if (!m_languages.contains(tag)) {
        m_languages.emplace(tag, Language::parse(tag));
      }
    }
  }

  std::vector<const XmlNode*> units() const { return m_root.find_all("tu"); }

  LanguagePair choose_languages(const ReadingHints& hints) const {
    std::set<std::string> codes;
    for (const auto& [tag, language] : m_languages) {
      if (language) {
        codes.insert(language->code);
      }
    }
    if (codes.empty()) {
      throw InputError("{}: this memory has no translations in it", m_name);
    }
    const std::string listed = join(codes, ", ", [](const std::string& code) { return code; });
    // A memory can be read in either direction, so the series and --to come before its header.
    std::optional<Language> from = hints.source(std::nullopt);
    if (const auto declared = Language::parse(m_root.child("header").attribute("srclang")); !from && declared) {
      from = hints.to && hints.to->code == declared->code ? std::nullopt : Language::parse(declared->code);
    }
    const auto only_other = [&](const std::optional<Language>& taken) {
      std::set<std::string> others = codes;
      others.erase(taken ? taken->code : "");
      return taken && others.size() == 1 ? Language::parse(*others.begin()) : std::nullopt;
    };
    from = from ? from : only_other(hints.to);
    const std::optional<Language> to = hints.target(only_other(from));
    if (!from || !to) {
      throw InputError("{}: this memory has {}. Choose with {}", m_name, listed, from ? "--to" : "--from");
    }
    return {*from, *to};
  }

  /// One whose tag is the language's own comes before one of another country.
  std::string text_in(const XmlNode& unit, const Language& language) const {
    std::string text;
    for (const XmlNode* variant : unit.find_all("tuv")) {
      const std::optional<Language>& its = m_languages.at(tag_of_variant(*variant));
      if (its && (its->tag == language.tag || (its->code == language.code && text.empty()))) {
        text = tidy_line(words_of_segment(variant->child("seg")));
      }
    }
    return text;
  }

 private:
  std::string m_name;
  XmlNode m_root;
  std::map<std::string, std::optional<Language>> m_languages;  ///< by their tags, as the file spells those
};

}  // namespace

ParallelText read_translation_memory(const fs::path& file, const ReadingHints& hints) {
  const TmxFile memory(file, hints.encoding);
  ParallelText text{.languages = memory.choose_languages(hints),
                    .aligned = {.source_share = 1, .translation_share = 1}};
  for (const XmlNode* unit : memory.units()) {
    std::string source = memory.text_in(*unit, text.languages.source);
    std::string translation = memory.text_in(*unit, text.languages.target);
    if (!has_letters(source) || !has_letters(translation) || source == translation) {
      continue;
    }
    const size_t place = text.source.units.size();
    const int chapter = parse_number<int>(property_of_unit(*unit, "x-chapter")).value_or(1);
    text.source.units.push_back({.text = as_words(source), .chapter = std::max(chapter, 1)});
    // A memory need not be in the order of a book, so no pair follows another.
    text.aligned.pairs.push_back({{std::move(source), place, place}, {std::move(translation), place, place}});
    if (property_of_unit(*unit, "x-origin") == "model") {
      text.by_model.insert(place);
    }
  }
  if (text.aligned.pairs.empty()) {
    throw InputError("{}: this memory has nothing from {} into {}. Name its languages with --from and --to",
                     path_text(file), text.languages.source.name, text.languages.target.name);
  }
  return text;
}

}  // namespace tomeglot
