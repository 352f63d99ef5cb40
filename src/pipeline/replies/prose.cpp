#include "pipeline/replies/prose.hpp"

#include <algorithm>
#include <cmath>

#include "book/tag_repair.hpp"
#include "book/tags.hpp"
#include "checks/finding_kinds.hpp"
#include "checks/length.hpp"
#include "pipeline/replies/cleaning.hpp"
#include "pipeline/replies/numbered.hpp"
#include "text/sentences.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Judges the lines of one reply, each by itself and then against its neighbours.
class Judge {
 public:
  Judge(const StageContext& context, const std::vector<NumberedLine>& lines) : m_context(context) {
    for (const NumberedLine& line : lines) {
      judge_alone(line);
    }
  }

  std::vector<Rendering> verdicts() && {
    distrust_echoes();
    for (size_t index = 0; index < m_lines.size(); ++index) {
      if (m_lines[index].length == 0) {
        distrust_around_gap(index);
      }
      doubt_copies(index);
    }
    doubt_shift(1);
    doubt_shift(-1);
    for (size_t index = 1; index < m_lines.size(); ++index) {
      if (m_renderings[index - 1].defect.empty() && m_renderings[index].defect.empty()) {
        doubt_pair(index - 1, index);
      }
    }
    return std::move(m_renderings);
  }

 private:
  struct Line {
    double length;
    double expected;
    Echo echo;

    double relative() const { return length / expected; }
  };

  void judge_alone(const NumberedLine& line) {
    const Segment& segment = m_context.segment(m_lines.size());
    const double expected =
        std::max(1.0, static_cast<double>(plain_length(segment.source)) * m_context.length_ratio().value_or(1));
    const auto length_of = [](std::string_view text) { return static_cast<double>(plain_length(text)); };
    // What follows a paragraph is talk, unless it is just what the paragraph is short of.
    const double alone = length_of(line.text);
    const bool is_broken = has_letters(plain_text(line.afterword)) && alone < 0.85 * expected &&
                           std::abs(alone + length_of(line.afterword) - expected) < expected - alone &&
                           !check_script(m_context.sample(segment, line.afterword));

    const bool is_draft = m_context.job().route.stage == Stage::draft;
    const std::string_view before = is_draft ? std::string_view() : segment.text;
    RepairedText repaired = repair_tags(
        segment.source, clean_reply(is_broken ? line.text + " " + line.afterword : line.text, segment.source, before));
    const Sample sample = m_context.sample(segment, repaired.text);
    Rendering rendering{std::move(repaired.text)};
    if (const auto defect = find_defect(sample)) {
      rendering.defect = line.text.empty() ? "the reply lacks this paragraph" : defect->message;
    } else if (is_broken) {
      rendering.flaw =
          Finding{FindingKind::alignment, "the model broke this paragraph into several lines, which were joined"};
    } else if (!repaired.guesses.empty()) {
      rendering.flaw = Finding{FindingKind::tags, "the model damaged the formatting; check " + repaired.guesses};
    } else if (const std::vector<std::string> additions = check_additions(sample); !additions.empty()) {
      rendering.flaw = Finding{FindingKind::additions, additions.front()};
    } else if (const auto fault = is_draft ? inspect_length(sample) : std::nullopt; fault && fault->has_lost_text) {
      rendering.flaw = Finding{FindingKind::length, fault->message};
    }
    m_lines.push_back({has_letters(sample.translation) || rendering.defect.empty() ? length_of(rendering.text) : 0,
                       expected, judge_echo(sample)});
    m_renderings.push_back(std::move(rendering));
  }

  void reject(size_t index, std::string_view defect) {
    m_renderings[index].defect = m_renderings[index].defect.empty() ? defect : m_renderings[index].defect;
  }

  /// A short line that is left alone among translated ones was left on purpose. With none around it, it was not.
  void distrust_echoes() {
    const auto count = [&](Echo echo) { return std::ranges::count(m_lines, echo, &Line::echo); };
    if (count(Echo::none) > 0) {
      return;
    }
    const bool model_echoes = count(Echo::certain) > 0;
    for (size_t index = 0; index < m_lines.size(); ++index) {
      if (model_echoes || m_lines[index].echo == Echo::doubtful) {
        reject(index, "the reply repeats the source");
      }
    }
  }

  /// A missing paragraph has usually been merged into the one before. If it is the last, the model may have
  /// renumbered, and then no line can be trusted: lengths cannot show where the shift began.
  void distrust_around_gap(size_t gap) {
    for (size_t index = 0; index < m_lines.size(); ++index) {
      const Line& line = m_lines[index];
      const bool has_room_for_it = index == gap + 1 && line.length > line.expected + m_lines[gap].expected / 2;
      const bool is_swollen = index < gap && line.relative() > 1.5 && line.length > line.expected + 40;
      if (gap + 1 == m_lines.size() || index + 1 == gap || has_room_for_it || is_swollen) {
        reject(index, "the reply merges or drops paragraphs");
      }
    }
  }

