#include "pipeline/rehearsal.hpp"

#include <algorithm>
#include <numeric>

#include "pipeline/chunker.hpp"
#include "pipeline/requests.hpp"

namespace tomeglot {

std::vector<ChatRequest> rehearse(const Book& book, const Setting& setting, Route route, const Manner& manner) {
  constexpr size_t k_most_chunks = 16;
  std::vector<StoredUnit> units;
  for (const Unit& unit : book.units) {
    if (setting.options.chapters.contains(unit.chapter)) {
      units.push_back(
          {.id = std::ssize(units) + 1, .chapter = unit.chapter, .source = unit.text, .skipped = unit.skipped});
    }
  }
  Board board(plan_chunks(units, {}, setting.budget), {}, setting.options);
  const Backstory none;
  StoryMemory memory(none, board, setting.glossary, setting.languages.source);

  // A title page is over too soon to be timed.
  double longest = 0;
  for (size_t index = 0; index < board.size(); ++index) {
    longest = std::max(longest, board.tally(index).source_length);
  }
  std::vector<size_t> full;
  for (size_t index = 0; index < board.size(); ++index) {
    if (board.tally(index).source_length >= longest / 2) {
      full.push_back(index);
    }
  }

  std::vector<ChatRequest> requests;
  for (size_t at = 0; at < full.size(); at += (full.size() + k_most_chunks - 1) / k_most_chunks) {
    Job job{route.stage == Stage::draft ? Task::draft : Task::summarise, route, full[at]};
    job.segments.resize(route.stage == Stage::draft ? board.chunk(job.chunk).segments.size() : 0);
    std::iota(job.segments.begin(), job.segments.end(), 0);
    requests.push_back(compose_request(Turn(setting, board, memory, job, ""), manner));
  }
  return requests;
}

}  // namespace tomeglot
