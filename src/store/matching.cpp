#include "store/matching.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "book/wording.hpp"
#include "store/likeness.hpp"
#include "util/hash.hpp"
#include "util/lists.hpp"

namespace tomeglot {
namespace {

/// Which neighbours must agree too.
struct Reach {
  bool before;
  bool after;
};

/// One version of the book.
struct Version {
  explicit Version(std::span<const std::string> texts)
      : wordings(transformed(texts, wording_of)),
        hashes(transformed(wordings, [](const std::string& each) { return stable_hash(each); })),
        partners(texts.size()),
        pairs(texts.size()) {}

  size_t size() const { return wordings.size(); }
  bool is_free(size_t index) const { return index < size() && !partners[index]; }

  /// The paragraphs without a partner, by their wording and that of their neighbours.
  std::unordered_map<uint64_t, std::vector<size_t>> free_by_wording(Reach reach) const {
    std::unordered_map<uint64_t, std::vector<size_t>> groups;
    for (size_t index = 0; index < size(); ++index) {
      const uint64_t before = reach.before && index > 0 ? hashes[index - 1] : 0;
      const uint64_t after = reach.after && index + 1 < size() ? hashes[index + 1] : 0;
      if (is_free(index)) {
        groups[hashes[index] + (3 * before) + (7 * after)].push_back(index);
      }
    }
    return groups;
  }

  std::vector<std::string> wordings;
  std::vector<uint64_t> hashes;
  std::vector<std::optional<size_t>> partners;
  std::vector<WordPairs> pairs;  ///< of those that their wording did not place
};

class ParagraphMatcher {
 public:
  ParagraphMatcher(std::span<const std::string> known, std::span<const std::string> fresh)
      : m_known(known), m_fresh(fresh) {}

  std::vector<MatchedParagraphs> match() {
    for (const Reach reach : {Reach{true, true}, Reach{true, false}, Reach{false, true}}) {
      pair_by_wording(reach, false);
    }
    pair_by_wording({}, true);  // a "Yes." that has lost both its neighbours is first sought in its place
    for (Version* version : {&m_known, &m_fresh}) {
      for (size_t index = 0; index < version->size(); ++index) {
        version->pairs[index] = version->is_free(index) ? WordPairs(version->wordings[index]) : WordPairs();
      }
    }
    pair_by_likeness(likely_anywhere(), false);
    pair_by_likeness({}, true);  // each new pair has told more of its neighbours' places
    pair_by_wording({}, false);

    std::vector<MatchedParagraphs> matches;
    for (size_t fresh = 0; fresh < m_fresh.size(); ++fresh) {
      if (const auto known = m_fresh.partners[fresh]) {
        const MatchedParagraphs& match = matches.emplace_back(with_its_pieces(*known, fresh));
        fresh = match.fresh + match.fresh_count - 1;
      }
    }
    return matches;
  }

 private:
  struct Suspect {
    size_t known;
    size_t fresh;
    bool is_in_place = false;
  };

  void pair(size_t known, size_t fresh) {
    m_known.partners[known] = fresh;
    m_fresh.partners[fresh] = known;
  }

  void pair_by_wording(Reach reach, bool only_unique) {
    auto known = m_known.free_by_wording(reach);
    for (const auto& [hash, fresh] : m_fresh.free_by_wording(reach)) {
      const std::vector<size_t>& same = known[hash];
      const size_t count = only_unique && same.size() * fresh.size() != 1 ? 0 : std::min(same.size(), fresh.size());
      for (size_t index = 0; index < count; ++index) {
        if (m_known.wordings[same[index]] == m_fresh.wordings[fresh[index]]) {
          pair(same[index], fresh[index]);
        }
      }
    }
  }

  /// For each paragraph, the few that share the most of its rare pairs of words.
  std::vector<Suspect> likely_anywhere() const {
    constexpr size_t k_commonest = 8;
    constexpr size_t k_most_suspects = 3;
    std::unordered_multimap<uint64_t, size_t> holders;
    for (size_t known = 0; known < m_known.size(); ++known) {
      for (const uint64_t words : m_known.pairs[known].all()) {
        if (holders.count(words) < k_commonest) {
          holders.emplace(words, known);
        }
      }
    }
    std::vector<Suspect> suspects;
    for (size_t fresh = 0; fresh < m_fresh.size(); ++fresh) {
      std::unordered_map<size_t, int> shared;
      for (const uint64_t words : m_fresh.pairs[fresh].all()) {
        const auto [first, last] = holders.equal_range(words);
        if (static_cast<size_t>(std::distance(first, last)) < k_commonest) {
          std::for_each(first, last, [&](const auto& holder) { ++shared[holder.second]; });
        }
      }
      auto ranked = transformed(shared, [](const auto& each) { return std::pair(-each.second, each.first); });
      std::ranges::sort(ranked);
      for (size_t rank = 0; rank < std::min(ranked.size(), k_most_suspects); ++rank) {
        suspects.push_back({ranked[rank].second, fresh});
      }
    }
    return suspects;
  }

