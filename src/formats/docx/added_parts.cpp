#include "formats/docx/added_parts.hpp"

#include <algorithm>

#include "container/codecs.hpp"
#include "formats/docx/parts.hpp"
#include "manuscript/docx_package.hpp"
#include "manuscript/markup.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Before the root's end tag, also if that is written as `<a/>`.
void append_to_root(std::string& part, const std::string& path, std::string_view markup) {
  const XmlNode root = parse_xml(part, path);
  Splicer file(part);
  if (root.end_tag().empty()) {
    file.replace({root.range.end - 2, root.range.end}, fmt::format(">{}</{}>", markup, qualified_name(root, part)));
  } else {
    file.insert(root.content.end, markup);
  }
  part = file.result();
}

}  // namespace

int next_id_of(const XmlNode& root, std::string_view element) {
  constexpr int k_ids = 1 << 30;  // leaves room above the highest
  int next = 0;
  for (const XmlNode* node : root.find_all(element)) {
    next = std::max(next, parse_number<int>(node->attribute("*:id")).value_or(0) % k_ids + 1);
  }
  return next;
}

std::string word_namespace_of(const XmlEntry& main) {
  const std::string prefix = prefix_of(main.root, main.bytes);
  return std::string(main.root.attribute(prefix.empty() ? "xmlns" : fmt::format("xmlns:{}", trim(prefix, ":"))));
}

void append_to_part(const ZipArchive& archive, const XmlEntry& main, std::string_view type, std::string_view markup,
                    ChangedParts& changed) {
  const auto append = [&](const std::string& path, std::string_view more, const std::string& if_missing) {
    if (!changed.contains(path)) {
      changed[path] = archive.contains(path) ? read_xml_entry(archive, path).bytes : if_missing;
    }
    append_to_root(changed[path], path, more);
  };
  if (const std::string path = related_part(archive, main.path, type); !path.empty()) {
    append(path, markup, "");
    return;
  }
  const std::string name_space = word_namespace_of(main);
  const std::string path = fmt::format("{}{}.xml", folder_of_entry(main.path), type);
  changed[path] = fmt::format(R"({0}<w:{1} xmlns:w="{2}">{3}{4}</w:{1}>)", k_xml_declaration, type,
                              escape_attribute(name_space), type == "footnotes" ? k_footnote_separators : "", markup);
  append("[Content_Types].xml",
         fmt::format(R"(<Override PartName="/{}" ContentType="application/vnd.openxmlformats-officedocument.)"
                     R"(wordprocessingml.{}+xml"/>)",
                     escape_attribute(path), type),
         "");
  append(relationships_part_of(main.path),
         fmt::format(R"(<Relationship Id="tomeglot_{0}" Type="{1}/relationships/{0}" Target="{0}.xml"/>)", type,
                     contains(name_space, "purl.oclc.org") ? "http://purl.oclc.org/ooxml/officeDocument"
                                                           : "http://schemas.openxmlformats.org/officeDocument/2006"),
         Relationships().xml());
}

void renumber_footnotes(const ZipArchive& archive, const std::string& main, ChangedParts& changed) {
  const std::string path = related_part(archive, main, "footnotes");
  if (!changed.contains(path) || !changed.contains(main)) {
    return;  // a new part is in order
  }
  const std::string text = changed[main];
  const std::string notes = changed[path];
  const XmlNode text_root = parse_xml(text, main);
  const XmlNode notes_root = parse_xml(notes, path);
  std::map<std::string_view, const XmlNode*> unmarked;
  std::vector<int> ids;
  std::vector<ByteRange> places;
  for (const XmlNode* note : notes_root.find_all("footnote")) {
    if (const auto id = parse_number<int>(note->attribute("*:id")); id && !note->has_attribute("*:type")) {
      unmarked[note->attribute("*:id")] = note;
      ids.push_back(*id);
      places.push_back(note->range);
    }
  }
  std::ranges::sort(ids);
  Splicer new_text(text);
  Splicer renumbered(notes);
  Splicer new_notes(notes);
  size_t next = 0;
  const auto renumber = [&](Splicer& file, const XmlNode& node) {
    set_attribute(file, node, prefix_of(node, file.original()) + "id", std::to_string(ids.at(next)));
  };
  for (const XmlNode* mark : text_root.find_all("footnoteReference")) {
    const auto note = unmarked.extract(mark->attribute("*:id"));
    if (!note) {
      return;  // it is not one mark for each note, so the ids are best left alone
    }
    renumber(new_text, *mark);
    renumber(renumbered, *note.mapped());
    new_notes.replace(places[next++], renumbered.read(note.mapped()->range));
  }
  if (unmarked.empty()) {
    changed[main] = new_text.result();
    changed[path] = new_notes.result();
  }
}

}  // namespace tomeglot
