#include "pipeline/rehearsal.hpp"

#include <algorithm>
#include <numeric>

#include "pipeline/prompting/requests.hpp"
#include "pipeline/scheduling/chunker.hpp"

namespace tomeglot {

std::vector<ChatRequest> rehearse(const Book& book, const BookSetup& setup, Route route,
                                  const RequestOptions& request_options) {
  constexpr size_t k_most_chunks = 16;
  std::vector<StoredUnit> units;
  for (const Unit& unit : book.units) {
    if (setup.options.chapters.contains(unit.chapter)) {
      units.push_back(
          {.id = std::ssize(units) + 1, .chapter = unit.chapter, .source = unit.text, .skipped = unit.skipped});
    }
  }
  WorkState work(plan_chunks(units, {}, setup.budget, setup.options), {}, setup.options);
  const Backstory none;
  StoryMemory memory(none, work, setup.glossary, setup.languages.source);

  // A title page is over too soon to be timed.
  double longest = 0;
  for (size_t index = 0; index < work.size(); ++index) {
    longest = std::max(longest, work.tally(index).source_length);
  }
  std::vector<size_t> full;
  for (size_t index = 0; index < work.size(); ++index) {
    if (work.tally(index).source_length >= longest / 2) {
      full.push_back(index);
    }
  }

  std::vector<ChatRequest> requests;
  for (size_t at = 0; at < full.size(); at += (full.size() + k_most_chunks - 1) / k_most_chunks) {
    Job job{route.stage == Stage::draft ? &k_draft_task : &k_summary_task, route, full[at]};
    job.segments.resize(route.stage == Stage::draft ? work.chunk(job.chunk).segments.size() : 0);
    std::iota(job.segments.begin(), job.segments.end(), 0);
    requests.push_back(compose_request(StageContext(setup, work, memory, job, ""), request_options));
  }
  return requests;
}

}  // namespace tomeglot
