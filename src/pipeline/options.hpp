#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "util/names.hpp"

namespace tomeglot {

enum class Mode { full, draft, classic };
constexpr Names<Mode, 3> k_modes{{"full", "draft", "classic"}};

enum class Stage { summary, draft, review, correct, proofread };
constexpr Names<Stage, 5> k_stages{{"summary", "draft", "review", "correct", "proofread"}};

enum class Role { translator, proofreader };
constexpr Names<Role, 2> k_roles{{"translator", "proofreader"}};

/// A stage as done by one role.
struct Route {
  Stage stage;
  Role role;

  auto operator<=>(const Route&) const = default;
};

/// The draft of a paragraph on which the translator has failed every try.
constexpr Route k_fallback{Stage::draft, Role::proofreader};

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
  bool has_second_model = false;
  std::string style;
  int64_t chunk_tokens = 2400;  ///< of source; a small context makes it less
  int64_t tries = 3;
  double send_back_share = 0.08;
  double length_tolerance = 0.1;
  std::optional<double> length_ratio;  ///< of the language pair

  bool runs(Stage stage) const;
  bool is_classic() const { return mode == Mode::classic; }

  /// Those that a run with these options can take.
  std::vector<Route> routes() const;
};

}  // namespace tomeglot
