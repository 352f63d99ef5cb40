#include "pipeline/estimate.hpp"

#include <algorithm>
#include <array>

#include "llm/tokens.hpp"

namespace tomeglot {

StageRow::Cost cost_of(Route route, const PipelineOptions& options) {
  constexpr double k_corrected_share = 0.15;  // with the instructions for each short request
  const StageRow* row = options.row(route.stage);
  StageRow::Cost cost = row != nullptr && row->main_route() == route ? row->cost : StageRow::Cost{};
  cost.reads *= route.stage == Stage::proofread && options.review_proofreads() ? k_corrected_share : 1;
  return cost;
}

Estimate estimate_cost(const Book& book, const PipelineOptions& options, const RigSpeeds& speeds) {
  Estimate estimate;
  for (const Unit& unit : book.units) {
    if (!options.chapters.contains(unit.chapter)) {
      continue;
    }
    if (estimate.chapters.empty() || estimate.chapters.back().number != unit.chapter) {
      estimate.chapters.push_back({unit.chapter, book.chapters.at(unit.chapter - 1)});
    }
    if (unit.skipped.empty()) {
      const double tokens = estimate_tokens(unit.text);
      ++estimate.chapters.back().paragraphs;
      estimate.chapters.back().source_tokens += tokens;
      estimate.source_tokens += tokens;
    }
  }

  std::array<double, 2> seconds{};
  for (const StageRow& row : row_of(options.mode).stages) {
    if (options.runs(row.stage)) {
      const auto [reads, writes, speed] = cost_of(row.main_route(), options);
      estimate.prompt_tokens += reads * estimate.source_tokens;
      estimate.reply_tokens += writes * estimate.source_tokens;
      const Role role = row.main_route().role;
      const RigSpeeds::Servers& servers = speeds.of(role);
      const double writing = speed * servers.writing / RigSpeeds::Servers().writing;
      seconds.at(static_cast<size_t>(role)) += (reads / servers.reading + writes / writing) * estimate.source_tokens /
                                               (options.is_serial() ? 1 : servers.count);
    }
  }
  const bool overlap = speeds.roles_overlap && !options.is_serial();
  estimate.time = Seconds(overlap ? std::max(seconds[0], seconds[1]) : seconds[0] + seconds[1]);
  return estimate;
}

}  // namespace tomeglot
