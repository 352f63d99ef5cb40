#include "store/store_file.hpp"

#include "glossary/files.hpp"
#include "store/backups.hpp"
#include "store/schema.hpp"

namespace tomeglot {
namespace {

void run_between(Database& database, const std::string& begin, const std::function<void()>& body) {
  database.run_script(begin);
  try {
    body();
    database.run_script("COMMIT");
  } catch (...) {
    database.roll_back();
    throw;
  }
}

std::string key_of(Property property, std::string_view of) {
  return std::string(k_properties[property]).append(of.empty() ? "" : " ").append(of);
}

std::set<std::string> deleted_names_in(Database& database) {
  std::set<std::string> names;
  database.query("SELECT spelling FROM deleted_names",
                 [&](Database::Row& row) { names.insert(row.getColumn(0).getString()); });
  return names;
}

}  // namespace

StoreFile::StoreFile(const std::filesystem::path& path, const Schema& schema) : m_path(path) {
  refuse_lost_store(path);
  try {
    m_database = std::make_unique<Database>(path);
    migrate(*m_database, schema);
  } catch (const CannotWrite& error) {
    if (std::error_code missing; !fs::exists(path) || fs::is_empty(path, missing)) {
      throw;
    }
    m_database.reset();
    m_database = Database::copy_of(path);
    migrate(*m_database, schema);
    m_database->refuse_writes(error.what());
  }
}

StoreFile::~StoreFile() {
  if (m_database->has_written()) {
    m_database->checkpoint();  // SQLite does so only for the last connection
  }
}

void StoreFile::transaction(const std::function<void()>& changes) {
  run_between(*m_database, "BEGIN IMMEDIATE", changes);
  if (Clock::now() - m_checkpointed > Seconds(1)) {
    checkpoint();
  }
}

bool StoreFile::try_transaction(const std::function<void()>& changes) {
  try {
    transaction(changes);
    return true;
  } catch (const CannotWrite&) {
    return false;
  }
}

void StoreFile::transaction_to_read(const std::function<void()>& changes) {
  try {
    transaction(changes);
  } catch (const CannotWrite& error) {
    m_database = m_database->copy_in_memory();
    transaction(changes);
    m_database->refuse_writes(error.what());
  }
}

void StoreFile::checkpoint() {
  m_database->checkpoint();
  m_checkpointed = Clock::now();
}

void StoreFile::checkpoint_every_commit() {
  m_database->run_script("PRAGMA wal_autocheckpoint = 1");
}

std::optional<std::string> StoreFile::back_up() {
  try {
    checkpoint();
    add_backup(*m_database, m_path);
    return std::nullopt;
  } catch (const std::runtime_error& error) {
    return fmt::format("No backup was made: {}", error.what());
  }
}

void StoreFile::snapshot(const std::function<void()>& queries) {
  run_between(*m_database, "BEGIN", queries);
}

int64_t StoreFile::foreign_writes() const {
  return m_database->number("PRAGMA data_version");
}

bool StoreFile::has_property(Property property, std::string_view of) const {
  return m_database->number("SELECT 1 FROM facts WHERE name = ?", key_of(property, of)) != 0;
}

std::string StoreFile::property(Property property, std::string_view of) const {
  std::string value;
  m_database->query(
      "SELECT value FROM facts WHERE name = ?", [&](Database::Row& row) { value = row.getColumn(0).getString(); },
      key_of(property, of));
  return value;
}

void StoreFile::set_property(Property property, std::string_view value, std::string_view of) {
  m_database->execute("INSERT INTO facts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value <> ?2",
                      key_of(property, of), value);
}

GlossaryState StoreFile::remembered_glossary() const {
  return {parse_entries(property(Property::glossary)), deleted_names_in(*m_database)};
}

void StoreFile::remember_glossary(const GlossaryState& state) {
  set_property(Property::glossary, glossary_csv(state.entries));
  if (deleted_names_in(*m_database) == state.deleted) {
    return;
  }
  m_database->execute("DELETE FROM deleted_names");
  for (const std::string& spelling : state.deleted) {
    m_database->execute("INSERT INTO deleted_names VALUES (?)", spelling);
  }
}

std::vector<GlossaryEntry> StoreFile::parse_entries(std::string_view csv) const {
  return parse_csv_glossary(csv, m_database->name());
}

}  // namespace tomeglot
