#include "formats/units/book_builder.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "book/own_marks.hpp"
#include "book/tag_repair.hpp"
#include "formats/units/gutenberg.hpp"
#include "text/alphabet.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_longest_borrowed = 1000;

/// A literal's text is not in its tag, so such a unit can only be repeated tag for tag.
std::string exact_key(const Unit& unit) {
  const bool has_literal =
      std::ranges::any_of(unit.codes, [](const Code& code) { return code.meaning == Code::Meaning::literal; });
  return has_literal ? unit.text : tidy_line(plain_text(unit.text));
}

/// "The Storm." and "THE STORM" are one title.
std::string loose_key(const Unit& unit) {
  std::string key;
  for (const char32_t character : to_utf32(fold_case(exact_key(unit)))) {
    if (is_letter(character) || character == '<' || (character >= '0' && character <= '9')) {
      append_character(key, character);
    }
  }
  return key;
}

}  // namespace

std::optional<std::string> TextOrigin::translate(const Unit& source, const Book& book,
                                                 const Translations& translations) const {
  std::string words;
  bool is_changed = false;
  for (const Part& part : m_parts) {
    if (!part.unit) {
      words += part.text;
      continue;
    }
    const std::string& original = book.units[*part.unit].text;
    std::string translation = translations.at(*part.unit).value_or(original);
    if (!m_own_unit) {  // a label takes no markup, and must say something
      const bool is_label = book.units[*part.unit].role == UnitRole::label;
      translation = is_label ? with_notes_in_brackets(translation) : without_own_marks(translation);
      translation = is_left_out(translation) ? original : translation;
    }
    is_changed |= translation != original;
    if (original == source.text) {
      return is_changed ? std::optional(translation) : std::nullopt;
    }
    words += tidy_line(plain_text(translation));
  }
  return is_changed ? std::optional(repair_tags(source.text, words).text) : std::nullopt;
}

void BookBuilder::add_file(std::vector<Passage> passages) {
  for (Passage& passage : passages) {
    for (const Ruby& ruby : passage.rubies) {
      if (!ruby.base.empty() && has_letters(ruby.reading)) {
        m_book.readings.try_emplace(ruby.base, ruby.reading);
      }
    }
    m_entries.push_back({std::move(passage.unit), m_files, passage.heading_level, passage.is_reference});
  }
  ++m_files;
}

BookBuilder::Result BookBuilder::finish() {
  // A list of contents stands before the headings that it names.
  std::unordered_set<std::string> headings;
  for (const Entry& entry : m_entries) {
    if (entry.heading_level > 0 && entry.unit.skipped.empty() &&
        has_words(plain_text(entry.unit.text), UnitRole::heading)) {
      headings.insert(loose_key(entry.unit));
    }
  }
  const auto borrows = [&](const Entry& entry) {
    return entry.unit.role == UnitRole::label ||
           (entry.is_reference &&
            (headings.contains(loose_key(entry.unit)) || m_short_texts.contains(exact_key(entry.unit))));
  };

  std::vector<std::optional<size_t>> own_units;
  std::optional<size_t> file;
  for (Entry& entry : m_entries) {
    if (borrows(entry)) {
      own_units.emplace_back();
      continue;
    }
    const bool is_major = entry.heading_level >= 1 && entry.heading_level <= 3;
    if (std::exchange(file, entry.file) != entry.file || (is_major && m_book.chapter_has_prose())) {
      m_book.chapters.emplace_back();
    }
    own_units.emplace_back(add_unit(entry));
  }
  skip_gutenberg_wrapper(m_book.units);

  std::vector<TextOrigin> origins;
  origins.reserve(m_entries.size());
  for (size_t index = 0; index < m_entries.size(); ++index) {
    const std::optional<size_t> own = own_units[index];
    origins.push_back(own ? TextOrigin(*own) : TextOrigin(borrow(m_entries[index])));
  }
  return {std::move(m_book), std::move(origins)};
}

size_t BookBuilder::add_unit(Entry& entry) {
  const size_t index = m_book.units.size();
  m_book.add(std::move(entry.unit));
  if (const Unit& unit = m_book.units.back(); unit.skipped.empty() && unit.text.size() <= k_longest_borrowed) {
    m_short_texts.try_emplace(exact_key(unit), index);
    if (unit.role == UnitRole::heading) {
      m_titles[loose_key(unit)].push_back({index, entry.file});
    }
  }
  return index;
}

size_t BookBuilder::add_label(Unit unit) {
  if (!std::exchange(m_has_labels, true)) {
    m_book.chapters.emplace_back("Contents and titles");
  }
  unit.role = UnitRole::label;
  Entry entry{std::move(unit)};
  return add_unit(entry);
}

/// Where several headings read alike, a page means its own, and a list of contents means them in turn.
std::optional<size_t> BookBuilder::find_repeated(const Unit& unit, size_t file) {
  if (const auto found = m_titles.find(loose_key(unit)); found != m_titles.end()) {
    const std::vector<Title>& titles = found->second;
    const size_t turn = m_mentions[{file, found->first}]++;
    const auto own = std::ranges::lower_bound(titles, file, {}, &Title::file);
    return (own != titles.end() && own->file == file && turn == 0 ? *own : titles[turn % titles.size()]).unit;
  }
  return look_up(m_short_texts, exact_key(unit));
}

std::vector<TextOrigin::Part> BookBuilder::borrow(Entry& entry) {
  const Unit& unit = entry.unit;
  const std::string text = exact_key(unit);
  if (!unit.skipped.empty() || text.size() > k_longest_borrowed || !has_words(text, UnitRole::label)) {
    return {{add_label(unit)}};
  }
  if (const auto repeated = find_repeated(unit, entry.file)) {
    m_book.repeats.push_back(unit);
    return {{repeated}};
  }
  for (size_t space = text.find(' ', 1); space != std::string::npos && !contains(text, "<");
       space = text.find(' ', space + 1)) {
    const Unit title{text.substr(space + 1)};
    const std::string_view number = trim(std::string_view(text).substr(0, space), " .:-");
    const bool is_parted = number.size() < space || !has_words(number, UnitRole::label);
    if (!is_parted || !m_titles.contains(loose_key(title))) {
      continue;
    }
    const Unit before{.text = std::string(number), .place = unit.place};
    TextOrigin::Part first{.text = before.text};
    if (has_words(number, UnitRole::label)) {
      const auto repeated = find_repeated(before, entry.file);
      first.unit = repeated ? *repeated : add_label(before);
    }
    m_book.repeats.push_back(unit);
    const size_t end = range_of(number, text).end;
    return {first, {.text = text.substr(end, space + 1 - end)}, {find_repeated(title, entry.file)}};
  }
  return {{add_label(unit)}};
}

}  // namespace tomeglot
