#include "cli/report_text.hpp"

#include <cmath>
#include <limits>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_few = 10;

std::string list_remarks(std::string_view title, const std::vector<Report::Remark>& remarks, size_t most) {
  std::string text = remarks.empty() || most == 0 ? "" : fmt::format("\n{}:\n", title);
  for (size_t index = 0; index < std::min(most, remarks.size()); ++index) {
    const auto& [chapter, place, excerpt, finding] = remarks[index];
    text += fmt::format("  chapter {}, {}: {}\n    {} [{}]\n", chapter, tidy_line(place), excerpt, finding.message,
                        finding.row().name);
  }
  return remarks.size() > most && most > 0
             ? text + fmt::format("  and {} more: see 'tomeglot status --all'\n", remarks.size() - most)
             : text;
}

std::string describe_length(const Report::Length& length) {
  const std::string ratio = fmt::format("{:.2f} times the source", length.ratio);
  const auto deviation = length.deviation();
  if (!deviation) {
    return ratio + "; set length_ratio to have it judged for this pair of languages";
  }
  return fmt::format("{}, {:+.1f}% against the expected length: {}", ratio, *deviation * 100,
                     length.is_usual() == true ? "as usual" : "UNUSUAL");
}

std::string describe_failures(const Report& report) {
  return join(report.failed_stages, "", [](const Report::FailedStage& failure) {
    return fmt::format("Not done:   the {} stage failed on {}{}\n", failure.stage,
                       count_of(failure.count, failure.noun),
                       failure.cause.empty() ? "" : " (" + tidy_line(failure.cause) + ")");
  });
}

std::string describe_models(const Report& report) {
  std::string text;
  for (const auto& [role, models] : report.models) {
    text += models.size() > 1 ? fmt::format("Models:     the {} has been {}\n", role, tidy_line(join(models, " and ")))
                              : "";
  }
  return text;
}

std::string summarise(const Report& report) {
  const Report::Counts& counts = report.counts;
  std::string text = fmt::format("Paragraphs: {} of {} translated", counts.translated, counts.to_translate());
  for (const auto& [count, label] :
       {std::pair{counts.untranslated, "untranslated"}, std::pair{counts.waiting, "not tried yet"}}) {
    text += count > 0 ? fmt::format(", {} {}", count, label) : "";
  }
  text += counts.skipped > 0 ? fmt::format("; {} more with nothing to translate\n", counts.skipped) : "\n";
  text += describe_failures(report) + describe_models(report);
  text += report.length ? fmt::format("Length:     {}\n", describe_length(*report.length)) : "";
  text += fmt::format("Findings:   {}\n", report.findings.size());
  if (report.reported_cost > 0) {
    text += fmt::format("Cost:       {:.4f} so far, as the service reports it\n", report.reported_cost);
  }
  if (!report.costs.empty()) {
    constexpr std::string_view k_row = "{:<10} {:>9} {:>8} {:>12} {:>12} {:>12}\n";
    text += "\n" + fmt::format(k_row, "Stage", "Requests", "Retries", "Tokens in", "Tokens out", "Time");
    for (const StageCost& cost : report.costs) {
      text += fmt::format(k_row, cost.stage, cost.requests, cost.retries, cost.prompt_tokens, cost.reply_tokens,
                          duration_text(Seconds(cost.seconds)));
    }
  }
  return text;
}

}  // namespace

std::string duration_text(Seconds duration) {
  const int64_t minutes = std::llround(duration.count() / 60);
  if (duration < Seconds(100)) {
    return fmt::format("{:.0f} s", duration.count());
  }
  return minutes < 60 ? fmt::format("{} min", minutes) : fmt::format("{} h {:02} min", minutes / 60, minutes % 60);
}

