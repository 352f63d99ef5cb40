#include <algorithm>

#include "container/xml.hpp"
#include "glossary/formats/formats.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

// Versions 2 and 3 differ in the names of their elements, and the two styles of version 3 in whether a kind of note
// is an attribute or an element.
namespace tomeglot {
namespace {

using TbxNodes = std::vector<const XmlNode*>;

TbxNodes elements_named(const XmlNode& parent, std::initializer_list<std::string_view> names) {
  TbxNodes found;
  for (const std::string_view name : names) {
    std::ranges::copy(parent.find_all(name), std::back_inserter(found));
  }
  std::ranges::stable_sort(found, {}, &XmlNode::line);
  return found;
}

std::string datum_of(const XmlNode& parent, std::string_view kind) {
  for (const XmlNode* node : elements_named(parent, {"termNote", "descrip", kind})) {
    if (node->name == kind || node->attribute("type") == kind) {
      return tidy_line(node->inner_text());
    }
  }
  return "";
}

std::string plain_tag(std::string_view tag) {
  return replace_all(ascii_lower(tag), "_", "-");
}

std::string main_subtag(std::string_view tag) {
  return plain_tag(tag.substr(0, tag.find_first_of("-_")));
}

TbxNodes language_sections(const XmlNode& parent) {
  return elements_named(parent, {"langSec", "langSet"});
}

/// The concept's terms in a language, the preferred ones first. Those that are not to be used come only `as_source`.
TbxNodes terms_in(const XmlNode& concept_entry, const std::string& language, bool as_source) {
  const TbxNodes sections = language_sections(concept_entry);
  auto section = std::ranges::find(sections, plain_tag(language),
                                   [](const XmlNode* each) { return plain_tag(each->attribute("xml:lang")); });
  if (section == sections.end()) {
    section = std::ranges::find(sections, main_subtag(language),
                                [](const XmlNode* each) { return main_subtag(each->attribute("xml:lang")); });
  }
  if (section == sections.end()) {
    return {};
  }
  const auto rank = [](const XmlNode* term) {
    const std::string status = datum_of(*term, "administrativeStatus") + datum_of(*term, "normativeAuthorization");
    if (contains(status, "deprecated") || contains(status, "superseded") || contains(status, "notRecommended")) {
      return 2;
    }
    return contains(status, "preferred") ? 0 : 1;
  };
  TbxNodes terms = elements_named(**section, {"termSec", "tig", "ntig"});
  std::erase_if(
      terms, [&](const XmlNode* term) { return datum_of(*term, "term").empty() || (!as_source && rank(term) == 2); });
  std::ranges::stable_sort(terms, {}, rank);
  return terms;
}

GlossaryLanguages pick_languages(const XmlNode& root, std::string_view file, GlossaryLanguages wanted) {
  std::vector<std::string> present;
  for (const XmlNode* section : language_sections(root)) {
    if (const std::string code = main_subtag(section->attribute("xml:lang")); std::ranges::count(present, code) == 0) {
      present.push_back(code);
    }
  }
  const auto is_present = [&](std::string_view tag) { return std::ranges::count(present, main_subtag(tag)) > 0; };
  const std::string all = join(present, ", ");
  if (!present.empty() && !wanted.source.empty() && !is_present(wanted.source)) {
    throw InputError("{}: it has no terms in '{}'. Its languages are {}", file, wanted.source, all);
  }
  if (present.size() > 1 && !wanted.target.empty() && !is_present(wanted.target)) {
    throw InputError("{}: it has no terms in '{}'. Its languages are {}", file, wanted.target, all);
  }
  std::erase(present, main_subtag(wanted.target));
  if (wanted.source.empty() && !present.empty()) {
    wanted.source = is_present(root.attribute("xml:lang")) ? std::string(root.attribute("xml:lang")) : present[0];
  }
  std::erase(present, main_subtag(wanted.source));
  if (wanted.target.empty() && present.size() > 1) {
    throw InputError("{}: its languages are {}. Pick two with --from and --to", file, all);
  }
  wanted.target = wanted.target.empty() && !present.empty() ? present[0] : wanted.target;
  return wanted;
}

GlossaryEntry entry_of_concept(const XmlNode& concept_entry, const TbxNodes& sources, const TbxNodes& targets) {
  const std::string subject = datum_of(concept_entry, "subjectField");
  GlossaryEntry entry{.source = datum_of(*sources[0], "term"), .category = parse_category(subject).value_or(subject)};
  for (const XmlNode* term : std::span(sources).subspan(1)) {
    entry.aliases.push_back({datum_of(*term, "term")});
  }
  for (const XmlNode* term : targets) {
    (entry.target.empty() ? entry.target : entry.forms.emplace_back()) = datum_of(*term, "term");
  }
  entry.gender = parse_gender(targets.empty() ? "" : datum_of(*targets[0], "grammaticalGender"));
  if (entry.gender == Gender::unknown) {
    entry.gender = parse_gender(datum_of(*sources[0], "grammaticalGender"));
  }
  entry.note = datum_of(concept_entry, "note");
  entry.note = entry.note.empty() ? datum_of(concept_entry, "definition") : entry.note;
  return entry;
}

std::string tbx_language(std::string_view tag, const std::vector<std::string>& terms, Gender gender) {
  constexpr Names<Gender, 5> k_tbx_genders{{"", "masculine", "feminine", "neuter", "other"}};
  if (terms[0].empty()) {
    return "";
  }
  std::string text = fmt::format("        <langSec xml:lang=\"{}\">\n", tag);
  for (const std::string& term : terms) {
    text += fmt::format("          <termSec><term>{}</term>", escape_xml(term));
    if (&term != terms.data()) {
      text += R"(<termNote type="termType">variant</termNote>)";
    } else if (gender != Gender::unknown) {
      text += fmt::format(R"(<termNote type="grammaticalGender">{}</termNote>)", k_tbx_genders[gender]);
    }
    text += "</termSec>\n";
  }
  return text + "        </langSec>\n";
}

}  // namespace

GlossaryFile parse_tbx_glossary(std::string bytes, std::string_view file, const GlossaryLanguages& languages) {
  const XmlNode root = parse_xml(xml_to_utf8(std::move(bytes), file), file);
  if (!is_one_of(root.name, "tbx martif")) {
    throw InputError("{}:{}: this is not TBX, as it starts with <{}>", file, root.line, root.name);
  }
  const auto [from, to] = pick_languages(root, file, languages);
  GlossaryFile glossary;
  for (const XmlNode* concept_entry : elements_named(root, {"conceptEntry", "termEntry"})) {
    if (const TbxNodes sources = terms_in(*concept_entry, from, true); sources.empty()) {
      glossary.left_out.push_back(
          fmt::format("{}:{}: this concept has no term in '{}'", file, concept_entry->line, from));
    } else {
      glossary.entries.push_back(entry_of_concept(*concept_entry, sources, terms_in(*concept_entry, to, false)));
    }
  }
  return glossary;
}

std::string glossary_tbx(const std::vector<GlossaryEntry>& entries, const GlossaryLanguages& languages) {
  std::string text = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<tbx type="TBX-Basic" style="dca" xml:lang="{}" xmlns="urn:iso:std:iso:30042:ed-2">
  <tbxHeader><fileDesc><sourceDesc><p>Tomeglot glossary</p></sourceDesc></fileDesc></tbxHeader>
  <text>
    <body>
)",
                                 languages.source);
  size_t number = 0;
  for (const GlossaryEntry& entry : entries) {
    text += fmt::format("      <conceptEntry id=\"c{}\">\n", ++number);
    if (!entry.category.empty()) {
      text += fmt::format("        <descrip type=\"subjectField\">{}</descrip>\n", escape_xml(entry.category));
    }
    if (!entry.note.empty()) {
      text += fmt::format("        <note>{}</note>\n", escape_xml(entry.note));
    }
    std::vector<std::string> sources{entry.source};
    std::vector<std::string> targets{entry.target};
    for (const Alias& alias : entry.aliases) {
      sources.push_back(alias.source);
      if (!alias.target.empty()) {
        targets.push_back(alias.target);
      }
    }
    text += tbx_language(languages.source, sources, entry.target.empty() ? entry.gender : Gender::unknown);
    text += tbx_language(languages.target, targets, entry.gender) + "      </conceptEntry>\n";
  }
  return text + "    </body>\n  </text>\n</tbx>\n";
}

}  // namespace tomeglot
