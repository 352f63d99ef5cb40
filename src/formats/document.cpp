#include "formats/document.hpp"

#include <algorithm>
#include <utility>

#include "container/limits.hpp"
#include "container/tag_soup.hpp"
#include "container/xml_entry.hpp"
#include "formats/units/broken_lines.hpp"
#include "formats/units/letter_pictures.hpp"
#include "text/unicode.hpp"

namespace tomeglot {

XmlNode Document::tree_of(const Page& page, std::string_view place) {
  XmlNode root = page.syntax->parse(page.bytes, place);
  spell_letter_pictures(root);
  join_broken_lines(root, page.bytes);
  return root;
}

XmlNode Document::add_page(Page page) {
  const std::string place = page.path.empty() ? m_name : fmt::format("{}: {}", m_name, page.path);
  XmlNode root;
  try {
    root = tree_of(page, place);
  } catch (const NotWellFormed&) {
    page.ill_formed = std::exchange(page.bytes, mend_xml(page.bytes, place));
    root = tree_of(page, place);
  }
  std::vector<Passage> passages = find_passages(root, page.path);
  for (Passage& passage : page.role == PageRole::navigation ? std::span(passages) : std::span<Passage>()) {
    passage.unit.role = UnitRole::label;
    passage.heading_level = 0;
  }
  page.first_passage = std::exchange(m_passages, m_passages + passages.size());
  m_builder.add_file(std::move(passages));
  m_pages.push_back(std::move(page));
  return root;
}

void Document::add_entries(const ZipArchive& archive, std::vector<Page> entries) {
  archive.require_room_for(transformed(entries, &Page::path));
  TextAllowance allowance(m_name);
  for (Page& page : entries) {
    page.bytes = read_entry(archive, page.path);
    allowance.spend_on_markup(page.bytes);
  }
  for (Page& page : entries) {
    page.bytes = xml_to_utf8(std::move(page.bytes), fmt::format("{}: {}", m_name, page.path));
    add_page(std::move(page));
  }
}

void Document::assemble(std::string_view declared_language) {
  BookBuilder::Result result = std::exchange(m_builder, {}).finish();
  m_book = std::move(result.book);
  m_book.language = tidy_line(declared_language);
  m_origins = std::move(result.origins);
}

std::vector<Change> Document::changes_of(const Page& page, const std::vector<Passage>& passages,
                                         const Edition& edition) const {
  std::vector<Change> changes;
  for (size_t index = 0; index < passages.size(); ++index) {
    const Passage& passage = passages[index];
    const auto words = m_origins.at(page.first_passage + index).translate(passage.unit, m_book, edition.translations);
    if (words && passage.unit.skipped.empty()) {
      changes.push_back(reword(passage, *words));
    }
  }
  return changes;
}

std::optional<std::string> Document::translate(const Page& page, const Edition& edition) const {
  OwnNotes notes;
  return translate(page, edition, notes);
}

std::optional<std::string> Document::translate(const Page& page, const Edition& edition, OwnNotes& notes) const {
  const XmlNode root = tree_of(page, m_name);
  const std::vector<Passage> passages = find_passages(root, page.path);
  const std::vector<Change> changes = changes_of(page, passages, edition);
  if (changes.empty()) {
    return std::nullopt;
  }
  Splicer file(page.bytes);
  const ChangeSet change_set(changes);
  // In a bilingual book each translation stays beside its source.
  const BlockShapes shapes(root, edition.bilingual ? std::span<const Change>() : changes, page.bytes);
  const Edition translation_only{.languages = edition.languages};
  const Writing writing{file, page.role == PageRole::navigation ? translation_only : edition, change_set, shapes,
                        notes};
  for (const Change& change : changes) {
    if (change.passage.attribute.empty()) {
      page.syntax->write(change, writing);
    } else {
      set_attribute(file, *change.passage.block, change.passage.attribute, change.text());
    }
  }
  shapes.apply(file, edition.languages.target.spaces_between_sentences ? " " : "");
  if (!notes.written.empty()) {
    page.syntax->add_notes(root, writing);
  }
  return file.result();
}

void Document::exclude_other_chapters(std::vector<LooseBlock>& blocks, const Page& page,
                                      const std::vector<Passage>& passages, const std::set<int>& wanted,
                                      int& chapter) const {
  std::map<size_t, int> by_end;
  for (size_t index = 0; index < passages.size(); ++index) {
    const auto unit = m_origins.at(page.first_passage + index).own_unit();
    if (unit && !passages[index].nodes.empty()) {
      chapter = by_end[passages[index].nodes.back().range.end] = m_book.units[*unit].chapter;
    }
  }
  for (LooseBlock& block : blocks) {
    const auto next = by_end.upper_bound(block.offset);
    block.is_excluded = !wanted.contains(next == by_end.end() ? chapter : next->second);
  }
}

std::vector<std::string> Document::authors() const {
  ManuscriptBuilder builder;
  builder.add_head(tree_of(m_pages.at(0), m_name), m_pages[0].path);
  return builder.authors();
}

Manuscript Document::manuscript(const Edition& edition) const {
  ManuscriptBuilder builder;
  int chapter = 1;
  for (const Page& page : m_pages) {
    if (page.role != PageRole::text) {
      continue;
    }
    const XmlNode source = tree_of(page, m_name);
    const std::vector<Passage> passages = find_passages(source, page.path);
    const std::vector<Change> changes = changes_of(page, passages, edition);
    const XmlNode translation = ChangeSet(changes).applied_to(source);
    builder.add_head(translation, page.path);
    std::vector<LooseBlock> blocks = blocks_of_page(translation, page.path);
    if (edition.bilingual) {
      blocks = interleave(blocks_of_page(source, page.path), std::move(blocks));
    }
    if (edition.chapters) {
      exclude_other_chapters(blocks, page, passages, *edition.chapters, chapter);
    }
    builder.add(std::move(blocks));
  }
  Manuscript manuscript = builder.finish(edition.name, edition.languages, edition.layout,
                                         [&](const std::string& path) { return read_picture(path, edition); });
  manuscript.credits = edition.credits;
  return manuscript;
}

std::optional<std::string> Document::read_picture(const std::string& path, const Edition& edition) const {
  return edition.read_sibling ? edition.read_sibling(path) : std::nullopt;
}

}  // namespace tomeglot
