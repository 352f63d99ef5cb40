#include "audition/reading_trial.hpp"

#include <algorithm>

#include "pipeline/prompting/schemas.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

/// It carries no findings. With one, it would wait for a correction, and its edits would be dropped.
Segment as_segment(const TrialParagraph& paragraph, UnitId number, Stage stage) {
  return {.unit = number,
          .source = paragraph.source,
          .draft = paragraph.shown,
          .text = paragraph.shown,
          .step = step_of(stage)};
}

/// A change of nothing is no alarm, and nor is a "pun:" or the like, which is for a person.
bool is_an_alarm(const ModelAlarm& item) {
  const size_t colon = item.problem.find(':');
  const FindingKindRow& label = row_of(finding_kind_named(ascii_lower(item.problem.substr(0, colon))));
  const bool is_for_a_person =
      colon != std::string::npos && label.finder == Finder::reviewer && label.mender == Mender::person;
  return !is_for_a_person && (item.find != item.replace || (item.find.empty() && !item.problem.empty()));
}

/// As in the stage, a long quotation that stands in just one paragraph outranks the number.
ReadParagraph& paragraph_meant(std::span<ReadParagraph* const> asked, size_t named, std::string_view quotation) {
  constexpr size_t k_shortest_proof = 20;
  const auto holds_it = [&](const ReadParagraph* each) { return contains(each->paragraph.shown, quotation); };
  const bool is_proof = count_characters(quotation) >= k_shortest_proof && std::ranges::count_if(asked, holds_it) == 1;
  return is_proof ? **std::ranges::find_if(asked, holds_it) : *asked[named];
}

void note_alarms(std::span<ReadParagraph* const> asked, const Json& items, Stage stage) {
  for (const Json& item : items) {
    const auto field = [&](std::string_view name) { return tidy_line(text_of(member(item, name))); };
    ModelAlarm alarm{stage, field("problem"), field("find"), field("replace")};
    if (const int64_t number = integer_of(member(item, "paragraph"));
        number >= 1 && number <= std::ssize(asked) && is_an_alarm(alarm)) {
      ReadParagraph& meant = paragraph_meant(asked, number - 1, alarm.find);
      meant.alarms.push_back(std::move(alarm));
    }
  }
}

/// A reply that lacks its own stage's list is asked for again, so nothing in it counts.
void note_reply(std::span<ReadParagraph* const> asked, const std::string& reply, const ReadingTrial& trial) {
  const auto items = read_list(reply, trial.stage == Stage::review ? "notes" : "edits");
  if (!items) {
    return;
  }
  for (ReadParagraph* paragraph : asked) {
    paragraph->is_answered = true;
  }
  note_alarms(asked, *items, trial.stage);
  if (const auto edits = read_list(reply, "edits"); edits && trial.does_both) {
    note_alarms(asked, *edits, Stage::proofread);
  }
}

}  // namespace

ReadingTrial try_reading(const TrialBench& bench, Stage stage, std::span<const TrialPassage> passages,
                         std::optional<Seconds> limit) {
  ReadingTrial trial{stage, stage == Stage::review && bench.setup.options.review_proofreads()};
  std::vector<ReadParagraph> all;  // a segment's unit is its place here
  std::vector<Chunk> excerpts;
  for (const TrialPassage& passage : passages) {
    Chunk& excerpt = excerpts.emplace_back(Chunk{.chapter = passage.front().chapter});
    for (const TrialParagraph& paragraph : passage) {
      excerpt.segments.push_back(as_segment(paragraph, std::ssize(all), stage));
      all.push_back({paragraph});
    }
  }
  const auto listen = [&](const StageContext& context, const Answer& answer) {
    const auto paragraph_at = [&](size_t at) { return &all.at(context.chunk().segments[at].unit); };
    if (answer) {
      note_reply(transformed(context.job().segments, paragraph_at), *answer, trial);
    }
  };
  ExcerptWork work(bench, stage, std::move(excerpts), listen);
  trial.tally = work.run(limit);
  for (const Segment& segment : work.segments()) {
    if (ReadParagraph& paragraph = all.at(segment.unit); paragraph.is_answered || segment.step > step_of(stage)) {
      paragraph.after = segment.text;
      trial.paragraphs.push_back(std::move(paragraph));
    }
  }
  return trial;
}

}  // namespace tomeglot
