#include "project/report.hpp"

#include <algorithm>
#include <cmath>

#include "book/tags.hpp"
#include "pipeline/failures.hpp"
#include "project/project_glossary.hpp"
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

void count_failure(Report& report, const Report::FailedStage& failure) {
  const auto known = std::ranges::find(report.failed_stages, failure.stage, &Report::FailedStage::stage);
  if (known == report.failed_stages.end()) {
    report.failed_stages.push_back(failure);
  } else {
    known->count += failure.count;
    known->cause = failure.cause;
  }
}

/// Returns whether the unit's text has missed a stage that `Counts::finished` stands for.
bool count_failures(Report& report, const std::vector<Finding>& findings) {
  std::map<Stage, std::string> causes;
  std::optional<std::string> unamended;
  for (const Finding& finding : findings) {
    if (const auto failure = read_failure(finding); failure && failure->stage == Stage::summary) {
      count_failure(report, {std::string(k_stages[Stage::summary]), "passage", 1, failure->cause});
    } else if (failure) {
      causes[failure->stage] = failure->cause;
    } else if (finding.kind == FindingKind::stage_failed && finding.message.starts_with(k_redo_failed)) {
      causes[Stage::draft] = finding.message.substr(k_redo_failed.size());
    } else if (const auto cause = read_unanswered_amendment(finding)) {
      unamended = cause;
    }
  }
  for (const auto& [stage, cause] : causes) {
    count_failure(report, {std::string(k_stages[stage]), "paragraph", 1, cause});
  }
  if (unamended) {
    count_failure(report, {std::string(k_steps[Step::amend]), "paragraph", 1, *unamended});
  }
  return !causes.empty();
}

void read_requests(Project& project, Report& report) {
  std::string naming_problem;
  for (const RequestRecord& request : project.store().latest_requests()) {
    std::vector<std::string>& models = report.models[request.role];
    std::erase(models, request.model);
    models.push_back(request.model);
    naming_problem = request.stage == k_stages[Stage::glossary] ? request.problem : naming_problem;
  }
  if (const size_t names = failed_names(project).size(); names > 0) {
    count_failure(report, {std::string(k_stages[Stage::glossary]), "name", names, naming_problem});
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
    const bool is_finished = !count_failures(report, findings[unit.id]) && !unfinished.contains(unit.id);
    count(report.counts, unit, is_finished, failure != nullptr);
    count(report.chapters.at(unit.chapter - 1).counts, unit, is_finished, failure != nullptr);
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

std::optional<bool> Report::Length::is_within(double share) const {
  const auto off = deviation();
  return off ? std::optional(std::abs(*off) <= share) : std::nullopt;
}

bool Report::is_complete(const ChapterSelection& selection) const {
  if (ledger && !within_chapters(*ledger, selection).unread.empty()) {
    return false;
  }
  return !chapters.empty() && std::ranges::all_of(chapters, [&](const Chapter& chapter) {
    return !selection.contains(chapter.number) || chapter.counts.translated == chapter.counts.to_translate();
  });
}

std::vector<std::string> failed_names(Project& project) {
  std::map<std::string, NameVerdict> failed = project.store().verdicts();
  std::erase_if(failed, [](const auto& each) { return each.second.outcome != NameOutcome::failed; });
  std::vector<std::string> names;
  try {
    for (const GlossaryEntry& entry :
         failed.empty() ? std::vector<GlossaryEntry>{} : ProjectGlossary(project).entries()) {
      if (entry.target.empty() && failed.contains(entry.source)) {
        names.push_back(entry.source);
      }
    }
  } catch (const InputError&) {  // a slip in the glossary must not cost a report; the next run tells of it
    return transformed(failed, [](const auto& each) { return each.first; });
  }
  return names;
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
    read_requests(project, report);
    read_units(store, findings ? findings() : store.open_findings(), report, project.length_ratio());
    report.costs = store.costs();
    report.reported_cost = store.reported_cost();
  });
  return report;
}

}  // namespace tomeglot
