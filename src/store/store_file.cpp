#include "store/store_file.hpp"

#include "glossary/files.hpp"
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

}  // namespace

StoreFile::StoreFile(const std::filesystem::path& path, const Schema& schema)
    : m_database(std::make_unique<Database>(path)) {
  migrate(*m_database, schema);
}

StoreFile::~StoreFile() = default;

void StoreFile::transaction(const std::function<void()>& changes) {
  run_between(*m_database, "BEGIN IMMEDIATE", changes);
}

void StoreFile::snapshot(const std::function<void()>& queries) {
  run_between(*m_database, "BEGIN", queries);
}

int64_t StoreFile::foreign_writes() const {
  int64_t version = 0;
  m_database->query("PRAGMA data_version", [&](Database::Row& row) { version = row.getColumn(0); });
  return version;
}

std::optional<std::string> StoreFile::fact(std::string_view name) const {
  std::optional<std::string> value;
  m_database->query(
      "SELECT value FROM facts WHERE name = ?", [&](Database::Row& row) { value = row.getColumn(0).getString(); },
      name);
  return value;
}

void StoreFile::set_fact(std::string_view name, std::string_view value) {
  m_database->execute("REPLACE INTO facts VALUES (?, ?)", name, value);
}

GlossaryState StoreFile::remembered_glossary() const {
  GlossaryState state{parse_entries(fact("glossary").value_or(""))};
  m_database->query("SELECT spelling FROM deleted_names",
                    [&](Database::Row& row) { state.deleted.insert(row.getColumn(0).getString()); });
  return state;
}

void StoreFile::remember_glossary(const GlossaryState& state) {
  set_fact("glossary", glossary_csv(state.entries));
  m_database->execute("DELETE FROM deleted_names");
  for (const std::string& spelling : state.deleted) {
    m_database->execute("INSERT INTO deleted_names VALUES (?)", spelling);
  }
}

std::vector<GlossaryEntry> StoreFile::parse_entries(std::string_view csv) const {
  return parse_csv_glossary(csv, m_database->name());
}

}  // namespace tomeglot
