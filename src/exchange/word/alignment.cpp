#include "exchange/word/alignment.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "book/text_edits.hpp"
#include "util/diff.hpp"
#include "util/hash.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using Indices = std::vector<size_t>;

/// One side of the comparison.
struct Side {
  std::span<const WordParagraph> paragraphs;
  std::vector<uint64_t> keys;
  std::vector<bool> is_placed;

  explicit Side(std::span<const WordParagraph> all) : paragraphs(all), is_placed(all.size()) {
    for (const WordParagraph& paragraph : all) {
      keys.push_back(stable_hash(paragraph.untracked) + static_cast<uint64_t>(paragraph.flow));
    }
  }

  size_t weight(size_t index) const { return weight_of(paragraphs[index].untracked); }

  std::string text(std::span<const size_t> indices) const {
    return join(indices, "", [&](size_t index) { return paragraphs[index].untracked + " "; });
  }

  Indices unplaced(size_t begin, size_t end, WordParagraph::Flow flow) const {
    Indices indices;
    for (size_t index = begin; index < end; ++index) {
      if (!is_placed[index] && paragraphs[index].flow == flow) {
        indices.push_back(index);
      }
    }
    return indices;
  }

  /// The index of each text that occurs once.
  std::unordered_map<uint64_t, size_t> unique_texts() const {
    std::unordered_map<uint64_t, size_t> found;
    for (size_t index = 0; index < keys.size(); ++index) {
      const auto [entry, is_new] = found.emplace(keys[index], index);
      entry->second = is_new ? index : keys.size();
    }
    std::erase_if(found, [&](const auto& entry) { return entry.second == keys.size(); });
    return found;
  }
};

/// The words of some paragraphs in one row.
struct WordRow {
  std::vector<std::string_view> tokens;
  Indices owners;

  WordRow(const Side& side, const Indices& indices) {
    for (const size_t index : indices) {
      std::ranges::copy(diff_tokens(side.paragraphs[index].untracked), std::back_inserter(tokens));
      tokens.emplace_back();  // its end, which counts for the diff and weighs nothing
      owners.resize(tokens.size(), index);
    }
  }
};

/// Those of the rising `indices` from `begin` up to `end`.
Indices within(const Indices& indices, size_t begin, size_t end) {
  return {std::ranges::lower_bound(indices, begin), std::ranges::lower_bound(indices, end)};
}

class Aligner {
 public:
  Aligner(std::span<const WordParagraph> before, std::span<const WordParagraph> after)
      : m_before(before), m_after(after) {}

  std::vector<ParagraphMatch> align() {
    std::vector<CommonItem> anchors = anchors_between(m_before.keys, m_after.keys);
    for (const CommonItem& anchor : anchors) {
      m_before.is_placed[anchor.before] = m_after.is_placed[anchor.after] = true;
    }
    find_moves();
    anchors.push_back({m_before.keys.size(), m_after.keys.size()});
    CommonItem next{0, 0};
    for (const CommonItem& anchor : anchors) {
      using enum WordParagraph::Flow;
      for (const auto flow : {first_column, body, notes}) {
        align_by_words(
            {m_before.unplaced(next.before, anchor.before, flow), m_after.unplaced(next.after, anchor.after, flow)}, 2);
      }
      m_matches.push_back({{anchor.before}, {anchor.after}});
      next = {anchor.before + 1, anchor.after + 1};
    }
    m_matches.pop_back();
    find_edited_moves();
    return std::move(m_matches);
  }

 private:
  void find_moves() {
    constexpr size_t k_lightest = 30;  // "Yes." may well be deleted here and written there
    const auto old_texts = m_before.unique_texts();
    const auto new_texts = m_after.unique_texts();
    for (size_t index = 0; index < m_before.keys.size(); ++index) {
      const auto found = new_texts.find(m_before.keys[index]);
      if (!m_before.is_placed[index] && m_before.weight(index) >= k_lightest && found != new_texts.end() &&
          !m_after.is_placed[found->second] && old_texts.contains(found->first)) {
        m_before.is_placed[index] = m_after.is_placed[found->second] = true;
        m_matches.push_back({{index}, {found->second}, true});
      }
    }
  }

  /// A paragraph that is missing here and new there, with most of its words.
  void find_edited_moves() {
    constexpr size_t k_most_comparisons = 50'000;
    std::vector<ParagraphMatch*> missing;
    for (ParagraphMatch& match : m_matches) {
      if (match.after.empty()) {
        missing.push_back(&match);
      }
    }
    size_t comparisons = 0;
    for (ParagraphMatch& added : m_matches) {
      const auto is_its_past = [&](size_t index) {
        const WordParagraph& before = m_before.paragraphs[index];
        const WordParagraph& after = m_after.paragraphs[added.after[0]];
        const size_t needed = std::max(weight_of(before.untracked), weight_of(after.untracked)) * 3 / 5;
        return ++comparisons < k_most_comparisons && before.flow == after.flow &&
               shared_weight(before.untracked, after.untracked) > needed;
      };
      for (auto run = missing.begin();
           run != missing.end() && added.before.empty() && !added.after.empty() && comparisons < k_most_comparisons;
           ++run) {
        Indices& candidates = (*run)->before;
        if (const auto past = std::ranges::find_if(candidates, is_its_past); past != candidates.end()) {
          added = {{*past}, added.after, true};
          candidates.erase(past);
        }
      }
    }
    std::erase_if(m_matches, [](const ParagraphMatch& match) { return match.before.empty() && match.after.empty(); });
  }

