#pragma once

#include <functional>

#include "rig/supervise/meter.hpp"

namespace tomeglot {

/// A page of prose, for when there is no book.
std::string_view sample_page();

struct SweepOptions {
  std::string text{sample_page()};   ///< prose to read and to translate. A short one is repeated
  std::string language = "Russian";  ///< to translate it into
  std::vector<int64_t> depths;       ///< with none: 0, doublings, and as deep as the context allows
  int64_t runs = 3;
  Sampling sampling;
};

/// Speed with `depth` tokens in the context already.
struct DepthPoint {
  int64_t depth = 0;
  Timing total;
};

/// The speed of so many slots together.
struct SlotPoint {
  int64_t slots = 1;
  Timing total;
};

/// The figures of one server, or of one way to run it.
struct Curve {
  std::string name;
  std::string model;
  int64_t context = 0;
  std::vector<DepthPoint> points;
  std::vector<SlotPoint> slot_points;  ///< if it has several
  int64_t slot_depth = 0;              ///< at which those were timed
  std::string failure;                 ///< why it ends early, if it does
};

/// At each depth, fills the context and then times reading a further passage and starting to translate it. The fill
/// comes from the server's cache after the first time, so a whole sweep reads the context about once.
Attempt<void> sweep_depths(const Meter& meter, int64_t context, const SweepOptions& options,
                           const std::function<void(const DepthPoint&)>& on_point);

/// Those worth timing. Pascal is at its best at 4 or 5, and again from 12 on.
std::vector<int64_t> slot_counts_up_to(int64_t slots);

/// That of a book's prompts, or less if it would take the server minutes to fill so many slots.
Attempt<int64_t> affordable_depth(const Meter& meter, int64_t slots, int64_t context, const SweepOptions& options);

/// For each count, times that many slots as they start to translate different passages, `depth` tokens into a prompt.
Attempt<void> sweep_slots(const Meter& meter, const std::vector<int64_t>& counts, int64_t depth,
                          const SweepOptions& options, const std::function<void(const SlotPoint&)>& on_point);

/// An SVG picture of prefill, decode and any draft acceptance against depth, and of decode against slots, with a line
/// for each curve.
std::string draw_chart(const std::vector<Curve>& curves);

}  // namespace tomeglot