  /// Where each paragraph is expected, by the nearest one before it that has a partner.
  std::vector<size_t> expected_places() const {
    std::vector<size_t> places;
    size_t next = 0;
    for (const std::optional<size_t>& partner : m_fresh.partners) {
      places.push_back(next);
      next = partner.value_or(next) + 1;
    }
    return places;
  }

  /// Adds those that lie about as far from the same neighbour, before them or after.
  void add_those_in_place(std::vector<Suspect>& suspects, const std::vector<size_t>& expected) const {
    constexpr size_t k_slack = 3;
    size_t from_behind = m_known.size();
    for (size_t fresh = m_fresh.size(); fresh-- > 0;) {
      from_behind = m_fresh.partners[fresh].value_or(from_behind - 1);
      for (const size_t place : {expected[fresh], from_behind}) {
        for (size_t step = 0; step <= 2 * k_slack && m_fresh.is_free(fresh); ++step) {
          if (const size_t known = place + step - k_slack; m_known.is_free(known)) {
            suspects.push_back({known, fresh, true});
          }
        }
      }
    }
  }

  /// 0 unless the two may be one paragraph. In the same place that takes less.
  double score_of(const Suspect& suspect) const {
    constexpr size_t k_telling_pairs = 6;
    const WordPairs& known = m_known.pairs[suspect.known];
    const WordPairs& fresh = m_fresh.pairs[suspect.fresh];
    const bool is_telling = std::min(known.all().size(), fresh.all().size()) >= k_telling_pairs;
    const double likeness = known.likeness_to(fresh);
    const bool is_enough = suspect.is_in_place ? likeness >= 0.3 : is_telling && likeness >= 0.5;
    return is_enough || (is_telling && (known.is_part_of(fresh) || fresh.is_part_of(known))) ? likeness : 0;
  }

  /// Only its place tells one repeated line from another, so those can wait until their neighbours are paired.
  void pair_by_likeness(std::vector<Suspect> suspects, bool takes_repeats) {
    const std::vector<size_t> expected = expected_places();
    add_those_in_place(suspects, expected);
    std::vector<std::tuple<double, size_t, size_t, size_t>> ranked;
    for (const Suspect& suspect : suspects) {
      const bool is_repeat = m_known.hashes[suspect.known] == m_fresh.hashes[suspect.fresh];
      if (const double score = is_repeat && !takes_repeats ? 0 : score_of(suspect); score > 0) {
        const auto [lower, higher] = std::minmax(suspect.known, expected[suspect.fresh]);
        ranked.emplace_back(-score, higher - lower, suspect.known, suspect.fresh);
      }
    }
    std::ranges::sort(ranked);
    for (const auto& [score, distance, known, fresh] : ranked) {
      if (m_known.is_free(known) && m_fresh.is_free(fresh)) {
        pair(known, fresh);
      }
    }
  }

  /// Widens a run over the free neighbours that are pieces of the paragraph `whole` of the other version.
  static void take_pieces(Version& pieces, size_t& first, size_t& count, const Version& other, size_t whole) {
    const auto take = [&](size_t index) {
      const bool is_piece = pieces.is_free(index) && pieces.pairs[index].is_part_of(other.pairs[whole]);
      if (is_piece) {
        pieces.partners[index] = whole;
      }
      return is_piece;
    };
    for (; take(first - 1); --first) {
      ++count;
    }
    while (take(first + count)) {
      ++count;
    }
  }

  MatchedParagraphs with_its_pieces(size_t known, size_t fresh) {
    MatchedParagraphs match{known, fresh, 1, 1, m_known.wordings[known] == m_fresh.wordings[fresh]};
    if (!match.has_same_wording) {
      take_pieces(m_known, match.known, match.known_count, m_fresh, fresh);
    }
    if (!match.has_same_wording && match.known_count == 1) {
      take_pieces(m_fresh, match.fresh, match.fresh_count, m_known, known);
    }
    return match;
  }

  Version m_known;
  Version m_fresh;
};

}  // namespace

std::vector<MatchedParagraphs> match_paragraphs(std::span<const std::string> known,
                                                std::span<const std::string> fresh) {
  if (!known.empty() && !std::ranges::equal(known, fresh)) {
    return ParagraphMatcher(known, fresh).match();
  }
  std::vector<MatchedParagraphs> matches;
  matches.reserve(known.size());
  for (size_t index = 0; index < known.size(); ++index) {
    matches.push_back({index, index, 1, 1, true});
  }
  return matches;
}

}  // namespace tomeglot