  /// Two paragraphs are kin if they share one part in `parts` of the shorter one.
  std::vector<ParagraphMatch> find_kin(const ParagraphMatch& gap, size_t parts) const {
    const WordRow old_words(m_before, gap.before);
    const WordRow new_words(m_after, gap.after);
    std::map<std::pair<size_t, size_t>, size_t> shared;
    for (const CommonItem& item : common_items(hashes_of(old_words.tokens), hashes_of(new_words.tokens))) {
      shared[{old_words.owners[item.before], new_words.owners[item.after]}] += old_words.tokens[item.before].size();
    }
    std::vector<ParagraphMatch> families;
    for (const auto& [pair, weight] : shared) {
      const auto [before, after] = pair;
      if (weight * parts < std::min(m_before.weight(before), m_after.weight(after))) {
        continue;
      }
      if (families.empty() || (families.back().before.back() != before && families.back().after.back() != after)) {
        families.push_back({{before}, {after}});
      }
      ParagraphMatch& family = families.back();
      family = {within(gap.before, family.before[0], before + 1), within(gap.after, family.after[0], after + 1)};
    }
    for (ParagraphMatch& family : families) {
      drop_strangers(family.before, m_before, m_after.text(family.after));
      drop_strangers(family.after, m_after, m_before.text(family.before));
    }
    return families;
  }

  /// A deleted paragraph may have been given words that its neighbour has as well, and then it adds nothing.
  static void drop_strangers(Indices& members, const Side& side, const std::string& other_text) {
    for (const bool is_first : {true, false}) {
      if (members.size() > 1) {
        Indices rest(members.begin() + (is_first ? 1 : 0), members.end() - (is_first ? 0 : 1));
        const size_t needed = side.weight(is_first ? members.front() : members.back()) / 3;
        if (shared_weight(side.text(members), other_text) <= shared_weight(side.text(rest), other_text) + needed) {
          members = std::move(rest);
        }
      }
    }
  }

  void align_by_words(const ParagraphMatch& gap, size_t parts) {
    const bool is_open = !gap.before.empty() && !gap.after.empty() && gap.before.size() + gap.after.size() > 2;
    std::vector<ParagraphMatch> families = is_open ? find_kin(gap, parts) : std::vector<ParagraphMatch>();
    std::vector<ParagraphMatch> rests;  // before each family, and after the last
    CommonItem next{0, 0};
    for (const ParagraphMatch& family : families) {
      rests.push_back(
          {within(gap.before, next.before, family.before[0]), within(gap.after, next.after, family.after[0])});
      next = {family.before.back() + 1, family.after.back() + 1};
    }
    rests.push_back({within(gap.before, next.before, SIZE_MAX), within(gap.after, next.after, SIZE_MAX)});
    for (size_t index = 0; index < families.size(); ++index) {
      adopt(families[index], rests[index], true);
      adopt(families[index], rests[index + 1], false);
      settle(rests[index], parts);
      m_matches.push_back(std::move(families[index]));
    }
    settle(rests.back(), parts);
  }

  /// A part that was split off or merged in, and then rewritten, is told by the length that the family lacks.
  void adopt(ParagraphMatch& family, ParagraphMatch& rest, bool is_ahead) const {
    const bool is_split = rest.after.size() > rest.before.size();
    Indices& members = is_split ? family.after : family.before;
    Indices& candidates = is_split ? rest.after : rest.before;
    const Side& side = is_split ? m_after : m_before;
    const size_t whole = weight_of(is_split ? m_before.text(family.before) : m_after.text(family.after));
    for (size_t weight = weight_of(side.text(members)); rest.after.size() != rest.before.size();) {
      const auto candidate = is_ahead ? candidates.end() - 1 : candidates.begin();
      if (weight + side.weight(*candidate) * 2 / 3 > whole) {
        break;
      }
      weight += side.weight(*candidate);
      members.insert(is_ahead ? members.begin() : members.end(), *candidate);
      candidates.erase(candidate);
    }
  }

  /// What shares too few words with anything.
  void settle(const ParagraphMatch& rest, size_t parts) {
    constexpr size_t k_faint_kinship = 4;
    if (rest.before.size() == rest.after.size()) {
      for (size_t index = 0; index < rest.before.size(); ++index) {
        m_matches.push_back({{rest.before[index]}, {rest.after[index]}});
      }
    } else if (parts < k_faint_kinship) {
      align_by_words(rest, k_faint_kinship);
    } else if (rest.before.size() == 1 && !rest.after.empty()) {
      m_matches.push_back(rest);
    } else {
      if (!rest.before.empty()) {
        m_matches.push_back({rest.before, {}});
      }
      std::ranges::for_each(rest.after, [&](size_t index) { m_matches.push_back({{}, {index}}); });
    }
  }

  Side m_before;
  Side m_after;
  std::vector<ParagraphMatch> m_matches;
};

}  // namespace

std::vector<ParagraphMatch> align_paragraphs(std::span<const WordParagraph> before,
                                             std::span<const WordParagraph> after) {
  return Aligner(before, after).align();
}

}  // namespace tomeglot
