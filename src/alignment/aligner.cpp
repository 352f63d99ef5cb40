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

/// Makes a pair of all that lies between two sure crossings, unless that has a gap.
class PairCutter {
 public:
  PairCutter(const SentenceList& sources, const SentenceList& translations, const LanguagePair& languages)
      : m_sources(sources), m_translations(translations), m_languages(languages) {}

  std::vector<AlignedPair> cut(const SentenceMatching& matching) const {
    const std::vector<SentenceMatch>& matches = matching.matches;
    std::vector<AlignedPair> pairs;
    std::optional<Crossing> start;
    std::optional<Crossing> end_of_last_pair;
    for (size_t index = 0; index < matches.size(); ++index) {
      const Crossing from = matches[index].from;
      const Crossing to = matches[index].to;
      if (index == 0 || (matches[index - 1].to != from && !is_slip(matches[index - 1].to, from))) {
        start = is_border(from, matching) ? std::optional(from) : std::nullopt;
      }
      if (!is_border(to, matching) || (index + 1 < matches.size() && is_slip(to, matches[index + 1].from))) {
        continue;
      }
      if (start) {
        pairs.push_back({side_between(m_sources, start->row, to.row, m_languages.source),
                         side_between(m_translations, start->column, to.column, m_languages.target),
                         start == end_of_last_pair});
        end_of_last_pair = to;
      }
      start = to;
    }
    return pairs;
  }

 private:
  /// A heading that has lost its paragraph mark in the other book has run into the next sentence there.
  bool is_border(Crossing at, const SentenceMatching& matching) const {
    return std::ranges::binary_search(matching.sure, at) &&
           (!m_sources.follows_open_end(at.row) || m_translations.opens_paragraph(at.column)) &&
           (!m_translations.follows_open_end(at.column) || m_sources.opens_paragraph(at.row));
  }

  /// One sentence of a paragraph that seems to be left out has more likely melted into a neighbour. It is no gap.
  bool is_slip(Crossing from, Crossing to) const {
    const auto is_paragraph = [](const SentenceList& list, size_t begin, size_t end) {
      return begin < end && list.opens_paragraph(begin) && list.opens_paragraph(end);
    };
    return to.row - from.row + to.column - from.column == 1 && !is_paragraph(m_sources, from.row, to.row) &&
           !is_paragraph(m_translations, from.column, to.column);
  }

  const SentenceList& m_sources;
  const SentenceList& m_translations;
  const LanguagePair& m_languages;
};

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
  const SentenceMatching matching = match_either_way(sources, translations);
  AlignedBooks aligned;
  if (sum_of(matching.matches, &SentenceMatch::score) < k_least_score) {
    return aligned;
  }

  for (const SentenceMatch& match : matching.matches) {
    aligned.source_share += sources.length_of(match.from.row, match.to.row);
    aligned.translation_share += translations.length_of(match.from.column, match.to.column);
  }
  aligned.pairs = PairCutter(sources, translations, languages).cut(matching);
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
