#include "audition/good_text.hpp"

#include <algorithm>

#include "audition/excerpts.hpp"
#include "book/tags.hpp"
#include "evaluation/chrf.hpp"
#include "evaluation/reference.hpp"
#include "text/unicode.hpp"

namespace tomeglot {

TextsByUnit read_reference(const fs::path& file, const Book& book) {
  const std::vector<PlainParagraph> ours = transformed(book.units, [](const Unit& unit) {
    return PlainParagraph{unit.chapter, text_with_literals(unit.text, unit.codes), !unit.skipped.empty()};
  });
  const auto readings = readings_of(file);
  const Alignment alignment = align_by_counts(ours, readings);
  if (alignment.level != Alignment::Level::paragraph) {
    const auto count = [](const auto& paragraphs) {
      return std::ranges::count(paragraphs, false, &PlainParagraph::skipped);
    };
    throw InputError("{}: a reference needs the book's paragraphs, one for one. The book has {}, and this has {}",
                     path_text(file), count(ours), count(readings.back()));
  }
  TextsByUnit texts;
  for (const auto& [paragraphs, text] : alignment.pairs) {
    texts[static_cast<UnitId>(paragraphs.front()) + 1] = tidy_line(text);
  }
  return texts;
}

std::pair<TextsByUnit, std::set<size_t>> best_drafts(std::span<const Performance> models, const Book& book) {
  std::vector<size_t> ranking;
  for (size_t index = 0; index < models.size(); ++index) {
    if (models[index].draft) {
      ranking.push_back(index);
    }
  }
  std::ranges::stable_sort(ranking, {}, [&](size_t index) { return models[index].draft->flawed().margin().high; });
  TextsByUnit texts;
  std::set<size_t> authors;
  for (const size_t index : ranking) {
    for (const auto& [id, paragraph] : models[index].draft->paragraphs) {
      if (!paragraph.text.empty() && paragraph.findings.empty() &&
          texts.emplace(id, text_with_literals(paragraph.text, unit_of(book, id).codes)).second) {
        authors.insert(index);
      }
    }
  }
  return {std::move(texts), std::move(authors)};
}

std::vector<TrialPassage> good_passages(std::span<const Chunk> excerpts, const TextsByUnit& texts, const Book& book,
                                        const LanguagePair& languages) {
  std::vector<TrialPassage> passages;
  for (const Chunk& excerpt : excerpts) {
    TrialPassage& passage = passages.emplace_back();
    for (const Segment& segment : excerpt.segments) {
      const Unit& unit = unit_of(book, segment.unit);
      const std::string source = tidy_line(as_words(text_with_literals(unit.text, unit.codes)));
      const std::string good = tidy_line(as_words(look_up(texts, segment.unit).value_or("")));
      if (can_hold_a_fault(unit) && !good.empty() && !find_defect({source, good, languages})) {
        passage.push_back({unit.chapter, source, good, good});
      }
    }
  }
  return passages;
}

void score_drafts(std::span<Performance> models, const TextsByUnit& reference, const Book& book) {
  std::map<DraftTrial*, Chrf> scores;
  for (Performance& model : models) {
    if (model.draft && !model.draft->paragraphs.empty()) {
      scores[&*model.draft] = {};
    }
  }
  bool has_any = false;
  for (const auto& [id, text] : reference) {
    if (std::ranges::all_of(scores, [unit = id](const auto& each) { return each.first->paragraphs.contains(unit); })) {
      has_any = true;
      for (auto& [draft, chrf] : scores) {
        chrf.add(text_with_literals(draft->paragraphs.at(id).text, unit_of(book, id).codes), text);
      }
    }
  }
  for (const auto& [draft, chrf] : scores) {
    draft->chrf = has_any ? std::optional(chrf.score()) : std::nullopt;
  }
}

}  // namespace tomeglot
