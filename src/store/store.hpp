#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>

#include "store/records.hpp"

namespace tomeglot {

class Database;

/// A project's SQLite file; schema.cpp describes it. One thread uses a Store at a time.
class Store {
 public:
  /// Creates the file, or brings an older one up to date. One from a newer release is refused.
  explicit Store(const std::filesystem::path& path);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  /// All that `changes` stores is on disk when this returns. If it throws, none is.
  void transaction(const std::function<void()>& changes);

  /// All that `queries` reads is from one moment, even while a run is writing.
  void snapshot(const std::function<void()>& queries);

  std::optional<std::string> fact(std::string_view name) const;
  void set_fact(std::string_view name, std::string_view value);

  /// Units keep their ids, and so their translations, as long as their text is the same. The rest are retired.
  UnitSync sync_units(const Book& book);
  Translations translations_for(const Book& book) const;
  std::vector<StoredUnit> units() const;
  std::vector<std::string> chapter_titles() const;
  void append_revision(const Revision& revision);

  /// In reading order.
  std::vector<Chunk> chunks() const;
  /// Gives a new chunk its id.
  void save_chunk(Chunk& chunk);
  /// Drops the chunks of the chapters in which nothing is drafted, so that they can be cut to another size.
  void forget_undrafted_chapters();
  /// The texts of a unit's segments, in order. They can be in several chunks.
  std::vector<std::string> parts_of(UnitId unit) const;

  /// By the last chapter that they cover.
  std::map<int, std::string> book_summaries() const;
  void save_book_summary(int last_chapter, std::string_view text);

  void log_request(const RequestRecord& request);
  std::vector<StageCost> costs() const;

 private:
  std::unique_ptr<Database> m_database;
};

}  // namespace tomeglot
