#include "project/project_glossary.hpp"

#include <algorithm>

#include "glossary/carrying_changes.hpp"
#include "glossary/files.hpp"
#include "project/glossary_rows.hpp"
#include "project/home_store.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// A person's file is not rewritten just to note which rows are theirs.
bool need_no_write(const std::vector<GlossaryEntry>& rows, const std::vector<GlossaryEntry>& in_file) {
  return std::ranges::equal(rows, in_file, [](GlossaryEntry row, const GlossaryEntry& written) {
    row.origin = written.origin;
    return row == written;
  });
}

/// A spelling that is given must not be found under another row.
void give_way(std::vector<GlossaryEntry>& rows, const std::vector<GlossaryEntry>& given) {
  std::map<std::string_view, std::string_view> owners;
  for (const GlossaryEntry& entry : given) {
    owners[entry.source] = entry.source;
    for (const Alias& alias : entry.aliases) {
      owners.emplace(alias.source, entry.source);
    }
  }
  const auto is_taken = [&](const std::string& spelling, const GlossaryEntry& row) {
    const auto owner = owners.find(spelling);
    return owner != owners.end() && owner->second != row.source;
  };
  std::erase_if(rows, [&](const GlossaryEntry& row) { return is_taken(row.source, row); });
  for (GlossaryEntry& row : rows) {
    std::erase_if(row.aliases, [&](const Alias& alias) { return is_taken(alias.source, row); });
  }
}

/// Of what the row says about the translation.
std::string hash_of_row(GlossaryEntry row) {
  row.mentions = 0;
  row.origin = Origin::person;
  row.other_cells.clear();
  return fingerprint(glossary_csv({row}));
}

std::vector<GlossaryEntry> as_a_persons(std::vector<GlossaryEntry> entries) {
  for (GlossaryEntry& entry : entries) {
    entry.origin = Origin::person;
  }
  return entries;
}

/// Only a version that we wrote says truly which rows are a person's.
std::vector<GlossaryEntry> last_written_by(int number, const KeptFile& file) {
  std::vector<FileVersion> versions = file.good_versions();
  std::erase_if(versions, [&](const FileVersion& each) {
    return each.number > number || each.cause == VersionCause::save || each.cause == VersionCause::undo;
  });
  return versions.empty() ? std::vector<GlossaryEntry>{} : entries_of_rows(file.rows_of(versions.back()));
}

/// For a project from before there was a history.
std::string remembered_csv(const StoreFile& store) {
  const std::vector<GlossaryEntry> entries = store.remembered_glossary().entries;
  return entries.empty() ? "" : glossary_csv(entries);
}

}  // namespace

ProjectGlossary::ProjectGlossary(Project& project, AgreedChanges agreed)
    : m_project(project),
      m_store(home_store(project)),
      m_languages(project.require_languages()),
      m_agreed(std::move(agreed)),
      m_own(project.glossary_file(), FileHistory(project.home(), project.glossary_file().filename()),
            glossary_row_format(project.glossary_file(), m_languages),
            [&store = m_store] { return remembered_csv(store); }) {}

std::vector<KeptFile> ProjectGlossary::files() const {
  const std::optional<KeptFile> other = given_file();
  return other ? std::vector{m_own, *other} : std::vector{m_own};
}

std::vector<GlossaryEntry> ProjectGlossary::entries() const {
  std::vector<GlossaryEntry> rows = read().entries;
  const std::vector<GlossaryEntry> winners = given();
  give_way(rows, winners);
  import_entries(rows, winners);
  return rows;
}

/// A file that is gone has been lost, not emptied.
GlossaryState ProjectGlossary::read() const {
  const GlossaryState remembered = m_store.remembered_glossary();
  return fs::exists(file()) ? understand(remembered, rows_as_written()) : remembered;
}

std::vector<GlossaryEntry> ProjectGlossary::rows_as_written() const {
  return fs::exists(file()) ? parse(m_own.read().content, file()) : std::vector<GlossaryEntry>{};
}

std::optional<MassChange> ProjectGlossary::mass_change_in(const KeptFile& file, const FileState& state) const {
  return fs::exists(file.path()) ? find_mass_change(file.path(), state, [&] { return sources_in_use(); })
                                 : std::nullopt;
}

/// The file is written first: rows that were remembered but never written would count as deleted.
void ProjectGlossary::update(VersionCause cause, const std::function<void(GlossaryState&)>& change) {
  m_store.transaction([&] {
    GlossaryState state = take_in_own();
    take_in_given(state);
    const std::vector<GlossaryEntry> before = state.entries;
    change(state);
    carry_changes(before, state.entries, state.entries, m_languages);
    write_if_changed(state, before, cause);
    m_store.remember_glossary(state);
  });
}

void ProjectGlossary::restore(const KeptFile& file, const FileVersion& version) {
  const std::vector<GlossaryEntry> rows = entries_of_rows(file.rows_of(version));
  GlossaryState state;
  if (file.path() == m_own.path()) {
    state.entries = notice_edits({last_written_by(version.number, file)}, rows).entries;
    state.deleted = notice_edits(m_store.remembered_glossary(), rows).deleted;
  } else {
    state = take_in_own();
    const std::vector<GlossaryEntry> written = state.entries;
    const std::vector<GlossaryEntry> before = entries_of_rows(file.rows_of(file.good_versions().back()));
    carry_changes(before, as_a_persons(rows), state.entries, m_languages);
    write_if_changed(state, written, VersionCause::undo);
  }
  file.restore(version);
  m_store.remember_glossary(state);
}

