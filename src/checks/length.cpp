#include "checks/length.hpp"

#include <fmt/core.h>

#include <cmath>

#include "checks/finding_kinds.hpp"
#include "checks/sentence_pairing.hpp"
#include "text/sentences.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

// The thresholds are those that bench/checks.py found best on the even paragraphs of its text.
namespace tomeglot {
namespace {

struct MeasuredText {
  std::vector<std::string_view> sentences;
  std::vector<SentenceShape> shapes;
  double length = 0;
};

MeasuredText measure_sentences(std::string_view text, double scale) {
  MeasuredText measured{sentences_in(text)};
  for (const std::string_view sentence : measured.sentences) {
    SentenceShape& shape = measured.shapes.emplace_back();
    shape.length = static_cast<double>(count_characters(sentence)) * scale;
    shape.marks[0] = contains_any(sentence, {"?", "？"});
    shape.marks[1] = contains_any(sentence, {"!", "！"});
    shape.marks[2] = contains_any(sentence, {"\"", "“", "”", "«", "»", "„", "「", "」"});
    measured.length += shape.length;
  }
  return measured;
}

/// Short paragraphs vary too much for their excess to tell, so they are judged by their share.
bool is_grossly_off(const Sample& sample, double source_length, double share) {
  constexpr double k_shortest_judged = 40;
  constexpr double k_longest_line = 60;  // of dialogue, which is often terser in translation
  const bool breaks_off = ends_in_mid_sentence(sample.translation) && !ends_in_mid_sentence(sample.source) &&
                          sample.languages.target.has_full_stops();
  const double least_share = source_length < k_longest_line ? 0.7 : 0.75;
  return source_length >= k_shortest_judged && (share < (breaks_off ? 0.8 : least_share) || share > 2);
}

}  // namespace

std::optional<double> Sample::relative_length() const {
  if (!length_ratio || source.empty()) {
    return std::nullopt;
  }
  return static_cast<double>(count_characters(translation)) / static_cast<double>(count_characters(source)) /
         *length_ratio;
}

std::optional<LengthFault> inspect_length(const Sample& sample) {
  constexpr double k_most_suspicion = 6.5;
  constexpr double k_weight_of_evidence = 0.8;
  constexpr double k_evidence_to_quote = 3;
  constexpr size_t k_quoted_characters = 60;
  if (!sample.length_ratio || sample.source.empty()) {
    return std::nullopt;
  }
  const double scale = std::max(*sample.length_ratio / 1.2, 1.0);  // a Chinese character says as much as three of ours
  const MeasuredText source = measure_sentences(sample.source, scale);
  const MeasuredText translation = measure_sentences(sample.translation, scale / *sample.length_ratio);
  const double share = translation.length / source.length;
  const MeasuredText& longer = share < 1 ? source : translation;
  const MeasuredText& shorter = share < 1 ? translation : source;

  const UnpairedSentence unpaired = find_unpaired(longer.shapes, shorter.shapes).value_or(UnpairedSentence{});
  const double suspicion = length_excess(longer.length, shorter.length) + k_weight_of_evidence * unpaired.evidence;
  if (suspicion <= k_most_suspicion && !is_grossly_off(sample, source.length, share)) {
    return std::nullopt;
  }
  std::string message = fmt::format("the translation has {:.0f}% of the expected length, so something may be {}",
                                    share * 100, share < 1 ? "missing" : "added");
  if (unpaired.evidence >= k_evidence_to_quote) {
    message += fmt::format(", perhaps \"{}\"", keep_start(trim(longer.sentences[unpaired.index]), k_quoted_characters));
  }
  return LengthFault{share < 1, message};
}

Complaint check_length(const Sample& sample) {
  const auto fault = inspect_length(sample);
  return fault ? Complaint(fault->message) : std::nullopt;
}

}  // namespace tomeglot
