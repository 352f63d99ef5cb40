#include <algorithm>

#include "container/codecs.hpp"
#include "container/entities.hpp"
#include "container/limits.hpp"
#include "container/zip.hpp"
#include "formats/fb2/fb2_syntax.hpp"
#include "formats/html/page_language.hpp"
#include "formats/readers.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// The book's own series stays. Its translator does not, as that is one into the source's language.
void credit_fb2(Splicer& file, const XmlNode& about, const Credits& credits) {
  if (about.content.empty() || !prefix_of(about, file.original()).empty()) {
    return;
  }
  for (const XmlNode& node : about.children) {
    if (const auto name = node.name == "author" ? look_up(credits.authors, name_of_fb2_person(node)) : std::nullopt) {
      file.replace(node.content, fb2_name(*name));
    } else if (node.name == "translator" && !credits.translator.empty()) {
      file.replace(node.range, "");
    }
  }
  const XmlNode& sequence = about.child("sequence");
  file.insert(sequence.exists() ? sequence.range.begin : about.content.end,
              fb2_translator(credits) + (sequence.attribute("name") == credits.series ? "" : fb2_sequence(credits)));
}

void declare_fb2(Splicer& file, const XmlNode& root, const Edition& edition) {
  const LanguagePair& languages = edition.languages;
  const XmlNode& description = root.child("description");
  const XmlNode& about = description.child("title-info");
  if (const XmlNode& language = about.child("lang"); language.exists()) {
    set_text(file, language, languages.target.tag);
    if (!about.child("src-lang").exists() && qualified_name(language, file.original()) == "lang") {
      file.insert(language.range.end, fmt::format("<src-lang>{}</src-lang>", languages.source.tag));
    }
  } else if (!about.content.empty()) {
    const auto later = std::ranges::find_if(
        about.children, [](const XmlNode& node) { return is_one_of(node.name, "sequence src-lang translator"); });
    file.insert(later == about.children.end() ? about.content.end : later->range.begin,
                fmt::format("<lang>{}</lang>", languages.target.tag));
  }
  credit_fb2(file, about, edition.credits);
  if (const XmlNode& id = description.child("document-info").child("id"); id.exists()) {
    set_text(file, id, uuid_for(fmt::format("{} {} {}", id.inner_text(), languages.target.tag, edition.bilingual)));
  }
  for (const XmlNode* body : root.find_all("body")) {
    retag(file, edition.bilingual ? body->shell("body") : *body, edition);
  }
}

class Fb2 : public Document {
 public:
  Fb2(Format format, std::string_view bytes, const std::string& name, std::string_view encoding)
      : Document(format, name) {
    TextAllowance(name).spend_on_markup(bytes);
    std::string text = xml_to_utf8(std::string(bytes), name, encoding);
    if (text.rfind("FictionBook>") == std::string::npos || text.rfind("FictionBook>") < text.find("</")) {
      throw InputError("{}: the file ends before </FictionBook>. Was its download cut off?", name);
    }
    const XmlNode root = add_page({.bytes = std::move(text), .syntax = std::make_shared<Fb2Syntax>()});
    for (const XmlNode& node : root.children) {
      if (node.name == "binary") {
        m_pictures.emplace(node.attribute("id"), node.content);
      }
    }
    assemble(root.attribute("lang"));
  }

  std::string write(const Edition& edition) const override {
    const Page& page = pages()[0];
    const auto translated = translate(page, edition);
    if (!translated && page.ill_formed) {
      return *page.ill_formed;
    }
    const std::string& bytes = translated ? *translated : page.bytes;
    Splicer file(bytes);
    declare_fb2(file, parse_xml(bytes, name()), edition);
    return translated ? with_known_entities(file.result()) : file.result();
  }

 private:
  std::optional<std::string> read_picture(const std::string& path, const Edition& /*edition*/) const override {
    const auto found = m_pictures.find(path);
    return found == m_pictures.end() ? std::nullopt : std::optional(from_base64(found->second.in(pages()[0].bytes)));
  }

  std::map<std::string, ByteRange> m_pictures;
};

class ZippedFb2 : public Fb2 {
 public:
  ZippedFb2(ZipArchive archive, std::string entry, std::string_view encoding)
      : Fb2(Format::zipped_fb2, archive.read(entry).value_or(""), archive.name(), encoding),
        m_archive(std::move(archive)),
        m_entry(std::move(entry)) {}

  std::string write(const Edition& edition) const override {
    return m_archive.rewritten({{m_entry, Fb2::write(edition)}});
  }

 private:
  ZipArchive m_archive;
  std::string m_entry;
};

}  // namespace

std::unique_ptr<Document> read_fb2(std::string_view bytes, const std::string& name, std::string_view encoding) {
  return std::make_unique<Fb2>(Format::fb2, bytes, name, encoding);
}

std::unique_ptr<Document> read_zipped_fb2(std::string_view bytes, const std::string& name, std::string_view encoding) {
  ZipArchive archive(bytes, name);
  std::string entry = fb2_entry_of(archive);
  return std::make_unique<ZippedFb2>(std::move(archive), std::move(entry), encoding);
}

std::string fb2_entry_of(const ZipArchive& archive) {
  std::vector<std::string> entries = archive.entries();
  std::erase_if(entries, [](const std::string& entry) {
    return extension_of(to_path(entry)) != ".fb2" || entry.starts_with("__MACOSX/");
  });
  return entries.size() == 1 ? entries[0] : "";
}

}  // namespace tomeglot
