#include "evaluation/reference.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "formats/format.hpp"
#include "project/source.hpp"
#include "text/charset.hpp"
#include "text/sentences.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using ParagraphGroups = std::vector<std::vector<size_t>>;

ParagraphGroups groups_at(Alignment::Level level, const std::vector<PlainParagraph>& paragraphs, bool with_skipped) {
  ParagraphGroups groups;
  for (size_t index = 0; index < paragraphs.size(); ++index) {
    if (paragraphs[index].skipped && !with_skipped) {
      continue;
    }
    if (groups.empty() || level == Alignment::Level::paragraph ||
        (level == Alignment::Level::chapter && paragraphs[groups.back()[0]].chapter != paragraphs[index].chapter)) {
      groups.emplace_back();
    }
    groups.back().push_back(index);
  }
  return groups;
}

std::optional<Alignment> align_at(Alignment::Level level, const std::vector<PlainParagraph>& ours,
                                  const std::vector<PlainParagraph>& theirs, bool with_skipped) {
  const ParagraphGroups our_groups = groups_at(level, ours, with_skipped);
  const ParagraphGroups their_groups = groups_at(level, theirs, with_skipped);
  if (our_groups.size() != their_groups.size() || (level == Alignment::Level::chapter && our_groups.size() < 2)) {
    return std::nullopt;
  }
  Alignment alignment{level};
  for (size_t group = 0; group < our_groups.size(); ++group) {
    Alignment::Pair& pair = alignment.pairs.emplace_back(Alignment::Pair{our_groups[group]});
    for (const size_t index : their_groups[group]) {
      pair.text += (pair.text.empty() ? "" : " ") + theirs[index].text;
    }
  }
  return alignment;
}

/// Our paragraphs that are matched whole. Those that share a sentence of theirs make one pair.
Alignment align_by_sentences(const std::vector<PlainParagraph>& ours, const AlignedBooks& aligned,
                             const LanguagePair& languages) {
  Alignment alignment{Alignment::Level::sentence};
  for (const auto& [source, translation, follows] : join_by_paragraph(aligned.pairs, languages)) {
    if (source.opens && source.closes) {
      Alignment::Pair& pair = alignment.pairs.emplace_back(Alignment::Pair{.text = translation.text});
      for (size_t index = source.first_paragraph; index <= source.last_paragraph; ++index) {
        if (!ours[index].skipped) {
          pair.paragraphs.push_back(index);
        }
      }
    }
  }
  return alignment;
}

/// Two books may have as many paragraphs by chance, if one of them is split and two others are joined.
bool are_paragraphs_confirmed(const Alignment& by_paragraph, const Alignment& by_sentence) {
  constexpr size_t k_pairs_for_each_slip = 50;
  std::map<size_t, std::string_view> counterparts;
  for (const auto& [paragraphs, text] : by_paragraph.pairs) {
    counterparts.emplace(paragraphs[0], text);
  }
  const auto slips = std::ranges::count_if(by_sentence.pairs, [&](const Alignment::Pair& pair) {
    const std::string_view counterpart = trim(counterparts[pair.paragraphs[0]]);
    const std::string_view opening = trim(sentences_in(counterpart)[0]);
    return !contains(pair.text, opening) && !contains(counterpart, trim(sentences_in(pair.text)[0]));
  });
  return static_cast<size_t>(slips) * k_pairs_for_each_slip <= by_sentence.pairs.size();
}

}  // namespace

std::vector<std::vector<PlainParagraph>> readings_of(const fs::path& file) {
  std::vector<std::vector<PlainParagraph>> readings;
  const std::optional<Format> format = format_named_by(file);
  const bool is_book = (format && format != Format::text) || extension_of(file) == ".pdf" || fs::is_directory(file);
  if (!is_book) {
    const std::string text = decode_text(read_file(file, k_largest_book), path_text(file));
    readings.emplace_back();
    for (const std::string_view line : split_lines(without_bom(text))) {
      readings.back().push_back({.text = std::string(line), .skipped = is_blank(line)});
    }
    // A blank line is an empty translation, unless it merely parts the paragraphs.
    std::vector<PlainParagraph>& lines = readings.back();
    if (std::ranges::adjacent_find(lines, [](const auto& a, const auto& b) { return !a.skipped && !b.skipped; }) ==
        lines.end()) {
      std::erase_if(lines, [](const PlainParagraph& line) { return line.skipped; });
    }
  }
  if (is_book || format == Format::text) {
    const Source source = read_source(file, "");
    readings.emplace_back();
    for (const Unit& unit : source.book().units) {
      readings.back().push_back({unit.chapter, text_with_literals(unit.text, unit.codes), !unit.skipped.empty()});
    }
  }
  return readings;
}

Alignment align_by_counts(const std::vector<PlainParagraph>& ours,
                          const std::vector<std::vector<PlainParagraph>>& readings) {
  for (const auto level : {Alignment::Level::paragraph, Alignment::Level::chapter, Alignment::Level::book}) {
    for (const bool with_skipped : {level == Alignment::Level::paragraph, false}) {
      for (const std::vector<PlainParagraph>& theirs : readings) {
        if (auto alignment = align_at(level, ours, theirs, with_skipped)) {
          return std::move(*alignment);
        }
      }
    }
  }
  return {Alignment::Level::book};
}

Alignment align_with(const std::vector<PlainParagraph>& ours, const std::vector<std::vector<PlainParagraph>>& readings,
                     const LanguagePair& languages) {
  Alignment by_counts = align_by_counts(ours, readings);
  const AlignedBooks aligned = align_books(ours, readings.back(), languages);
  if (!aligned.do_match()) {
    return by_counts;
  }
  Alignment by_sentences = align_by_sentences(ours, aligned, languages);
  const bool is_confirmed =
      by_counts.level == Alignment::Level::paragraph && are_paragraphs_confirmed(by_counts, by_sentences);
  return is_confirmed || by_sentences.pairs.empty() ? std::move(by_counts) : std::move(by_sentences);
}

}  // namespace tomeglot
