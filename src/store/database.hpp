#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <filesystem>
#include <map>
#include <memory>
#include <string_view>

#include "util/error.hpp"
#include "util/names.hpp"

namespace tomeglot {

/// The disk is full or read-only.
class CannotWrite : public Error {
 public:
  using Error::Error;
};

/// A connection that keeps its statements prepared, and whose errors name the file and the cause.
class Database {
 public:
  using Row = SQLite::Statement;

  /// With an empty path, it lives in memory.
  explicit Database(const std::filesystem::path& path);

  /// A copy in memory of a file that can be read but not written to, as on a full disk. Reading it needs no other file,
  /// which SQLite otherwise makes even for that.
  static std::unique_ptr<Database> copy_of(const std::filesystem::path& path);
  std::unique_ptr<Database> copy_in_memory() const;

  const std::string& name() const { return m_name; }

  void run_script(const std::string& sql);
  void roll_back() noexcept;

  /// Moves what it can from the log into the file, without waiting for anyone.
  void checkpoint() noexcept;
  bool has_written() const { return m_connection->getTotalChanges() > 0; }

  /// If it is not, nobody else can open it until this connection ends.
  bool is_open_elsewhere();

  /// From now on every write fails with this message.
  void refuse_writes(std::string message);

  int changes() const { return m_connection->getChanges(); }
  int64_t last_id() const { return m_connection->getLastInsertRowid(); }

  template <typename Visit, typename... Values>
  void query(std::string_view sql, Visit visit, const Values&... values) {
    try {
      Row& statement = prepared(sql);
      [[maybe_unused]] int index = 0;
      (bind(statement, ++index, values), ...);
      while (statement.executeStep()) {
        visit(statement);
      }
    } catch (const SQLite::Exception& error) {
      fail(error);
    }
  }

  template <typename... Values>
  void execute(std::string_view sql, const Values&... values) {
    query(sql, [](Row& /*row*/) {}, values...);
  }

  /// The first column of the last row: 0 if that is null, or there is none.
  template <typename... Values>
  int64_t number(std::string_view sql, const Values&... values) {
    int64_t found = 0;
    query(sql, [&](Row& row) { found = row.getColumn(0).getInt64(); }, values...);
    return found;
  }

  /// It lasts until the next row.
  static std::string_view view(const Row& row, int index) {
    const SQLite::Column column = row.getColumn(index);
    return {column.getText(), static_cast<size_t>(column.getBytes())};
  }

  template <typename Enum, size_t Count>
  Enum read_enum(const Names<Enum, Count>& names, const SQLite::Column& column) const {
    const auto value = names.parse(column.getText());
    if (!value) {
      fail(SQLite::Exception("unknown value " + column.getString()));
    }
    return *value;
  }

 private:
  template <typename Value>
  static void bind(Row& statement, int index, const Value& value) {
    if constexpr (std::is_integral_v<Value>) {
      statement.bind(index, static_cast<int64_t>(value));
    } else if constexpr (std::is_floating_point_v<Value> || std::is_same_v<Value, std::string>) {
      statement.bind(index, value);
    } else {
      statement.bind(index, std::string(value));
    }
  }

  Row& prepared(std::string_view sql);
  [[noreturn]] void fail(const SQLite::Exception& error) const;

  std::string m_name;
  std::string m_refusal;
  std::unique_ptr<SQLite::Database> m_connection;
  std::map<std::string, Row, std::less<>> m_statements;
};

}  // namespace tomeglot
