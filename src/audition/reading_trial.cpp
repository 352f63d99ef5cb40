#include "audition/reading_trial.hpp"

#include "pipeline/prompting/schemas.hpp"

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

void note_alarms(std::span<ReadParagraph* const> asked, const Json& items, Stage stage) {
  const auto sources = transformed(asked, [](const ReadParagraph* each) { return each->paragraph.source; });
  const auto texts = transformed(asked, [](const ReadParagraph* each) { return each->paragraph.shown; });
  for (const ReviewNote& note : notes_among(items, sources, texts)) {
    if (!note.for_a_person() && !note.says_nothing()) {
      asked[note.paragraph]->alarms.push_back({note, stage});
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
