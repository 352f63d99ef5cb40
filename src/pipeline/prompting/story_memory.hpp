#pragma once

#include "pipeline/scheduling/work_state.hpp"
#include "store/text_index.hpp"
#include "story/cast.hpp"
#include "story/lessons.hpp"
#include "story/phrasebook.hpp"
#include "text/stemmer.hpp"

namespace tomeglot {

/// What is known before a book is read.
struct Backstory {
  int volume = 1;
  SeriesMemory memory;                      ///< of the earlier volumes
  std::vector<StoryFact> facts;             ///< the scan's and a person's
  std::function<const Lessons&()> lessons;  ///< as they are now, since a person may edit during a run; may be empty

  Moment moment_of(const Chunk& chunk, size_t index) const { return {volume, chunk.chapter, index + 1}; }

  /// With what the summaries of `chunks` add.
  Cast cast(const Glossary& glossary, std::span<const Chunk> chunks) const;
};

/// Answers what a chunk needs to know of the story before it, in this volume and the earlier ones.
/// No answer depends on a later chunk, so the reading may be any distance ahead.
class StoryMemory {
 public:
  StoryMemory(const Backstory& backstory, const WorkState& work, const Glossary& glossary, const Language& language);

  /// Call it when a chunk has got its summary.
  void learn(size_t chunk);

  const Backstory& backstory() const { return m_backstory; }
  const Cast& cast() const { return m_cast; }
  Moment moment_of(size_t chunk) const { return m_backstory.moment_of(m_work.chunk(chunk), chunk); }

  /// The last summary of each of the chapters before the chunk's, the nearest first.
  std::vector<Episode> chapters_before(size_t chunk, size_t most) const;

  /// The summaries of earlier chapters that tell of the same people, places and things, the best match first.
  std::vector<Episode> recall(size_t chunk, std::span<const Character> subjects) const;

  /// Earlier sentences that share a rare phrase with `text`, the most telling first.
  std::vector<Precedent> precedents(size_t chunk, std::string_view text) const;

  /// Those of this volume that have its most telling precedents, drafted or not.
  std::span<const size_t> chunks_quoted_by(size_t chunk);

 private:
  /// Episodes are numbered through the earlier volumes, and on through this one's chunks.
  size_t first_episode_of_chapter(size_t chunk) const;
  Episode episode(size_t number) const;
  std::vector<Phrasebook::Recurrence> recurrences(size_t chunk, std::string_view text) const;
  size_t chunk_of(size_t paragraph) const;
  Precedent precedent(size_t paragraph) const;
  TextIndex::Words stems_of(std::string_view text) const;

  const Backstory& m_backstory;
  const WorkState& m_work;
  const Glossary& m_glossary;
  Cast m_cast;
  Stemmer m_stemmer;
  TextIndex m_episodes;
  std::vector<std::string> m_sources;  ///< the earlier volumes' paragraphs, then this one's segments
  std::vector<size_t> m_first_source;  ///< by chunk
  Phrasebook m_phrasebook;
  std::map<size_t, std::vector<size_t>> m_quoted_chunks;
};

}  // namespace tomeglot