ImportCounts ProjectGlossary::import(const std::vector<GlossaryEntry>& entries) {
  ImportCounts counts;
  update(VersionCause::imported, [&](GlossaryState& state) { counts = import_entries(state.entries, entries); });
  return counts;
}

void ProjectGlossary::remember_given(const fs::path& file) {
  m_project.store().set_property(Property::given_glossary, path_text(absolute_path(file)));
}

std::vector<GlossaryEntry> ProjectGlossary::given() const {
  const std::optional<KeptFile> other = given_file();
  std::vector<GlossaryEntry> rows = other ? parse(other->read().content, other->path()) : std::vector<GlossaryEntry>{};
  // The project has those from before it joined a series.
  const std::string overruled =
      m_store.property(Property::overruled_rows) + m_project.store().property(Property::overruled_rows);
  if (!overruled.empty()) {
    const std::vector<std::string_view> lines = split_lines(overruled);
    const std::set<std::string_view> hashes(lines.begin(), lines.end());
    std::erase_if(rows, [&](const GlossaryEntry& row) { return hashes.contains(hash_of_row(row)); });
  }
  return rows;
}

void ProjectGlossary::take_over(const std::set<std::string>& sources) {
  std::vector<GlossaryEntry> rows = given();
  std::erase_if(rows, [&](const GlossaryEntry& row) { return !sources.contains(row.source); });
  if (rows.empty()) {
    return;
  }
  update(VersionCause::imported, [&](GlossaryState& state) {
    give_way(state.entries, rows);
    import_entries(state.entries, rows);
    const std::string hashes = join(rows, "", [](const GlossaryEntry& row) { return hash_of_row(row) + "\n"; });
    m_store.set_property(Property::overruled_rows, m_store.property(Property::overruled_rows) + hashes);
  });
}

/// Its history is beside that of `glossary.csv`, under a name that stands for its path. Nothing is put beside it.
std::optional<KeptFile> ProjectGlossary::given_file() const {
  const fs::path path = m_project.locate(m_project.store().property(Property::given_glossary));
  if (!fs::exists(path)) {
    return std::nullopt;
  }
  constexpr size_t k_digits = 6;
  const std::string hash = fingerprint(path_text(real_path(path))).substr(0, k_digits);
  const FileHistory history(m_project.home(), to_path("given-" + hash + extension_of(path)));
  return is_same_file(path, file()) ? m_own : KeptFile(path, history, {glossary_row_format(path, m_languages).parse});
}

std::vector<GlossaryEntry> ProjectGlossary::parse(const std::string& bytes, const fs::path& file) const {
  return parse_glossary(bytes, file, {m_languages.source.tag, m_languages.target.tag}).entries;
}

GlossaryState ProjectGlossary::understand(const GlossaryState& remembered, std::vector<GlossaryEntry> rows) const {
  GlossaryState state = notice_edits(remembered, std::move(rows));
  carry_changes(remembered.entries, state.entries, state.entries, m_languages);
  return state;
}

/// Afterwards the file says what the result does.
GlossaryState ProjectGlossary::take_in_own() {
  GlossaryState state = m_store.remembered_glossary();
  if (!fs::exists(file())) {
    m_own.write(glossary_csv(state.entries), VersionCause::run);
    return state;
  }
  const FileState saved = m_own.read();
  require_agreed(mass_change_in(m_own, saved), m_agreed);
  const std::vector<GlossaryEntry> rows = parse(saved.content, file());
  state = understand(state, rows);
  if (saved.is_new) {
    const bool is_as_saved = !saved.is_stale && need_no_write(state.entries, rows);
    m_own.take_in(saved, is_as_saved ? std::nullopt : std::optional(glossary_csv(state.entries)));
  } else {
    write_if_changed(state, rows, VersionCause::save);
  }
  return state;
}

void ProjectGlossary::take_in_given(GlossaryState& state) {
  const std::optional<KeptFile> other = given_file();
  const FileState saved = other ? other->read() : FileState{};
  if (!saved.is_new) {
    return;
  }
  require_agreed(mass_change_in(*other, saved), m_agreed);
  std::vector<GlossaryEntry> before = entries_of_rows(saved.before);
  before.insert(before.end(), state.entries.begin(), state.entries.end());  // for a row that is new in the file
  const std::vector<GlossaryEntry> written = state.entries;
  carry_changes(before, as_a_persons(given()), state.entries, m_languages);
  write_if_changed(state, written, VersionCause::run);
  other->take_in(saved);
}

void ProjectGlossary::write_if_changed(const GlossaryState& state, const std::vector<GlossaryEntry>& written,
                                       VersionCause cause) {
  if (!need_no_write(state.entries, written)) {
    m_own.write(glossary_csv(state.entries), cause);
  }
}

std::set<std::string> ProjectGlossary::sources_in_use() const {
  std::set<std::string> sources;
  const auto add = [&](const std::vector<GlossaryEntry>& entries) {
    std::ranges::transform(entries, std::inserter(sources, sources.end()), &GlossaryEntry::source);
  };
  if (const auto applied = m_project.store().applied_glossary();
      applied && !m_project.store().current_revisions().empty()) {
    add(*applied);
  }
  if (const SeriesStore* series = m_project.series()) {
    for (const Volume& volume : series->volumes()) {
      add(series->glossary_of(volume.number));
    }
  }
  return sources;
}

}  // namespace tomeglot
