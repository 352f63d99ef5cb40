#pragma once

#include "store/store_file.hpp"
#include "store/story.hpp"

namespace tomeglot {

struct Volume {
  int number = 0;
  std::string book;     ///< the file, as it was last given
  std::string project;  ///< the folder
  std::string source_hash;
};

/// A series' SQLite file. It holds a copy of what each volume hands on, so a finished project can be archived.
class SeriesStore : public StoreFile {
 public:
  explicit SeriesStore(const std::filesystem::path& path);

  /// By number.
  std::vector<Volume> volumes() const;
  void save_volume(const Volume& volume);
  void forget_volume(int number);

  /// Replaces what the volume had handed on. `glossary` is what its translation is in line with.
  void save_memory(int volume, const SeriesMemory& memory, const std::vector<GlossaryEntry>& glossary);

  /// Of the volumes from `first` to `last`, without their word choices.
  SeriesMemory memory(int first, int last) const;
  std::vector<WordChoice> choices_of(int volume) const;
  std::vector<GlossaryEntry> glossary_of(int volume) const;
};

}  // namespace tomeglot
