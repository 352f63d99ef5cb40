#include "audition/planting.hpp"

#include <algorithm>
#include <numeric>

#include "audition/lots.hpp"
#include "checks/checks.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

class FaultPlanter {
 public:
  FaultPlanter(const std::vector<TrialPassage>& good_text, const PlantingRules& rules) : m_rules(rules) {
    for (const TrialPassage& passage : good_text) {
      for (const TrialParagraph& paragraph : passage) {
        gather_spares(site_of(paragraph), m_spares);
      }
    }
  }

  void plant_in(TrialPassage& passage) {
    std::vector<size_t> order(passage.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t index) { return lot_of(passage[index].source, m_rules.seed + 1); });
    for (const size_t index : order) {
      const bool is_planted = m_faults <= m_untouched && plant_in(passage[index]);
      ++(is_planted ? m_faults : m_untouched);
    }
  }

  /// The same passage with faults in the other paragraphs, for as many as are still wanted.
  TrialPassage reversed(const TrialPassage& passage) {
    TrialPassage again;
    for (const TrialParagraph& first : passage) {
      TrialParagraph paragraph{first.chapter, first.source, first.good, first.good};
      if (size_t& count = first.fault ? m_untouched : m_faults;
          count < m_rules.most_faults && (first.fault || plant_in(paragraph))) {
        ++count;
        again.push_back(std::move(paragraph));
      }
    }
    return again;
  }

 private:
  FaultSite site_of(const TrialParagraph& paragraph) const {
    return {paragraph.source, paragraph.good, m_rules.languages, m_rules.glossary,
            lot_of(paragraph.good, m_rules.seed)};
  }

  /// One fault in three is a slip. Within a stage the rarest kind so far comes first, as few paragraphs have a number.
  std::vector<FaultKind> kinds_in_turn() const {
    const Stage due = m_faults % 3 == 1 ? Stage::proofread : Stage::review;
    std::vector<FaultKind> kinds;
    std::ranges::copy_if(k_fault_kinds.values(), std::back_inserter(kinds),
                         [&](FaultKind kind) { return m_rules.options.runs(stage_for(kind)); });
    std::ranges::stable_sort(kinds, {}, [&](FaultKind kind) {
      return std::pair(stage_for(kind) != due, look_up(m_planted, kind).value_or(0));
    });
    return kinds;
  }

  bool plant_in(TrialParagraph& paragraph) {
    for (const FaultKind kind : kinds_in_turn()) {
      if (auto text = plant_fault(kind, site_of(paragraph), m_spares)) {
        paragraph.shown = std::move(*text);
        paragraph.fault = kind;
        paragraph.is_caught_by_checks = has_new_finding(paragraph);
        ++m_planted[kind];
        return true;
      }
    }
    return false;
  }

  bool has_new_finding(const TrialParagraph& paragraph) const {
    Sample sample{paragraph.source, paragraph.good, m_rules.languages, m_rules.options.length_ratio, &m_rules.glossary};
    const std::vector<Finding> before = find_doubts(sample);
    sample.translation = paragraph.shown;
    const std::vector<Finding> after = find_doubts(sample);
    return find_defect(sample) || std::ranges::any_of(after, [&](const Finding& doubt) {
             return std::ranges::count(after, doubt.kind, &Finding::kind) >
                    std::ranges::count(before, doubt.kind, &Finding::kind);
           });
  }

  const PlantingRules& m_rules;
  SpareWords m_spares;
  std::map<FaultKind, size_t> m_planted;
  size_t m_faults = 0;
  size_t m_untouched = 0;
};

/// A reply has room for three notes, or for more if its text is long. A passage of short paragraphs is cut up, so that
/// no model misses a fault for want of room.
std::vector<TrialPassage> with_room_for_notes(const TrialPassage& passage) {
  constexpr size_t k_characters_a_paragraph = 200;
  constexpr size_t k_fewest_paragraphs = 6;
  const size_t length = sum_of(passage, [](const TrialParagraph& each) { return count_characters(each.good); });
  if (length >= k_characters_a_paragraph * passage.size()) {
    return {passage};
  }
  std::vector<TrialPassage> parts((passage.size() + k_fewest_paragraphs - 1) / k_fewest_paragraphs);
  for (size_t index = 0; index < passage.size(); ++index) {
    parts[index * parts.size() / passage.size()].push_back(passage[index]);
  }
  return parts;
}

}  // namespace

std::vector<TrialPassage> plant_faults(std::vector<TrialPassage> good_text, const PlantingRules& rules) {
  FaultPlanter planter(good_text, rules);
  size_t left = 2 * std::min(rules.most_faults, sum_of(good_text, [](const auto& each) { return each.size(); }) / 2);
  std::vector<TrialPassage> passages;
  for (TrialPassage& whole : good_text) {
    whole.resize(std::min(whole.size(), left));
    left -= whole.size();
    if (!whole.empty()) {
      std::ranges::move(with_room_for_notes(whole), std::back_inserter(passages));
    }
  }
  for (TrialPassage& passage : passages) {
    planter.plant_in(passage);
  }
  for (const TrialPassage& passage : std::vector(passages)) {
    if (TrialPassage again = planter.reversed(passage); !again.empty()) {
      passages.push_back(std::move(again));
    }
  }
  return passages;
}

}  // namespace tomeglot
