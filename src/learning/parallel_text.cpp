#include "learning/parallel_text.hpp"

#include "book/tags.hpp"
#include "project/source.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// One of two books is often in an old encoding while the other is in UTF-8, which then must not be read as that.
Book read_one_of_two(const fs::path& file, const std::string& encoding) {
  const bool is_utf8 =
      !encoding.empty() && fs::is_regular_file(file) && !find_invalid_utf8(read_file(file, k_largest_book)).has_value();
  const bool may_be_wide = contains(ascii_lower(encoding), "16") || contains(ascii_lower(encoding), "32");
  return read_source(file, is_utf8 && !may_be_wide ? "" : encoding).book();
}

/// The contents are no part of the story.
std::vector<PlainParagraph> story_paragraphs(const Book& book) {
  return transformed(book.units, [](const Unit& unit) {
    return PlainParagraph{unit.chapter, text_with_literals(unit.text, unit.codes),
                          !unit.skipped.empty() || unit.role == UnitRole::label};
  });
}

Language require_language(const std::optional<Language>& language, const fs::path& file, std::string_view flag) {
  if (!language) {
    throw InputError("{}: cannot tell its language. Name it with {}", path_text(file), flag);
  }
  return *language;
}

}  // namespace

std::optional<Language> ReadingHints::source(const std::optional<Language>& found) const {
  if (from) {
    return from;
  }
  return of_series && (!found || found->code == of_series->source.code) ? of_series->source : found;
}

std::optional<Language> ReadingHints::target(const std::optional<Language>& found) const {
  if (to) {
    return to;
  }
  return of_series && (!found || found->code == of_series->target.code) ? of_series->target : found;
}

ParallelText read_book_and_translation(const fs::path& source, const fs::path& translation, const ReadingHints& hints) {
  ParallelText text{.source = read_one_of_two(source, hints.encoding)};
  const Book translated = read_one_of_two(translation, hints.encoding);
  text.languages = {require_language(hints.source(language_of_text(text.source)), source, "--from"),
                    require_language(hints.target(language_of_text(translated)), translation, "--to")};
  if (text.languages.source.tag == text.languages.target.tag) {
    throw InputError(
        "{} and {} both seem to be in {}. Give a book and its translation, or name their languages with --from and "
        "--to",
        path_text(source), path_text(translation), text.languages.source.name);
  }
  text.aligned = align_books(story_paragraphs(text.source), story_paragraphs(translated), text.languages);
  if (text.aligned.is_too_short) {
    throw InputError("{} and {} are too short to be aligned: each needs {} sentences or more. Nothing was changed",
                     path_text(source), path_text(translation), AlignedBooks::k_fewest_sentences);
  }
  if (!text.aligned.do_match()) {
    throw InputError(
        "{} and {} do not match: only {:.0f}% of the first and {:.0f}% of the second answer to each other, so this is "
        "not a translation of that book. Nothing was changed",
        path_text(source), path_text(translation), 100 * text.aligned.source_share,
        100 * text.aligned.translation_share);
  }
  return text;
}

}  // namespace tomeglot
