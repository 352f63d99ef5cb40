#include "alignment/aligner.hpp"

#include "alignment/matching.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

void append_side(AlignedPair::Side& side, const AlignedPair::Side& next, const Language& language) {
  side.text.append(language.spaces_between_sentences ? " " : "").append(next.text);
  side.last_paragraph = next.last_paragraph;
  side.closes = next.closes;
}

AlignedPair::Side side_between(const SentenceList& list, size_t begin, size_t end, const Language& language) {
  const auto side_of = [&](size_t index) {
    const SentenceList::Sentence& sentence = list.sentences[index];
    return AlignedPair::Side{std::string(trim(sentence.text)), sentence.paragraph, sentence.paragraph,
                             list.opens_paragraph(index), list.opens_paragraph(index + 1)};
  };
  AlignedPair::Side side = side_of(begin);
  for (size_t index = begin + 1; index < end; ++index) {
    append_side(side, side_of(index), language);
  }
  return side;
}

/// The source is in the rows of the result.
SentenceMatching match_either_way(const SentenceList& source, const SentenceList& translation) {
  if (source.size() <= translation.size()) {
    return match_sentences(source, translation);
  }
  SentenceMatching matching = match_sentences(translation, source);
  const auto turn = [](Crossing& at) { std::swap(at.row, at.column); };
  for (SentenceMatch& match : matching.matches) {
    turn(match.from);
    turn(match.to);
  }
  std::ranges::for_each(matching.sure, turn);
  return matching;
}

}  // namespace

bool AlignedBooks::do_match() const {
  constexpr double k_least_share = 0.5;
  return !pairs.empty() && std::max(source_share, translation_share) >= k_least_share;
}

AlignedBooks align_books(std::span<const PlainParagraph> source, std::span<const PlainParagraph> translation,
                         const LanguagePair& languages) {
  constexpr double k_least_score = 10;
  const SentenceList sources(source, languages.source);
  const SentenceList translations(translation, languages.target);
  if (std::min(sources.size(), translations.size()) < AlignedBooks::k_fewest_sentences) {
    return {.is_too_short = true};
  }
  const auto [matches, sure] = match_either_way(sources, translations);
  AlignedBooks aligned;
  if (sum_of(matches, &SentenceMatch::score) < k_least_score) {
    return aligned;
  }

  // A pair goes from one sure crossing to the next. What lies between such a crossing and a doubtful gap is dropped.
  std::optional<Crossing> start;
  std::optional<Crossing> end_of_last_pair;
  Crossing reached;
  for (const auto& [from, to, score] : matches) {
    aligned.source_share += sources.length_of(from.row, to.row);
    aligned.translation_share += translations.length_of(from.column, to.column);
    if (std::ranges::binary_search(sure, from)) {
      start = from;
    } else if (from != reached) {
      start.reset();
    }
    reached = to;
    if (start && std::ranges::binary_search(sure, to)) {
      aligned.pairs.push_back({side_between(sources, start->row, to.row, languages.source),
                               side_between(translations, start->column, to.column, languages.target),
                               start == end_of_last_pair});
      end_of_last_pair = to;
    }
  }
  aligned.source_share /= sources.length_of(0, sources.size());
  aligned.translation_share /= translations.length_of(0, translations.size());
  return aligned;
}

std::vector<AlignedPair> join_by_paragraph(std::span<const AlignedPair> pairs, const LanguagePair& languages,
                                           size_t enough) {
  std::vector<AlignedPair> joined;
  for (const AlignedPair& pair : pairs) {
    if (joined.empty() || !pair.follows || pair.source.opens || joined.back().source.text.size() >= enough) {
      joined.push_back(pair);
    } else {
      append_side(joined.back().source, pair.source, languages.source);
      append_side(joined.back().translation, pair.translation, languages.target);
    }
  }
  return joined;
}

}  // namespace tomeglot
