#include "project/report.hpp"

#include <algorithm>
#include <cmath>

#include "book/tags.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

void count(Report::Counts& counts, const StoredUnit& unit, bool is_finished, bool has_failed) {
  if (!unit.skipped.empty()) {
    ++counts.skipped;
  } else if (unit.translation) {
    ++counts.translated;
    counts.finished += is_finished ? 1 : 0;
  } else {
    ++(has_failed ? counts.untranslated : counts.waiting);
  }
}

void read_units(const Store& store, FindingsByUnit findings, Report& report, std::optional<double> expected_ratio) {
  const std::set<UnitId> unfinished = store.unfinished_units();
  double source_length = 0;
  double target_length = 0;
  for (const StoredUnit& unit : store.units()) {
    const auto remark = [&](const Finding& finding) {
      return Report::Remark{unit.chapter, unit.place, keep_start(plain_text(unit.source), Report::k_excerpt), finding};
    };
    const Finding* failure = nullptr;
    for (const Finding& finding : findings[unit.id]) {
      if (finding.kind == FindingKind::untranslated) {
        failure = &finding;
      } else {
        report.findings.push_back(remark(finding));
      }
    }
    count(report.counts, unit, !unfinished.contains(unit.id), failure != nullptr);
    count(report.chapters.at(unit.chapter - 1).counts, unit, !unfinished.contains(unit.id), failure != nullptr);
    if (!unit.skipped.empty()) {
      report.skipped.push_back(remark({FindingKind::skipped, unit.skipped}));
    } else if (unit.translation) {
      source_length += static_cast<double>(plain_length(unit.source));
      target_length += static_cast<double>(plain_length(*unit.translation));
    } else if (failure != nullptr) {
      report.untranslated.push_back(remark(*failure));
    }
  }
  if (source_length > 0) {
    report.length = Report::Length{target_length / source_length, expected_ratio};
  }
}

}  // namespace

std::optional<double> Report::Length::deviation() const {
  return expected ? std::optional(ratio / *expected - 1) : std::nullopt;
}

std::optional<bool> Report::Length::is_within_five_percent() const {
  const auto off = deviation();
  return off ? std::optional(std::abs(*off) <= 0.05) : std::nullopt;
}

bool Report::is_complete(const ChapterSelection& selection) const {
  if (ledger && !within_chapters(*ledger, selection).unread.empty()) {
    return false;
  }
  return !chapters.empty() && std::ranges::all_of(chapters, [&](const Chapter& chapter) {
    return !selection.contains(chapter.number) || chapter.counts.translated == chapter.counts.to_translate();
  });
}

Report make_report(Project& project, const std::function<FindingsByUnit()>& findings) {
  Report report{.project = project.folder(), .running = project.is_run_by_another()};
  Store& store = project.store();
  store.snapshot([&] {
    report.book = project.book_name();
    report.ledger = stored_ledger(store);
    report.volume = project.is_in_series() ? std::optional(project.volume()) : std::nullopt;
    if (const auto languages = project.languages()) {
      report.from = languages->source.tag;
      report.to = languages->target.tag;
    }
    for (std::string& title : store.chapter_titles()) {
      report.chapters.push_back({static_cast<int>(report.chapters.size()) + 1, std::move(title)});
    }
    read_units(store, findings ? findings() : store.open_findings(), report, project.length_ratio());
    report.costs = store.costs();
    report.reported_cost = store.reported_cost();
  });
  return report;
}

}  // namespace tomeglot