  /// A grammar makes a model write every number even after it has merged two paragraphs.
  void doubt_pair(size_t first, size_t second) {
    constexpr double k_least_moved = 40;
    const Line& a = m_lines[first];
    const Line& b = m_lines[second];
    const auto took_from = [&](const Line& taker, const Line& giver) {
      const double lost = giver.expected - giver.length;
      return giver.relative() < 0.5 && lost > k_least_moved / 2 && taker.length - taker.expected > lost / 2;
    };
    const bool swallowed = a.length > a.expected * 1.3 + k_least_moved && a.length > a.expected + b.expected * 0.75 &&
                           a.relative() > b.relative() * 1.6;
    if (took_from(a, b) || took_from(b, a) || swallowed) {
      m_renderings[first].misplaced = m_renderings[second].misplaced = true;
    }
  }

  /// A model that has lost its place fills the numbers with what it has already written.
  void doubt_copies(size_t copy) {
    constexpr double k_shortest_telling = 40;
    for (size_t other = 0; other < m_lines.size() && m_lines[copy].length > k_shortest_telling; ++other) {
      if (contains(m_renderings[other].text, m_renderings[copy].text) &&
          !contains(m_context.segment(other).source, m_context.segment(copy).source)) {
        m_renderings[other].misplaced = m_renderings[copy].misplaced = true;
      }
    }
  }

  /// After a dropped or a divided paragraph, a whole run of lines has the lengths of its neighbours' sources.
  void doubt_shift(ptrdiff_t shift) {
    constexpr double k_proof = 1.5;  // good translations are off by about 0.15 a line
    constexpr double k_margin = 0.1;
    const auto misfit = [&](size_t line, size_t source) {
      return std::abs(std::log((m_lines[line].length + 20) / (m_lines[source].expected + 20)));
    };
    double gain = 0;
    size_t start = shift < 0 ? 1 : 0;
    for (size_t index = start; index < m_lines.size() && index + shift < m_lines.size(); ++index) {
      gain += m_lines[index].length == 0 ? 0 : misfit(index, index) - misfit(index, index + shift) - k_margin;
      if (gain > k_proof) {
        for (size_t later = start - (start > 0 ? 1 : 0); later < m_lines.size(); ++later) {
          m_renderings[later].misplaced = true;
        }
        return;
      }
      if (gain <= 0) {
        gain = 0;
        start = index + 1;
      }
    }
  }

  const StageContext& m_context;
  std::vector<Line> m_lines;
  std::vector<Rendering> m_renderings;
};

}  // namespace

Question ask_for_prose(const StageContext& context, std::string prompt, PromptValues values,
                       const std::vector<std::string>& paragraphs) {
  const bool json = context.options().json_mode;
  values["paragraphs"] = json ? write_numbered_json(paragraphs) : write_numbered_lines(paragraphs);
  const double expected = context.source_tokens() * context.setup().budget.expansion +
                          (json ? 15.0 * static_cast<double>(context.size()) : 0);
  return {.prompt = std::move(prompt),
          .values = std::move(values),
          .schema = json ? numbered_json_schema(context.size()) : "",
          .grammar = json ? "" : numbered_lines_grammar(context.size()),
          .reply_tokens = 2 * expected + 100};
}

std::vector<Rendering> read_prose(const StageContext& context, const Attempt<std::string>& answer) {
  const auto lines = answer.and_then([&](const std::string& reply) {
    return context.options().json_mode ? read_numbered_json(reply, context.size())
                                       : read_numbered_lines(reply, context.size());
  });
  return lines ? Judge(context, *lines).verdicts()
               : std::vector(context.size(), Rendering{.defect = lines.error().message});
}

std::function<bool(std::string_view)> test_for_breaking_off(const StageContext& context) {
  constexpr size_t k_longest_heading = 20;
  const auto is_unfinished = [](std::string_view tagged) {
    return ends_in_mid_sentence(tidy_line(plain_text(tagged)));
  };
  const std::string& source = context.segment(context.size() - 1).source;
  const bool ends_with_a_stop = !is_unfinished(source) && plain_length(source) > k_longest_heading &&
                                context.setup().languages.target.has_full_stops();
  return ends_with_a_stop ? std::function<bool(std::string_view)>(is_unfinished) : nullptr;
}

std::string list_pairs(const StageContext& context) {
  std::vector<std::string> pairs;
  for (size_t index = 0; index < context.size(); ++index) {
    const Segment& segment = context.segment(index);
    pairs.push_back(fmt::format("Source {0}: {1}\n[{0}] {2}", index + 1, segment.source, segment.text));
  }
  return join(pairs, "\n\n");
}

std::string list_sources(const StageContext& context) {
  std::vector<std::string> lines = context.collect(&Segment::source);
  for (size_t index = 0; index < lines.size(); ++index) {
    lines[index] = fmt::format("Source {}: {}", index + 1, lines[index]);
  }
  return join(lines, "\n");
}

}  // namespace tomeglot
