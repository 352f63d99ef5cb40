#include <algorithm>

#include "cli/audition_report.hpp"
#include "cli/report_text.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

/// "12 of 40: 30% (18-45%)"
std::string proportion_text(const Proportion& proportion) {
  const auto [share, low, high] = proportion.margin();
  return proportion.total == 0 ? "-"
                               : fmt::format("{} of {}: {:.0f}% ({:.0f}-{:.0f}%)", proportion.count, proportion.total,
                                             share * 100, low * 100, high * 100);
}

/// A row for each figure, and a column for each model.
class FigureTable {
 public:
  explicit FigureTable(std::string title) : m_rows{{std::move(title)}} {}

  void add_model(const std::string& name) { m_rows[0].push_back(name); }

  /// Sets a figure of the last model.
  void set(const std::string& label, const std::string& figure) {
    auto row = std::ranges::find(m_rows, "  " + label, [](const auto& cells) { return cells[0]; });
    std::vector<std::string>& cells = row != m_rows.end() ? *row : m_rows.emplace_back(1, "  " + label);
    cells.resize(m_rows[0].size() - 1, "-");
    cells.push_back(figure);
  }

  std::string text() const {
    std::vector<size_t> widths(m_rows[0].size());
    for (const std::vector<std::string>& cells : m_rows) {
      for (size_t column = 0; column < cells.size(); ++column) {
        widths[column] = std::max(widths[column], count_columns(cells[column]) + 3);
      }
    }
    std::string lines;
    for (std::vector<std::string> cells : m_rows) {
      cells.resize(widths.size(), "-");
      for (size_t column = 0; column + 1 < cells.size(); ++column) {
        cells[column].append(widths[column] - count_columns(cells[column]), ' ');
      }
      lines += join(cells, "") + "\n";
    }
    return widths.size() > 1 ? lines + "\n" : "";
  }

 private:
  std::vector<std::vector<std::string>> m_rows;
};

std::string_view part_played_at(Stage stage) {
  return stage == Stage::draft ? "translator" : stage == Stage::review ? "reviewer" : "proofreader";
}

void add_request_figures(FigureTable& table, const RequestTally& tally, double book_tokens) {
  const auto book_time = tally.time_for(book_tokens);
  table.set("Refused replies", fmt::format("{} of {}", tally.refused, tally.requests));
  table.set("Tokens a second",
            fmt::format("{:.{}f}", tally.tokens_per_second(), tally.tokens_per_second() < 10 ? 1 : 0));
  table.set("Time for the book", book_time ? "about " + duration_text(*book_time) : "-");
}

void add_draft_figures(FigureTable& table, const DraftTrial& trial, double book_tokens) {
  add_request_figures(table, trial.tally, book_tokens);
  if (trial.chrf) {
    table.set("chrF against the reference", fmt::format("{:.1f}", *trial.chrf));
  }
  table.set("Paragraphs with a finding", proportion_text(trial.flawed()));
  for (const auto& [kind, count] : trial.findings_by_kind()) {
    table.set(fmt::format("  {}", row_of(kind).name), std::to_string(count));
  }
}

void add_reading_figures(FigureTable& table, const ReadingTrial& trial, Stage stage, double book_tokens) {
  const ReadingScore score = score_reading(trial, stage);
  if (stage == trial.stage) {
    add_request_figures(table, trial.tally, book_tokens);
  }
  table.set("False alarms", proportion_text(score.false_alarms));
  table.set("Good paragraphs changed", proportion_text(score.harmed));
  table.set("Faults that the checks catch", proportion_text(score.faults.caught_by_checks));
  table.set("Found of the others", proportion_text(score.faults.found_beyond_checks));
  table.set("Mended on the spot", proportion_text(score.faults.mended));
  table.set("Found in all", proportion_text(score.faults.found));
  for (const auto& [kind, own] : score.by_kind) {
    table.set(fmt::format("  {}", k_fault_kinds[kind]), fmt::format("{} of {}", own.found.count, own.found.total));
  }
}

