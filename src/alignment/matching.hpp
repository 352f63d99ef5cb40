#pragma once

#include "alignment/sentence_list.hpp"

namespace tomeglot {

struct SentenceMatching {
  std::vector<SentenceMatch> matches;  ///< in order, without those that chance could have made
  std::vector<Crossing> sure;          ///< in order
};

/// `rows` is the shorter book, which may answer to any part of the other.
///
/// Samples of it are first sought in all of `columns`. Between those anchors the sentences are matched by their
/// lengths, signs, names and numbers. From that the words and the habits of the translator are learned, and the
/// sentences are matched again. A band along the diagonal was rejected: a trial chapter or a long preface leaves it.
SentenceMatching match_sentences(const SentenceList& rows, const SentenceList& columns);

}  // namespace tomeglot
