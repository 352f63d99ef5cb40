#include "store/database.hpp"

#include <SQLiteCpp/Backup.h>
#include <sqlite3.h>

#include "platform/path.hpp"
#include "store/backups.hpp"
#include "util/strings.hpp"

namespace tomeglot {

Database::Database(const std::filesystem::path& path) : m_name(path_text(path)) {
  constexpr int k_wait_for_writer_ms = 30'000;
  if (sqlite3_vfs* for_long_paths = sqlite3_vfs_find("win32-longpath")) {
    sqlite3_vfs_register(for_long_paths, 1);
  }
  try {
    m_connection =
        std::make_unique<SQLite::Database>(path.empty() ? ":memory:" : path_text(absolute_path(path)),
                                           SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, k_wait_for_writer_ms);
  } catch (const SQLite::Exception& error) {
    fail(error);
  }
}

std::unique_ptr<Database> Database::copy_of(const fs::path& path) {
  std::string address = replace_all(path_text(absolute_path(path)), "%", "%25");
  address.insert(0, address.starts_with('/') ? "file://" : "file:///");  // before a drive letter
  address = replace_all(replace_all(address, "?", "%3F"), "#", "%23");
  // An immutable file's log is ignored. Under an exclusive lock, the log's index is kept in memory.
  address += fs::exists(fs::path(path) += "-wal") ? fmt::format("?vfs={}-none", sqlite3_vfs_find(nullptr)->zName)
                                                  : "?immutable=1";
  Database file("");
  file.m_name = path_text(path);
  try {
    file.m_connection = std::make_unique<SQLite::Database>(address, SQLite::OPEN_READONLY | SQLite::OPEN_URI);
  } catch (const SQLite::Exception& error) {
    file.fail(error);
  }
  file.run_script("PRAGMA locking_mode = EXCLUSIVE");
  return file.copy_in_memory();
}

std::unique_ptr<Database> Database::copy_in_memory() const {
  auto copy = std::make_unique<Database>("");
  copy->m_name = m_name;
  try {
    SQLite::Backup(*copy->m_connection, *m_connection).executeStep();
  } catch (const SQLite::Exception& error) {
    fail(error);
  }
  return copy;
}

bool Database::is_open_elsewhere() {
  m_connection->setBusyTimeout(0);
  return m_connection->tryExec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT") == SQLITE_BUSY;
}

void Database::checkpoint() noexcept {
  m_connection->tryExec("PRAGMA wal_checkpoint(PASSIVE)");
}

void Database::refuse_writes(std::string message) {
  m_refusal = std::move(message);
  run_script("PRAGMA query_only = ON");
}

void Database::run_script(const std::string& sql) {
  try {
    m_connection->exec(sql);
  } catch (const SQLite::Exception& error) {
    fail(error);
  }
}

void Database::roll_back() noexcept {
  m_connection->tryExec("ROLLBACK");  // after some errors SQLite has done so itself
}

Database::Row& Database::prepared(std::string_view sql) {
  auto found = m_statements.find(sql);
  if (found == m_statements.end()) {
    found = m_statements.try_emplace(std::string(sql), *m_connection, std::string(sql)).first;
  }
  found->second.tryReset();
  return found->second;
}

void Database::fail(const SQLite::Exception& error) const {
  switch (error.getErrorCode()) {
    case SQLITE_READONLY:
      throw m_refusal.empty()
          ? CannotWrite("{}: this is read-only. To work on it, copy its folder to where you may write", m_name)
          : CannotWrite("{}", m_refusal);
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      throw CannotWrite(
          "{}: {}. Check that the disk has room and is not read-only, then run the same command again: finished work "
          "is safe",
          m_name, error.what());
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
      throw InputError("{}: the store is damaged ({}). {}", m_name, error.what(), advice_to_restore(to_path(m_name)));
    default:
      throw Error("{}: {}", m_name, error.what());
  }
}

}  // namespace tomeglot
