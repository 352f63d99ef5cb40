#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "glossary/merge.hpp"
#include "platform/cancellation.hpp"
#include "store/properties.hpp"
#include "util/non_copyable.hpp"

namespace tomeglot {

class Database;
struct Schema;

/// What the SQLite files of a project and of a series have in common. One thread uses a file at a time.
class StoreFile : public NonCopyable {
 public:
  /// All that `changes` stores is on disk when this returns. If it throws, none is. Other writers wait meanwhile.
  void transaction(const std::function<void()>& changes);

  /// All that `queries` reads is from one moment, even while a run is writing.
  void snapshot(const std::function<void()>& queries);

  /// Returns false, with nothing stored, if the disk is full or read-only. It is for what a reader would like to note.
  bool try_transaction(const std::function<void()>& changes);

  /// The same for what a reader must see. If the disk does not take it, it goes on with a copy in memory.
  void transaction_to_read(const std::function<void()>& changes);

  /// Makes the main file whole by itself, as people copy it without its log.
  void checkpoint();
  /// For a person's work, of which not even a second's worth may be missing from such a copy.
  void checkpoint_every_commit();

  /// Adds to the rolling backups, unless the newest is up to date. Returns why it could not, or nothing.
  std::optional<std::string> back_up();

  /// It differs from the last answer if another connection has written since.
  int64_t foreign_writes() const;

  /// `of` tells apart the values of a property that has many. One that is missing reads as empty.
  std::string property(Property property, std::string_view of = {}) const;
  bool has_property(Property property, std::string_view of = {}) const;
  void set_property(Property property, std::string_view value, std::string_view of = {});

  /// The glossary beside this file, as we last saw it.
  GlossaryState remembered_glossary() const;
  void remember_glossary(const GlossaryState& state);

 protected:
  /// Creates the file, or brings an older one up to date. One from a newer release is refused. One that cannot be
  /// written to can still be read.
  StoreFile(const std::filesystem::path& path, const Schema& schema);
  ~StoreFile();

  Database& database() const { return *m_database; }

  /// Entries are kept as CSV, which is bound to hold every field that they will ever have.
  std::vector<GlossaryEntry> parse_entries(std::string_view csv) const;

 private:
  std::filesystem::path m_path;
  std::unique_ptr<Database> m_database;
  Clock::time_point m_checkpointed;
};

}  // namespace tomeglot
