#include "project/kept_file.hpp"

#include <algorithm>

#include "glossary/formats/csv.hpp"
#include "project/bad_saves.hpp"
#include "project/project.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

/// The version that a save with this stamp was made from: the last one that came from the same spreadsheet, or else the
/// one that the spreadsheet opened.
std::optional<std::string> version_stamped(std::string_view stamp, const std::vector<FileVersion>& versions) {
  for (auto version = versions.rbegin(); version != versions.rend(); ++version) {
    if (std::string bytes = version->bytes(); version->cause != VersionCause::refused && stamp_in(bytes) == stamp) {
      return bytes;
    }
  }
  return std::nullopt;
}

}  // namespace

KeptFile::KeptFile(fs::path path, FileHistory history, RowFormat format, std::function<std::string()> remembered)
    : m_path(std::move(path)),
      m_history(std::move(history)),
      m_format(std::move(format)),
      m_remembered(std::move(remembered)) {}

std::vector<FileVersion> KeptFile::good_versions() const {
  std::vector<FileVersion> good = versions();
  std::erase_if(good, [](const FileVersion& version) { return !version.was_in_force(); });
  return good;
}

FileState KeptFile::read() const {
  std::vector<FileVersion> known = versions();
  while (!known.empty() && !known.back().was_in_force()) {
    known.pop_back();
  }
  std::string bytes = present_bytes();
  const std::string latest = known.empty() ? m_remembered() : known.back().bytes();
  if (bytes == latest && (!known.empty() || bytes.empty())) {
    return {.bytes = bytes, .content = bytes};
  }
  try {
    return judge(std::move(bytes), known, latest);
  } catch (const InputError& error) {
    if (latest.empty()) {
      throw;
    }
    throw InputError("{}. Nothing was changed, and 'tomeglot undo PROJECT' brings back the last good version{}",
                     error.what(), known.empty() ? "" : ", which is " + path_text(known.back().copy));
  }
}

FileState KeptFile::judge(std::string bytes, const std::vector<FileVersion>& versions,
                          const std::string& latest) const {
  const bool exists = fs::exists(m_path);
  const std::string stamp = stamp_in(bytes);
  const bool may_be_stale = exists && m_format.spell != nullptr;
  const std::string base = may_be_stale ? version_stamped(stamp, versions).value_or(latest) : latest;
  if (exists) {
    require_whole_save(bytes, base, path_text(m_path));
  }
  KeyedRows rows = m_format.parse(bytes);
  FileState state{.bytes = bytes, .content = std::move(bytes), .is_new = true, .before = rows_if_legible(latest)};
  require_same_letters(rows, state.before, path_text(m_path));
  state.changes = changes_between(state.before, rows);
  if (base == latest) {
    return state;
  }
  const KeyedRows base_rows = rows_if_legible(base);
  require_same_letters(rows, base_rows, path_text(m_path));
  // A file with no stamp may also have been written afresh, or have had that column deleted.
  state.is_stale =
      !stamp.empty() || (!base_rows.empty() && changes_between(base_rows, rows).size() < state.changes.size());
  if (state.is_stale) {
    rows = merge_saves(base_rows, rows, state.before);
    state.content = m_format.spell(rows);
    state.changes = changes_between(state.before, rows);
  }
  return state;
}

void KeptFile::take_in(const FileState& state, const std::optional<std::string>& understood) const {
  if (!state.is_new) {
    return;
  }
  if (!state.changes.empty()) {
    begin_history();
  }
  if (state.is_stale || understood) {
    refuse_if_held_open(m_path);
    m_history.add(state.bytes, VersionCause::as_saved);
    write(understood.value_or(state.content), state.is_stale ? VersionCause::merge : VersionCause::save);
  } else {
    m_history.add(state.bytes, VersionCause::save);
  }
}

/// The history comes first. After a kill in between, the file counts as a stale save, and the write is made good.
void KeptFile::write(std::string_view csv, VersionCause cause) const {
  refuse_if_held_open(m_path);
  const std::string bytes = with_stamp(csv, fingerprint(csv));
  m_history.add(bytes, cause);
  write_file_atomically(m_path, bytes);
}

void KeptFile::keep_present() const {
  try {
    take_in(read());
  } catch (const InputError&) {
    begin_history();
    m_history.add(present_bytes(), VersionCause::refused);
  }
}

void KeptFile::restore(const FileVersion& version) const {
  refuse_if_held_open(m_path);
  const std::string bytes = version.bytes();
  m_history.add(bytes, VersionCause::undo);
  write_file_atomically(m_path, bytes);
}

std::string KeptFile::present_bytes() const {
  return fs::exists(m_path) ? read_file(m_path, k_largest_glossary) : "";
}

/// A fault in an earlier version must not stand in the way of the one that mends it.
KeyedRows KeptFile::rows_if_legible(const std::string& bytes) const {
  try {
    return m_format.parse(bytes);
  } catch (const InputError&) {
    return {};
  }
}

void KeptFile::begin_history() const {
  if (const std::string bytes = versions().empty() ? m_remembered() : ""; !bytes.empty()) {
    m_history.add(bytes, VersionCause::run);
  }
}

}  // namespace tomeglot
