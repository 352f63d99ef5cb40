#include "editing/exchange_record.hpp"

#include <algorithm>

#include "book/carrying.hpp"
#include "editing/editing.hpp"
#include "project/output.hpp"
#include "project/source.hpp"
#include "util/hash.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// A stamp is 20 hexadecimal digits, of which these are the first 8.
std::string stamp_of_book(Project& project) {
  const std::string book = project.store().property(Property::source_hash) + project.require_languages().target.tag;
  return fmt::format("{:08x}", stable_hash(book) >> 32U);
}

/// The layout, and the chapters if it has only some; "unit:revision" for each unit; then the typography.
std::string lines_of(const ExportRecord& record) {
  std::string revisions;
  for (const auto& [unit, revision] : record.revisions) {
    revisions += fmt::format("{}:{} ", unit, revision);
  }
  const std::string chapters =
      join(record.chapters.value_or(std::set<int>()), "", [](int each) { return fmt::format(" {}", each); });
  return fmt::format("{}{}\n{}\n{}", k_word_layouts[record.layout], chapters, trim(revisions),
                     record.options.typography_lines());
}

}  // namespace

ProjectTexts::ProjectTexts(Project& project, const Source& source) : m_project(project), m_source(source) {
  std::vector<EditableUnit> stored;
  std::map<UnitId, std::vector<Comment>> comments;
  project.store().snapshot([&] {
    stored = Editor(project).units();
    m_history = project.store().history();
    for (Comment& comment : project.store().comments()) {
      comments[comment.unit].push_back(std::move(comment));
    }
    m_today.options = remembered_output_options(project);
  });
  std::ranges::sort(stored, {}, &EditableUnit::id);
  for (size_t index = 0; index < source.unit_ids.size(); ++index) {
    UnitInfo& info = m_info.emplace_back();
    const auto unit = std::ranges::lower_bound(stored, source.unit_ids[index], {}, &EditableUnit::id);
    if (unit == stored.end() || unit->id != source.unit_ids[index]) {
      continue;  // a run has just taken in another version
    }
    info.id = unit->id;
    if (source.book().units[index].skipped.empty()) {
      info = {unit->id, unit->revision, unit->is_edited, std::move(unit->findings), std::move(comments[unit->id])};
      m_today.revisions.emplace(unit->id, unit->revision);
    }
  }
}

Handout ProjectTexts::handout(const ExportRecord& record) const {
  std::vector<UnitInfo> info = m_info;
  Translations translations(info.size());
  Translations edits(info.size());
  for (size_t index = 0; index < info.size(); ++index) {
    info[index].revision = look_up(record.revisions, info[index].id).value_or(0);
    const auto revision = std::ranges::lower_bound(m_history, info[index].revision, {}, &StoredRevision::id);
    if (revision != m_history.end() && revision->id == info[index].revision && revision->unit == info[index].id) {
      info[index].is_edited = revision->is_edit();
      // The source may have had other markup then.
      (revision->is_edit() ? edits : translations)[index] =
          revision->id == m_info[index].revision
              ? revision->text
              : with_sound_tags(m_source.book().units[index].text, revision->text).text;
    }
  }
  Edition edition = edition_of(m_project, m_source, std::move(translations), std::move(edits), record.options);
  edition.chapters = record.chapters;
  return {*m_source.document, std::move(edition), std::move(info), m_project.book_name()};
}

std::string stamp_export(Project& project, const ExportRecord& record, const Handout& handout) {
  uint64_t hash = stable_hash(lines_of(record));
  for (size_t index = 0; index < handout.units().size(); ++index) {
    hash = stable_hash(handout.text_of(index), hash);
  }
  return fmt::format("{}{:012x}", stamp_of_book(project), hash >> 16U);
}

bool remember_export(Project& project, const ExportRecord& record, std::string_view stamp) {
  Store& store = project.store();
  return store.try_transaction([&] { store.set_property(Property::exported, lines_of(record), stamp); });
}

std::optional<ExportRecord> recall_export(Project& project, std::string_view stamp) {
  const std::string stored = project.store().property(Property::exported, stamp);
  const std::vector<std::string_view> lines = split(stored, '\n');
  const std::vector<std::string_view> head = split(lines[0], ' ');
  const auto layout = k_word_layouts.parse(head[0]);
  if (!layout || lines.size() < 3) {
    return std::nullopt;
  }
  ExportRecord record{.options = OutputOptions::from_typography_lines({lines[2].data(), stored.data() + stored.size()}),
                      .layout = *layout};
  for (const std::string_view chapter : std::span(head).subspan(1)) {
    (record.chapters ? *record.chapters : record.chapters.emplace()).insert(parse_number<int>(chapter).value_or(0));
  }
  for (const std::string_view pair : split(lines[1], ' ')) {
    record.revisions.emplace(parse_number<UnitId>(pair.substr(0, pair.find(':'))).value_or(0),
                             parse_number<RevisionId>(pair.substr(pair.find(':') + 1)).value_or(0));
  }
  return record;
}

bool is_stamp_of_book(Project& project, std::string_view stamp) {
  return stamp.starts_with(stamp_of_book(project));
}

}  // namespace tomeglot
