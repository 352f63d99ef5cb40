#include "pipeline/prompting/story_memory.hpp"

#include <algorithm>
#include <cmath>

#include "book/tags.hpp"
#include "book/words.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

std::vector<std::string> all_sources(const SeriesMemory& memory, const WorkState& work) {
  std::vector<std::string> sources = transformed(memory.precedents, &Precedent::source);
  for (const Chunk& chunk : work.chunks()) {
    for (const Segment& segment : chunk.segments) {
      sources.push_back(plain_text(segment.source));
    }
  }
  return sources;
}

bool in_one_chapter(const Episode& first, const Episode& second) {
  return first.until.volume == second.until.volume && first.until.chapter == second.until.chapter;
}

}  // namespace

Cast Backstory::cast(const Glossary& glossary, std::span<const Chunk> chunks) const {
  Cast cast(glossary, memory.facts);
  for (const StoryFact& fact : facts) {
    cast.learn(fact);
  }
  for (size_t index = 0; index < chunks.size(); ++index) {
    cast.learn(chunks[index].summary.value_or(Summary{}), moment_of(chunks[index], index));
  }
  return cast;
}

StoryMemory::StoryMemory(const Backstory& backstory, const WorkState& work, const Glossary& glossary,
                         const Language& language)
    : m_backstory(backstory),
      m_work(work),
      m_glossary(glossary),
      m_cast(backstory.cast(glossary, work.chunks())),
      m_stemmer(language),
      m_sources(all_sources(backstory.memory, work)),
      m_first_source{backstory.memory.precedents.size()},
      m_phrasebook(m_sources) {
  for (const Chunk& chunk : work.chunks()) {
    m_first_source.push_back(m_first_source.back() + chunk.segments.size());
  }
  for (size_t number = 0; number < backstory.memory.episodes.size() + work.size(); ++number) {
    m_episodes.add(number, stems_of(episode(number).text));
  }
}

void StoryMemory::learn(size_t chunk) {
  if (const auto& summary = m_work.chunk(chunk).summary) {
    m_cast.learn(*summary, moment_of(chunk));
    m_episodes.add(m_backstory.memory.episodes.size() + chunk, stems_of(summary->text));
  }
}

std::vector<Episode> StoryMemory::chapters_before(size_t chunk, size_t most) const {
  std::vector<Episode> chapters;
  for (size_t number = first_episode_of_chapter(chunk); number-- > 0 && chapters.size() < most;) {
    if (Episode earlier = episode(number); chapters.empty() || !in_one_chapter(earlier, chapters.back())) {
      chapters.push_back(std::move(earlier));
    }
  }
  return chapters;
}

/// A subject counts for more the fewer episodes tell of it. SQLite's own bm25 would count the later ones too, and so
/// make a prompt depend on timing.
std::vector<Episode> StoryMemory::recall(size_t chunk, std::span<const Character> subjects) const {
  constexpr double k_least_score = 0.7;  // what a subject is worth that is in half of them
  const size_t end = first_episode_of_chapter(chunk);
  std::map<size_t, double> scores;
  for (const Character& subject : subjects) {
    std::vector<TextIndex::Words> spellings{stems_of(subject.name)};
    for (const Alias& alias : subject.entry != nullptr ? subject.entry->aliases : std::vector<Alias>{}) {
      spellings.push_back(stems_of(alias.source));
    }
    const std::vector<size_t> hits = m_episodes.find(spellings, end);
    for (const size_t number : hits) {
      scores[number] += std::log(static_cast<double>(end + 1) / static_cast<double>(hits.size()));
    }
  }

  std::vector<std::pair<size_t, double>> ranked(scores.rbegin(), scores.rend());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<size_t, double>::second);
  std::vector<Episode> recalled;
  for (const auto& [number, score] : ranked) {
    Episode found = episode(number);
    if (score >= k_least_score &&
        std::ranges::none_of(recalled, [&](const Episode& better) { return in_one_chapter(better, found); })) {
      recalled.push_back(std::move(found));
    }
  }
  return recalled;
}

std::vector<Precedent> StoryMemory::precedents(size_t chunk, std::string_view text) const {
  std::vector<Precedent> found;
  for (const auto& recurrence : recurrences(chunk, text)) {
    if (const Precedent paragraph = precedent(recurrence.paragraph); !paragraph.translation.empty()) {
      Precedent sentences = sentences_around(paragraph, recurrence.first_word, recurrence.word_count);
      if (std::ranges::count(found, sentences.source, &Precedent::source) == 0) {
        found.push_back(std::move(sentences));
      }
    }
  }
  return found;
}

std::span<const size_t> StoryMemory::chunks_quoted_by(size_t chunk) {
  constexpr size_t k_most_that_fit_a_prompt = 3;
  const auto [known, is_new] = m_quoted_chunks.try_emplace(chunk);
  if (is_new) {
    const auto own =
        std::span(m_sources).subspan(m_first_source[chunk], m_first_source[chunk + 1] - m_first_source[chunk]);
    for (const auto& recurrence : recurrences(chunk, join(own, "\n"))) {
      if (recurrence.paragraph >= m_first_source.front() && known->second.size() < k_most_that_fit_a_prompt) {
        known->second.push_back(chunk_of(recurrence.paragraph));
      }
    }
  }
  return known->second;
}

std::vector<Phrasebook::Recurrence> StoryMemory::recurrences(size_t chunk, std::string_view text) const {
  std::string names;
  for (const auto& mention : m_glossary.mentions_in(text)) {
    names.append(text, mention.at, mention.size).append(" ");
  }
  return m_phrasebook.find(text, m_first_source[chunk], names);
}

size_t StoryMemory::chunk_of(size_t paragraph) const {
  return static_cast<size_t>(std::ranges::upper_bound(m_first_source, paragraph) - m_first_source.begin()) - 1;
}

size_t StoryMemory::first_episode_of_chapter(size_t chunk) const {
  while (chunk > 0 && m_work.chunk(chunk - 1).chapter == m_work.chunk(chunk).chapter) {
    --chunk;
  }
  return m_backstory.memory.episodes.size() + chunk;
}

Episode StoryMemory::episode(size_t number) const {
  const std::vector<Episode>& earlier = m_backstory.memory.episodes;
  if (number < earlier.size()) {
    return earlier[number];
  }
  const size_t chunk = number - earlier.size();
  const auto& summary = m_work.chunk(chunk).summary;
  return {moment_of(chunk), summary ? summary->text : ""};
}

/// Within this volume it is the draft, as the review may or may not have got that far.
Precedent StoryMemory::precedent(size_t paragraph) const {
  if (paragraph < m_first_source.front()) {
    return m_backstory.memory.precedents[paragraph];
  }
  for (const Segment& segment : m_work.chunk(chunk_of(paragraph)).segments) {
    if (plain_text(segment.source) == m_sources[paragraph]) {
      return {m_sources[paragraph], plain_text(segment.draft)};
    }
  }
  return {};  // it has been split since
}

TextIndex::Words StoryMemory::stems_of(std::string_view text) const {
  return transformed(words_in(text), [&](std::string_view word) { return m_stemmer.stem(fold_case(word)); });
}

}  // namespace tomeglot
