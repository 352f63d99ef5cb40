#include "formats/plain_text.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "container/splice.hpp"
#include "text/charset.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using Lines = std::vector<std::string_view>;

constexpr size_t k_largest_text = 256 * k_mebibyte;

bool is_heading(std::string_view text) {
  constexpr size_t k_longest_heading = 80;
  constexpr std::string_view k_numbered =
      "chapter part book letter stave глава часть книга розділ kapitel teil chapitre "
      "partie capítulo capitolo parte rozdział kapitola bölüm hoofdstuk";
  constexpr std::string_view k_alone = "prologue epilogue preface пролог эпилог предисловие prolog epilog";
  const std::vector<std::string_view> words = split_words(text);
  if (words.empty() || count_characters(text) > k_longest_heading) {
    return false;
  }
  if (text.starts_with("# ") || is_roman_numeral(text)) {
    return true;
  }
  if (text.starts_with("第")) {
    return !contains(text, "。") && (contains(text, "章") || contains(text, "話") || contains(text, "回"));
  }
  const std::string first = fold_case(words[0]);
  if (!starts_with_capital(text)) {
    return false;
  }
  // "Chapter 2", "Part One" and "Глава первая" are headings; "Part of me knew." is not.
  const std::string_view rest = trim(text.substr(words[0].size()));
  const bool numbered = !rest.empty() && (is_ascii_digit(rest[0]) || starts_with_capital(rest) || words.size() == 2);
  return (is_one_of(first, k_numbered) && numbered) || (is_one_of(first, k_alone) && words.size() == 1);
}

/// Whether the text before a line's end looks complete.
bool ends_sentence(std::string_view line) {
  const std::u32string characters = to_utf32(trim(line));
  return characters.empty() ||
         std::u32string_view(U".!?…:\"'”’»)。！？」』").find(characters.back()) != std::u32string::npos;
}

/// The column at which the file is wrapped, or 0. Wrapped lines are about equally long and stop in mid-sentence.
size_t wrap_width(const Lines& lines) {
  constexpr size_t k_narrowest = 50;
  constexpr size_t k_widest = 130;
  std::vector<size_t> unfinished;
  size_t continued = 0;
  for (size_t index = 0; index + 1 < lines.size(); ++index) {
    if (const size_t length = count_characters(lines[index]); length >= k_narrowest && !is_blank(lines[index + 1])) {
      ++continued;
      if (length <= k_widest && !ends_sentence(lines[index])) {
        unfinished.push_back(length);
      }
    }
  }
  if (unfinished.size() * 2 <= continued) {
    return 0;
  }
  std::ranges::sort(unfinished);
  return unfinished[unfinished.size() * 3 / 4];
}

size_t indent_of(std::string_view line) {
  size_t indent = 0;
  for (size_t next = 0; next < line.size() && is_space(next_character(line, next));) {
    indent = next;
  }
  return indent;
}

/// A line was broken by the wrapping, and not by the author, if the next word would hardly have fitted on it.
bool runs_on(std::string_view line, std::string_view next, size_t width) {
  if (width == 0 || is_blank(next) || (indent_of(next) > indent_of(line) && ends_sentence(line))) {
    return false;
  }
  const std::string_view next_word = trim(next).substr(0, trim(next).find(' '));
  return (count_characters(line) + 1 + count_characters(next_word)) * 5 > width * 4;
}

class PlainText : public Document {
 public:
  explicit PlainText(std::string text) : m_text(std::move(text)) {
    const Lines lines = split_lines(without_bom(m_text));
    const size_t width = wrap_width(lines);
    for (size_t first = 0; first < lines.size(); ++first) {
      if (is_blank(lines[first])) {
        continue;
      }
      size_t last = first;
      while (last + 1 < lines.size() && runs_on(lines[last], lines[last + 1], width)) {
        ++last;
      }
      const std::string_view ending = trim(lines[last]);
      add_paragraph({offset_of(lines[first]) + indent_of(lines[first]), offset_of(ending) + ending.size()}, first + 1);
      first = last;
    }
  }

  const Book& book() const override { return m_book; }

  std::string_view extension() const override { return ".txt"; }

  std::string write(const Translations& translations, const Language& /*language*/) const override {
    std::vector<Splice> splices;
    for (size_t index = 0; index < m_book.units.size(); ++index) {
      const Unit& unit = m_book.units[index];
      if (const auto& translation = translations.at(index); translation && *translation != unit.text) {
        splices.push_back({m_ranges[index], text_with_literals(*translation, unit.codes)});
      }
    }
    return apply_splices(m_text, std::move(splices));
  }

 private:
  size_t offset_of(std::string_view part) const { return part.data() - m_text.data(); }

  void add_paragraph(ByteRange range, size_t line) {
    UnitBuilder builder;
    builder.add_text(range.in(m_text));
    Unit unit = builder.finish();
    unit.place = fmt::format("line {}", line);
    if (is_heading(unit.text)) {
      unit.role = UnitRole::heading;
      if (m_book.chapter_has_prose()) {
        m_book.chapters.emplace_back();
      }
    }
    m_book.add(std::move(unit));
    m_ranges.push_back(range);
  }

  std::string m_text;
  Book m_book;
  std::vector<ByteRange> m_ranges;
};

}  // namespace

std::unique_ptr<Document> read_plain_text(std::string bytes, const fs::path& name, std::string_view encoding) {
  if (bytes.size() > k_largest_text) {
    throw InputError("{}: the text is larger than the limit of {} MiB", name.string(), k_largest_text / k_mebibyte);
  }
  std::string text = decode_text(std::move(bytes), name.string(), encoding);
  if (text.find('\0') != std::string::npos) {
    throw InputError("{}: this is neither plain text nor an EPUB", name.string());
  }
  return std::make_unique<PlainText>(std::move(text));
}

}  // namespace tomeglot