std::string status_text(const Report& report, bool all) {
  std::string text = fmt::format("{}, {} to {}: {}{}{}\n\n", tidy_line(report.book), report.from, report.to,
                                 report.is_complete() ? "translated" : "incomplete",
                                 report.failed_stages.empty() ? "" : ", with failed stages",
                                 report.running ? ", and a run is working on it" : "");
  constexpr std::string_view k_row = "{:>7} {:>11} {:>11} {:>10}  {}\n";
  text += fmt::format(k_row, "Chapter", "Paragraphs", "Translated", "Proofread", "Title");
  for (const auto& [number, title, counts] : report.chapters) {
    text += fmt::format(k_row, number, counts.to_translate(), counts.translated, counts.finished, title);
  }
  const size_t most = all ? std::numeric_limits<size_t>::max() : k_few;
  return text + "\n" + summarise(report) + list_remarks("Untranslated", report.untranslated, most) +
         unread_text(report.ledger, most) + list_remarks("To look at", report.findings, most) +
         list_remarks("Left as it is", report.skipped, all ? most : 0);
}

std::string pace_text(const RunReport& run) {
  const double books = run.books_per_day();
  return duration_text(Seconds(run.seconds)) + (books > 0 ? fmt::format(", or {:.1f} such books a day", books) : "") +
         (run.cost() > 0 ? fmt::format(", at a cost of {:.4f}", run.cost()) : "");
}

std::string findings_text(const Report& report) {
  return fmt::format("Checked {}: {}\n", count_of(report.counts.translated, "paragraph"),
                     count_of(report.findings.size(), "finding")) +
         list_remarks("To look at", report.findings, report.findings.size());
}

std::string delivery_text(const Delivery& delivery, const PipelineOptions& options) {
  if (options.mode == Mode::glossary) {
    return fmt::format("The glossary is {}\n{}Edit it as you like, then go on with the same command without --mode.\n",
                       path_text(delivery.output), describe_failures(delivery.report));
  }
  const Report& report = delivery.report;
  std::string state = options.chapters.ranges.empty() ? "" : " (the selected chapters)";
  state = delivery.complete ? state : ", but it is incomplete";
  std::string text = fmt::format("Wrote {}{}\n", path_text(delivery.output), state) + summarise(report) +
                     list_remarks("Untranslated, and left in the source language", report.untranslated, k_few);
  text += unread_text(report.ledger);
  if (delivery.run) {
    text += fmt::format("\nThis run: {}. To see where the time went: tomeglot report {}\n", pace_text(*delivery.run),
                        path_text(report.project));
  }
  if (!report.failed_stages.empty()) {
    text += "Run the same command again to retry just what failed.\n";
  } else if (!report.untranslated.empty()) {
    text += "Run the same command again to retry just these.\n";
  }
  return text + (report.findings.empty()
                     ? ""
                     : fmt::format("\nTo see the findings: tomeglot status {}\n", path_text(report.project)));
}

std::string estimate_text(const fs::path& book, const LanguagePair& languages, const Estimate& estimate,
                          const Forecast& forecast) {
  std::string text = fmt::format("{}: {} to {}\n\n", path_text(book), languages.source.name, languages.target.name);
  constexpr std::string_view k_row = "{:>7} {:>11} {:>8}  {}\n";
  text += fmt::format(k_row, "Chapter", "Paragraphs", "Tokens", "Title");
  for (const Estimate::Chapter& chapter : estimate.chapters) {
    text += fmt::format(k_row, chapter.number, chapter.paragraphs, std::llround(chapter.source_tokens), chapter.title);
  }
  text += fmt::format("\nEstimate from scratch: {:.0f} tokens of source; the models read {:.0f} and write {:.0f}.\n",
                      estimate.source_tokens, estimate.prompt_tokens, estimate.reply_tokens);
  text +=
      fmt::format("Time: about {} on {}, if the translator writes {:.0f} tokens/s.\n{}\n", duration_text(estimate.time),
                  forecast.machine, forecast.speeds.of(Role::translator).writing, forecast.caveat);
  if (forecast.download > 0) {
    text += fmt::format("Before that, about {} of models have to be downloaded.\n", size_text(forecast.download));
  }
  return text;
}

}  // namespace tomeglot
