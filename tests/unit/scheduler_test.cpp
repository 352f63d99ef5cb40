#include "pipeline/scheduling/scheduler.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace tomeglot {
namespace {

/// A book of one-paragraph chunks, with stages that take any answer.
class FakeBook {
 public:
  /// `chapters` has the chapter of each chunk.
  FakeBook(const std::vector<int>& chapters, PipelineOptions options, Capacity capacity = {})
      : m_options(std::move(options)),
        m_work(chunks_for(chapters), {}, m_options),
        m_scheduler(m_work, m_budget, capacity) {}

  const Scheduler& scheduler() const { return m_scheduler; }
  WorkState& work() { return m_work; }

  std::optional<Job> start(std::optional<Role> role = {}, bool first_chapter_only = false) {
    std::set<Route> routes;
    for (const Route route : m_options.routes()) {
      if (route.role == role.value_or(route.role)) {
        routes.insert(route);
      }
    }
    auto job = m_scheduler.next(routes, first_chapter_only);
    if (job) {
      m_work.set_busy(job->chunk, true);
    }
    return job;
  }

  void finish(const Job& job) {
    Chunk& chunk = m_work.chunk(job.chunk);
    if (job.task == &k_fold_task) {
      m_work.book_summaries()[job.folds_to] = "So far.";
    } else if (job.route.stage == Stage::summary) {
      chunk.summary = Summary{"Things happen."};
    }
    for (const size_t index : job.segments) {
      Segment& segment = chunk.segments[index];
      segment.draft = segment.text = segment.source;
      advance(segment, step_after(step_of(job.route.stage)));
    }
    m_work.set_busy(job.chunk, false);
    m_work.settle(job.chunk);
  }

  /// Does one job at a time until there is none, and lists them by stage and chunk.
  std::string run(std::optional<Role> role = {}, bool first_chapter_only = false) {
    std::string jobs;
    while (const auto job = start(role, first_chapter_only)) {
      jobs += fmt::format("{}{}{}", jobs.empty() ? "" : " ", k_stages[job->route.stage], job->chunk);
      finish(*job);
    }
    return jobs;
  }

 private:
  static std::vector<Chunk> chunks_for(const std::vector<int>& chapters) {
    std::vector<Chunk> chunks;
    chunks.reserve(chapters.size());
    for (const int chapter : chapters) {
      chunks.push_back({.chapter = chapter, .segments = {{.source = "It rained."}}});
    }
    return chunks;
  }

