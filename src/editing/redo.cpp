#include "editing/redo.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "editing/current_checks.hpp"
#include "pipeline/scheduling/scheduler.hpp"
#include "text/unicode.hpp"
#include "util/edit_distance.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

void take_findings(std::vector<Chunk>& chunks, const std::vector<Segment>& rechecked) {
  std::map<std::pair<UnitId, int64_t>, const Segment*> by_part;
  for (const Segment& segment : rechecked) {
    by_part[{segment.unit, segment.offset}] = &segment;
  }
  for (Chunk& chunk : chunks) {
    for (Segment& segment : chunk.segments) {
      if (const auto found = by_part.find({segment.unit, segment.offset}); found != by_part.end()) {
        segment.findings = found->second->findings;
      }
      // A correction is told the reviewer's notes first.
      std::ranges::stable_partition(segment.findings, std::not_fn(is_doubt));
    }
  }
}

/// A kind that no finding has, but that is nearly one that some do, is a slip.
void check_kinds(const std::vector<Chunk>& chunks, const std::vector<std::string>& sought) {
  std::set<std::string> kinds{std::string(k_any_finding)};
  for (const Chunk& chunk : chunks) {
    for (const Segment& segment : chunk.segments) {
      for (const Finding& finding : segment.findings) {
        kinds.emplace(finding.row().name);
      }
    }
  }
  for (const std::string& kind : sought) {
    const Finding named{finding_kind_named(kind)};
    const auto meant = closest_match(kind, std::vector(kinds.begin(), kinds.end()));
    if (meant && *meant != kind && named.kind != FindingKind::note && !is_doubt(named) &&
        edit_distance<char>(kind, *meant) <= 2) {
      throw InputError("--finding: no finding is of the kind '{}'. Did you mean '{}'?", kind, *meant);
    }
  }
}

/// The units that have been as far as the stage, and have one of the findings. A person's text is never redone.
std::set<UnitId> eligible_units(const std::vector<Chunk>& chunks, const RedoOrder& order) {
  const auto is_sought = [&](const Finding& finding) {
    return std::ranges::any_of(
        order.findings, [&](const std::string& kind) { return kind == k_any_finding || kind == finding.row().name; });
  };
  std::set<UnitId> units;
  for (const Chunk& chunk : chunks) {
    for (const Segment& segment : chunk.segments) {
      const bool has_been_there = segment.edit == 0 && !segment.text.empty() && segment.step > step_of(order.stage);
      if (has_been_there && (order.findings.empty() || std::ranges::any_of(segment.findings, is_sought)) &&
          (order.stage != Stage::correct || std::ranges::any_of(segment.findings, is_correctable))) {
        units.insert(segment.unit);
      }
    }
  }
  return units;
}

std::vector<StoredUnit> pick_units(const Store& store, const std::vector<Chunk>& chunks, const RedoOrder& order) {
  const std::set<UnitId> eligible = eligible_units(chunks, order);
  const std::string sought = fold_case(order.text);
  const auto holds_text = [&](std::string_view tagged) { return contains(fold_case(plain_text(tagged)), sought); };
  std::vector<StoredUnit> units = store.units();
  std::erase_if(units, [&](const StoredUnit& unit) {
    return !eligible.contains(unit.id) || !order.chapters.contains(unit.chapter) ||
           !(holds_text(unit.source) || holds_text(unit.translation.value_or("")));
  });
  return units;
}

void send_back(Segment& segment, Step step) {
  if (step == Step::draft) {
    segment = {.unit = segment.unit, .offset = segment.offset, .source = segment.source};
  } else if (segment.step > step && !segment.text.empty()) {
    std::erase_if(segment.findings, [&](const Finding& finding) {
      return finding.kind == FindingKind::note && step == step_of(Stage::review);
    });
    advance(segment, step);
  }
}

}  // namespace

std::vector<StoredUnit> redo(Project& project, const RedoOrder& order) {
  Store& store = project.store();
  CurrentChecks checks(project);
  checks.glossary();  // a mistake in it is reported now, not by the run
  std::vector<Chunk> chunks = store.chunks();
  if (!order.findings.empty() || order.stage == Stage::correct) {
    take_findings(chunks, checks.recheck());
    store.drop_accepted_findings(chunks);
    check_kinds(chunks, order.findings);
  }
  std::vector<StoredUnit> picked = pick_units(store, chunks, order);
  if (order.dry_run) {
    return picked;
  }
  std::set<UnitId> ids;
  std::ranges::transform(picked, std::inserter(ids, ids.end()), &StoredUnit::id);

  store.transaction([&] {
    checks.note_partial_store();
    if (order.stage == Stage::glossary) {
      store.forget_verdicts();
    }
    for (Chunk& chunk : chunks) {
      if (std::ranges::none_of(chunk.segments, [&](const Segment& segment) { return ids.contains(segment.unit); })) {
        continue;
      }
      for (Segment& segment : chunk.segments) {
        if (ids.contains(segment.unit)) {
          send_back(segment, step_of(order.stage));
        }
      }
      if (order.stage <= Stage::summary) {
        chunk.summary.reset();
        store.forget_book_summary(fold_end(chunk.chapter));
      }
      ++chunk.round;  // or the same request would get the same reply
      store.save_chunk(chunk);
    }
  });
  return picked;
}

}  // namespace tomeglot
