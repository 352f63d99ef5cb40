#include "store/series_store.hpp"

#include "glossary/files.hpp"
#include "store/schema.hpp"

namespace tomeglot {
namespace {

Moment moment_in(Database::Row& row) {
  return {row.getColumn("volume"), row.getColumn("chapter"), row.getColumn("part").getUInt()};
}

}  // namespace

SeriesStore::SeriesStore(const std::filesystem::path& path) : StoreFile(path, series_schema()) {}

std::vector<Volume> SeriesStore::volumes() const {
  std::vector<Volume> volumes;
  database().query("SELECT number, book, project, source_hash FROM volumes ORDER BY number", [&](Database::Row& row) {
    volumes.push_back({row.getColumn(0), row.getColumn(1), row.getColumn(2), row.getColumn(3)});
  });
  return volumes;
}

void SeriesStore::save_volume(const Volume& volume) {
  database().execute(
      "INSERT INTO volumes (number, book, project, source_hash) VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT DO UPDATE SET book = ?2, project = ?3, source_hash = ?4",
      volume.number, volume.book, volume.project, volume.source_hash);
}

void SeriesStore::forget_volume(int number) {
  database().execute("DELETE FROM volumes WHERE number = ?", number);
}

void SeriesStore::save_memory(int volume, const SeriesMemory& memory, const std::vector<GlossaryEntry>& glossary) {
  Database& file = database();
  file.execute("UPDATE volumes SET glossary = ? WHERE number = ?", glossary_csv(glossary), volume);
  file.execute("DELETE FROM story_facts WHERE volume = ?", volume);
  for (const StoryFact& fact : memory.facts) {
    file.execute("INSERT INTO story_facts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", volume, fact.since.chapter, fact.since.part,
                 fact.who, k_traits[fact.trait], fact.value, fact.whom, k_authorities[fact.authority]);
  }

  file.execute("DELETE FROM summaries WHERE volume = ?", volume);
  const auto save = [&](const Episode& episode, bool is_fold) {
    file.execute("INSERT INTO summaries VALUES (?, ?, ?, ?, ?)", volume, episode.until.chapter, episode.until.part,
                 is_fold, episode.text);
  };
  for (const Episode& episode : memory.episodes) {
    save(episode, false);
  }
  if (memory.fold) {
    save(*memory.fold, true);
  }

  file.execute("DELETE FROM paragraphs WHERE volume = ?", volume);
  for (const Precedent& precedent : memory.precedents) {
    file.execute("INSERT INTO paragraphs VALUES (?, ?, ?, ?)", volume, precedent.source, precedent.translation,
                 precedent.by_person);
  }

  file.execute("DELETE FROM word_choices WHERE volume = ?", volume);
  for (const auto& [source, instead_of, wanted, count, forms] : memory.choices) {
    file.execute("INSERT INTO word_choices VALUES (?, ?, ?, ?, ?)", volume, source, instead_of, wanted, count);
  }
}

std::vector<WordChoice> SeriesStore::choices_of(int volume) const {
  std::vector<WordChoice> choices;
  database().query(
      "SELECT source, instead_of, wanted, count FROM word_choices WHERE volume = ? ORDER BY rowid",
      [&](Database::Row& row) {
        choices.push_back({row.getColumn(0), row.getColumn(1), row.getColumn(2), row.getColumn(3).getUInt()});
      },
      volume);
  return choices;
}

SeriesMemory SeriesStore::memory(int first, int last) const {
  Database& file = database();
  SeriesMemory memory;
  file.query(
      "SELECT * FROM story_facts WHERE volume BETWEEN ? AND ? ORDER BY volume, rowid",
      [&](Database::Row& row) {
        memory.facts.push_back({row.getColumn("who"), file.read_enum(k_traits, row.getColumn("trait")),
                                row.getColumn("value"), row.getColumn("whom"),
                                file.read_enum(k_authorities, row.getColumn("authority")), moment_in(row)});
      },
      first, last);
  file.query(
      "SELECT * FROM summaries WHERE volume BETWEEN ? AND ? ORDER BY volume, rowid",
      [&](Database::Row& row) {
        Episode episode{moment_in(row), row.getColumn("text")};
        if (row.getColumn("is_fold").getInt() != 0) {
          memory.fold = std::move(episode);
        } else {
          memory.episodes.push_back(std::move(episode));
        }
      },
      first, last);
  file.query(
      "SELECT source, translation, by_person FROM paragraphs WHERE volume BETWEEN ? AND ? ORDER BY volume, rowid",
      [&](Database::Row& row) {
        memory.precedents.push_back({row.getColumn(0), row.getColumn(1), row.getColumn(2).getInt() != 0});
      },
      first, last);
  return memory;
}

std::vector<GlossaryEntry> SeriesStore::glossary_of(int volume) const {
  std::string csv;
  database().query(
      "SELECT glossary FROM volumes WHERE number = ?", [&](Database::Row& row) { csv = row.getColumn(0).getString(); },
      volume);
  return parse_entries(csv);
}

}  // namespace tomeglot