std::string stage_figures(const AuditionResult& result, Stage stage) {
  FigureTable table(fmt::format("As {}", part_played_at(stage)));
  for (const Performance& model : result.models) {
    if (stage == Stage::draft && model.draft) {
      table.add_model(model.name);
      add_draft_figures(table, *model.draft, result.book_tokens);
    } else if (const ReadingTrial* trial = model.reading_for(stage)) {
      table.add_model(model.name);
      add_reading_figures(table, *trial, stage, result.book_tokens);
    }
  }
  return table.text();
}

std::string notes_on_method(const AuditionResult& result) {
  std::string text = "In brackets is the margin of error: the range that holds the true share 19 times in 20.\n";
  if (result.planted == 0) {
    return text +
           (result.stages.back() == Stage::draft ? "" : "Too few drafts passed the checks to plant faults in.\n");
  }
  const auto name_of = [&](size_t index) { return result.models[index].name; };
  text +=
      result.has_reference
          ? fmt::format("Code planted {} in your reference.\n", count_of(result.planted, "fault"))
          : fmt::format(
                "Code planted {} in drafts by {}.\n"
                "A draft may have real errors, so the false alarms and the changes to good text are an upper bound.\n",
                count_of(result.planted, "fault"), join(result.good_text_authors, " and ", name_of));
  if (!result.left_out.empty()) {
    text += fmt::format("Left out, as {} has no word lists for them: {}.\n", result.languages.target.name,
                        join(result.left_out, ", ", [](FaultKind kind) { return std::string(k_fault_kinds[kind]); }));
  }
  return text;
}

std::string advice_text(const AuditionResult& result, const StageAdvice& advice) {
  if (advice.fitness == Fitness::fails) {
    return advice.stage == Stage::draft
               ? "no model that was tried will do."
               : fmt::format("this stage is not worth its time with {}. Leave it out with --skip {}.",
                             result.models.size() > 1 ? "these models" : "this model", k_stages[advice.stage]);
  }
  if (advice.model == nullptr) {
    return "there is no result.";
  }
  if (advice.fitness == Fitness::unsure) {
    return "the sample is too small to tell. Try more --minutes, --faults or --chapters.";
  }
  if (advice.stage == Stage::draft) {
    return fmt::format("{} Only reading tells how good a draft is.",
                       advice.is_clear ? advice.model->name + ", as far as the checks can tell."
                                       : "the checks cannot tell the best ones apart.");
  }
  return advice.model->name + (advice.is_clear ? "." : ", but the sample is too small to tell it from the next best.");
}

/// What is wrong with each model that has something wrong.
std::string remarks_at(const AuditionResult& result, Stage stage) {
  std::string text;
  for (const Performance& model : result.models) {
    const ReadingTrial* reading = model.reading_for(stage);
    const bool was_tried = stage == Stage::draft ? model.draft.has_value() : reading != nullptr;
    if (const StageVerdict verdict = verdict_on(model, stage); verdict.fitness == Fitness::fails) {
      text += fmt::format("  Not {}: {}.\n", model.name, verdict.reason);
    } else if (was_tried && !has_result(model, stage) && model.error.empty()) {
      text += fmt::format("  {} finished nothing in its time. Try more --minutes.\n", model.name);
    }
  }
  return text;
}

}  // namespace

std::string audition_text(const AuditionResult& result, const fs::path& page) {
  std::string text = join(result.stages, "", [&](Stage stage) { return stage_figures(result, stage); });
  text += notes_on_method(result) + "\n";
  for (const Stage stage : result.stages) {
    text += fmt::format("The {}: {}\n{}", part_played_at(stage), advice_text(result, advise_on(result, stage)),
                        remarks_at(result, stage));
  }
  for (const Performance& model : result.models) {
    text +=
        model.error.empty() ? "" : tidy_line(fmt::format("{} did not get through: {}", model.name, model.error)) + "\n";
  }
  return text + (page.empty() ? "" : fmt::format("Read the drafts in {}\n", path_text(page)));
}

}  // namespace tomeglot
