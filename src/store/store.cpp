#include "store/store.hpp"

#include "store/database.hpp"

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

Store::Store(const std::filesystem::path& path) : m_database(std::make_unique<Database>(path)) {
  migrate(*m_database);
}

Store::~Store() = default;

void Store::transaction(const std::function<void()>& changes) {
  run_between(*m_database, "BEGIN IMMEDIATE", changes);
}

void Store::snapshot(const std::function<void()>& queries) {
  run_between(*m_database, "BEGIN", queries);
}

std::optional<std::string> Store::fact(std::string_view name) const {
  std::optional<std::string> value;
  m_database->query(
      "SELECT value FROM facts WHERE name = ?", [&](Database::Row& row) { value = row.getColumn(0).getString(); },
      name);
  return value;
}

void Store::set_fact(std::string_view name, std::string_view value) {
  m_database->execute("REPLACE INTO facts VALUES (?, ?)", name, value);
}

void Store::log_request(const RequestRecord& request) {
  m_database->execute(
      "INSERT INTO requests (stage, role, model, chapter, retry, prompt_tokens, cached_tokens, reply_tokens, seconds, "
      "problem) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      request.stage, request.role, request.model, request.chapter, request.retry, request.prompt_tokens,
      request.cached_tokens, request.reply_tokens, request.seconds, request.problem);
}

std::vector<StageCost> Store::costs() const {
  std::vector<StageCost> costs;
  m_database->query(
      "SELECT stage, count(*), sum(retry), sum(prompt_tokens), sum(cached_tokens), sum(reply_tokens), sum(seconds) "
      "FROM requests GROUP BY stage ORDER BY min(id)",
      [&](Database::Row& row) {
        costs.push_back({row.getColumn(0), row.getColumn(1), row.getColumn(2), row.getColumn(3), row.getColumn(4),
                         row.getColumn(5), row.getColumn(6)});
      });
  return costs;
}

}  // namespace tomeglot