  PipelineOptions m_options;
  Budget m_budget{.chunk_tokens = 100};
  WorkState m_work;
  Scheduler m_scheduler;
};

TEST(Scheduler, EachModeTakesItsOwnStages) {
  const auto jobs = [](const PipelineOptions& options) { return FakeBook({1, 1}, options).run(); };
  EXPECT_EQ(jobs({}), "summary0 summary1 draft0 review0 proofread0 draft1 review1 proofread1");
  EXPECT_EQ(jobs({.mode = Mode::draft}), "summary0 summary1 draft0 draft1");
  EXPECT_EQ(jobs({.mode = Mode::classic}),
            "draft0 review0 correct0 proofread0 summary0 draft1 review1 correct1 proofread1 summary1");
  EXPECT_EQ(jobs({.mode = Mode::glossary}), "");
  EXPECT_EQ(jobs({.switched_off = {Stage::summary, Stage::review}}), "draft0 proofread0 draft1 proofread1");
  EXPECT_EQ(jobs({.chapters = {{{2, 3}}}}), "");
}

TEST(Scheduler, ADraftWaitsForItsSummary) {
  FakeBook book({1, 1}, {});
  const Job summary = book.start(Role::proofreader).value();
  EXPECT_FALSE(book.start(Role::translator));
  EXPECT_TRUE(book.scheduler().is_pressing(summary));
  book.finish(summary);
  EXPECT_EQ(book.run(Role::translator), "draft0");
}

TEST(Scheduler, TheProofreaderReviewsOnceItIsFarEnoughAhead) {
  FakeBook book({1, 1, 1, 1, 1, 1}, {});
  book.finish(book.start(Role::proofreader).value());
  book.run(Role::translator);
  EXPECT_EQ(book.run(Role::proofreader), "summary1 summary2 summary3 summary4 review0 proofread0 summary5");
}

TEST(Scheduler, OnlySeveralTranslatorsPassAChapter) {
  for (const size_t translators : {1, 2}) {
    FakeBook book({1, 1, 2, 2, 3, 3, 4, 4, 5, 5}, {}, {.translators = translators});
    book.run(Role::proofreader);
    EXPECT_EQ(book.start(Role::translator).value().chunk, 0U);
    const auto second = book.start(Role::translator);
    EXPECT_EQ(second ? second->chunk : 0, translators == 2 ? 2U : 0U);
  }
}

TEST(Scheduler, ClassicModeHasOneJobOut) {
  FakeBook book({1, 2}, {.mode = Mode::classic}, {.translators = 4});
  EXPECT_TRUE(book.start());
  EXPECT_FALSE(book.start());
}

TEST(Scheduler, ModelsThatSwapByChapterStayInTheFirstUnfinishedOne) {
  FakeBook book({1, 1, 2}, {}, {.swaps_models = true});
  EXPECT_EQ(book.run(Role::proofreader, true), "summary0 summary1");
  EXPECT_EQ(book.run(Role::translator, true), "draft0 draft1");
}

TEST(Scheduler, TheTranslatorCorrectsOnlyItsShare) {
  FakeBook book({1, 1}, {.switched_off = {Stage::summary, Stage::review, Stage::proofread}, .send_back_share = 0.5});
  for (const size_t chunk : {0, 1}) {
    book.work().chunk(chunk).segments[0].findings.push_back({FindingKind::note, "Too stiff"});
  }
  EXPECT_EQ(book.run(Role::translator), "draft0 correct0 draft1");
  EXPECT_EQ(book.run(Role::proofreader), "correct1");
}

TEST(Scheduler, AParagraphThatFailsEveryTryGoesToTheOtherModel) {
  FakeBook book({1}, {.mode = Mode::draft, .switched_off = {Stage::summary}, .has_second_model = true, .tries = 2});
  book.work().chunk(0).segments[0].tries = 2;
  const Job job = book.start().value();
  EXPECT_EQ(job.route, k_fallback);
  EXPECT_TRUE(job.is_retry);
}

TEST(Scheduler, EveryBookEndsInWhateverOrderRepliesCome) {
  EXPECT_TRUE(rc::check([] {
    auto chapters = *rc::gen::container<std::vector<int>>(*rc::gen::inRange<size_t>(1, 12), rc::gen::inRange(1, 30));
    std::ranges::sort(chapters);
    FakeBook book(chapters, {.mode = *rc::gen::element(Mode::full, Mode::draft, Mode::classic)},
                  {*rc::gen::inRange<size_t>(1, 9), *rc::gen::arbitrary<bool>(), *rc::gen::arbitrary<bool>(),
                   *rc::gen::inRange<size_t>(0, 2)});
    std::vector<Job> out;
    while (book.scheduler().has_work()) {
      while (auto job = book.start()) {
        RC_ASSERT(std::ranges::count(out, job->chunk, &Job::chunk) == 0);
        out.push_back(*job);
      }
      RC_ASSERT(!out.empty());
      const auto answered = out.begin() + *rc::gen::inRange<ptrdiff_t>(0, std::ssize(out));
      book.finish(*answered);
      out.erase(answered);
    }
    RC_ASSERT(book.work().share_done() == 1);
    RC_ASSERT(std::ranges::all_of(book.work().chunks(), [](const Chunk& chunk) { return chunk.summary.has_value(); }));
  }));
}

}  // namespace
}  // namespace tomeglot
