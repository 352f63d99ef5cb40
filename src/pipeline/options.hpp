#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pipeline/modes.hpp"

namespace tomeglot {

// Except for `automatic`, which leaves it to the model, each of these is the name of a file in prompts/.
enum class Honorifics { automatic, keep, translate, drop };
constexpr Names<Honorifics, 4> k_honorific_styles{{"auto", "keep", "translate", "drop"}};

enum class NameOrder { automatic, source, given_first, family_first };
constexpr Names<NameOrder, 4> k_name_orders{{"auto", "source", "given-first", "family-first"}};

/// With no ranges, every chapter.
struct ChapterSelection {
  std::vector<std::pair<int, int>> ranges;

  /// "1-3,7,12-"
  static std::optional<ChapterSelection> parse(std::string_view text);

  bool contains(int chapter) const;
};

struct PipelineOptions {
  Mode mode = Mode::full;
  std::set<Stage> switched_off;
  ChapterSelection chapters;
  bool json_mode = false;
  bool proofread_in_review = true;  ///< one request does both, if both run
  bool has_second_model = false;
  bool has_prequel = false;  ///< earlier volumes have left summaries
  bool asks_for_brief = true;
  std::string brief;  ///< what kind of book it is
  std::string style;
  Honorifics honorifics = Honorifics::automatic;
  NameOrder name_order = NameOrder::automatic;
  int64_t chunk_tokens = 2400;  ///< of source; a small context makes it less
  int64_t tries = 3;
  double send_back_share = 0.08;
  double length_tolerance = 0.1;
  std::optional<double> length_ratio;  ///< of the language pair
  std::set<UnitId> scene_starts;

  /// Null if the mode lacks the stage, or it is switched off.
  const StageRow* row(Stage stage) const { return switched_off.contains(stage) ? nullptr : row_of(mode).find(stage); }
  bool runs(Stage stage) const { return row(stage) != nullptr; }
  bool amends() const { return mode != Mode::glossary && !switched_off.contains(k_amending.stage); }
  bool is_serial() const { return row_of(mode).is_serial; }

  bool starts_scene(const Segment& segment) const { return segment.offset == 0 && scene_starts.contains(segment.unit); }

  /// Whether a draft is read once for both stages. Only what is corrected is then proofread by itself.
  bool review_proofreads() const {
    return proofread_in_review && !is_serial() && runs(Stage::review) && runs(Stage::proofread);
  }

  /// Those that a run with these options can take.
  std::set<Route> routes() const;
};

}  // namespace tomeglot
