#include "formats/epub.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "book/tags.hpp"
#include "formats/epub_language.hpp"
#include "formats/epub_package.hpp"
#include "formats/xhtml.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// A place in a file that shows a unit.
struct Slot {
  ByteRange range;
  size_t unit;
  std::optional<Unit> label;  ///< what stands there, if the unit is borrowed
};

struct Page {
  std::string path;
  std::string bytes;
  std::vector<Slot> slots;
};

class Epub : public Document {
 public:
  Epub(std::string bytes, const fs::path& name) : m_name(name), m_archive(std::move(bytes), name) {
    const EpubPackage package = read_epub_package(m_archive, m_name);
    if (const auto languages = package.file.root.find_all("language"); !languages.empty()) {
      m_book.language = tidy_line(languages[0]->inner_text());
    }
    add_page(package.file, {"title"});
    for (const std::string& path : package.contents) {
      const XmlEntry entry = read_xml_entry(m_archive, path, m_name);
      add_page(entry,
               entry.root.name == "html" ? std::vector<std::string_view>{"head"} : std::vector<std::string_view>{});
      add_prose(entry);
    }
    for (const std::string& path : package.navigation) {
      const XmlEntry entry = read_xml_entry(m_archive, path, m_name);
      add_page(entry, {"head", "body", "docTitle", "navLabel"});
    }
    add_labels();
  }

  const Book& book() const override { return m_book; }

  std::string_view extension() const override { return ".epub"; }

  std::string write(const Translations& translations, const Language& language) const override {
    std::map<std::string, std::string> rewritten;
    for (const Page& page : m_pages) {
      // Parsing again is quick, and trees are ten times the size of their text.
      std::vector<Splice> splices =
          declare_language({page.path, page.bytes, parse_xml(page.bytes, page.path)}, language);
      for (const Slot& slot : page.slots) {
        if (const auto& text = translations.at(slot.unit); text && *text != m_book.units[slot.unit].text) {
          splices.push_back({slot.range, render(slot, *text)});
        }
      }
      if (!splices.empty()) {
        rewritten.emplace(page.path, apply_splices(page.bytes, std::move(splices)));
      }
    }
    return m_archive.rewritten(rewritten);
  }

 private:
  void add_page(const XmlEntry& entry, const std::vector<std::string_view>& label_elements) {
    for (const std::string_view name : label_elements) {
      for (const XmlNode* element : entry.root.find_all(name)) {
        for (Passage& passage : find_passages(entry.bytes, *element, entry.path)) {
          m_labels.emplace_back(m_pages.size(), std::move(passage));
        }
      }
    }
    m_pages.push_back({entry.path, entry.bytes});
  }

  void add_prose(const XmlEntry& entry) {
    const auto bodies = entry.root.find_all("body");
    bool first = true;
    for (Passage& passage : find_passages(entry.bytes, bodies.empty() ? entry.root : *bodies[0], entry.path)) {
      const bool major_heading = passage.heading_level >= 1 && passage.heading_level <= 3;
      if (std::exchange(first, false) || (major_heading && m_book.chapter_has_prose())) {
        m_book.chapters.emplace_back();
      }
      m_pages.back().slots.push_back({passage.range, m_book.units.size()});
      m_book.add(std::move(passage.unit));
    }
  }

  void add_labels() {
    std::unordered_map<std::string, size_t> titles;
    const auto offer = [&](size_t index) {
      const Unit& unit = m_book.units[index];
      if (unit.role != UnitRole::paragraph && unit.skipped.empty()) {
        titles.emplace(unit.text, index);
        titles.emplace(tidy_line(text_with_literals(unit.text, unit.codes)), index);
      }
    };
    for (size_t index = 0; index < m_book.units.size(); ++index) {
      offer(index);
    }
    bool first = true;
    for (auto& [page, passage] : std::exchange(m_labels, {})) {
      const auto title = titles.find(passage.unit.text);
      if (title != titles.end() && passage.unit.skipped.empty()) {
        m_pages[page].slots.push_back({passage.range, title->second, std::move(passage.unit)});
        continue;
      }
      if (std::exchange(first, false)) {
        m_book.chapters.emplace_back("Contents and titles");
      }
      passage.unit.role = UnitRole::label;
      m_pages[page].slots.push_back({passage.range, m_book.units.size()});
      m_book.add(std::move(passage.unit));
      offer(m_book.units.size() - 1);
    }
  }

  std::string render(const Slot& slot, const std::string& translation) const {
    const Unit& unit = m_book.units[slot.unit];
    if (slot.label && slot.label->text != unit.text) {
      return escape_xml(tidy_line(text_with_literals(translation, unit.codes)));
    }
    return render_xhtml(translation, slot.label ? slot.label->codes : unit.codes);
  }

  std::string m_name;
  ZipArchive m_archive;
  Book m_book;
  std::vector<Page> m_pages;
  std::vector<std::pair<size_t, Passage>> m_labels;  ///< by page; they wait here until every heading is known
};

}  // namespace

std::unique_ptr<Document> read_epub(std::string bytes, const fs::path& name) {
  return std::make_unique<Epub>(std::move(bytes), name);
}

}  // namespace tomeglot
