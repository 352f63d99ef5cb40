#include "formats/import/pdf/pages.hpp"

#include <cmath>
#include <map>

#include "container/tag_soup.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot::pdf {
namespace {

double length_in(std::string_view text) {
  constexpr double k_largest = 1e6;
  const double value = parse_number<double>(text).value_or(0);
  return std::abs(value) < k_largest ? value : 0;
}

/// A mirrored picture has a side of negative length.
Box box_at(double left, double top, double width, double height) {
  return {std::min(left, left + width), std::max(left, left + width), std::min(top, top + height),
          std::max(top, top + height)};
}

/// Where a font does not name its letters, Poppler gives their codes: control characters, or "ïåðâûé" for Cyrillic.
size_t count_unreadable(std::string_view word) {
  constexpr size_t k_most_accents_in_a_row = 4;
  const std::u32string text = to_utf32(word);
  const bool is_all_accents = std::ranges::all_of(text, [](char32_t each) { return each >= U'À' && each <= U'ÿ'; });
  return is_all_accents && text.size() > k_most_accents_in_a_row
             ? text.size()
             : std::ranges::count_if(text, [](char32_t each) { return each < U' ' || each == U'\uFFFD'; });
}

std::string printed_part_of(std::string_view written) {
  std::string word = tidy_line(written);
  for (const std::string_view joiner : {"\u200B", "\u2060", "\uFEFF"}) {
    word = contains(word, joiner) ? replace_all(word, joiner, "") : std::move(word);
  }
  return word;
}

struct Font {
  double size = 0;
  Look look;
};

/// Poppler knows "Italic", "Oblique" and "Bold". These are the short forms of Adobe's fonts and of TeX's.
Look look_named_by(std::string_view font) {
  const std::string_view name = font.substr(font.find('+') + 1);
  const std::string_view style = name.substr(std::min(name.find_first_of("-,"), name.size()));
  const std::string_view tex = name.substr(0, name.find_first_of("0123456789"));
  return {.emphasis = contains(style, "It") || contains_any(name, {"Ital", "Slant", "Kursiv"}) ||
                      is_one_of(tex, "CMTI CMSL CMBXTI CMSSI SFTI SFSL SFBI SFSI"),
          .strong = is_one_of(tex, "CMBX CMBXTI SFBX SFBI")};
}

void add_letters(const XmlNode& node, Look look, std::vector<Letter>& letters) {
  look.emphasis |= node.name == "i";
  look.strong |= node.name == "b";
  for (const char32_t character : to_utf32(node.text)) {
    if (!is_space(character)) {
      letters.push_back({character, look});
    }
  }
  for (const XmlNode& child : node.children) {
    add_letters(child, look, letters);
  }
}

/// A font is described on the first page that uses it.
void read_page(const XmlNode& element, std::map<std::string, Font>& fonts, Page& page) {
  const double zoom = length_in(element.attribute("width")) / page.box.width();
  if (!std::isnormal(zoom)) {
    return;
  }
  for (const XmlNode& node : element.children) {
    const auto length = [&](std::string_view name) { return length_in(node.attribute(name)) / zoom; };
    const Box box = box_at(length("left"), length("top"), length("width"), length("height"));
    if (node.name == "fontspec") {
      fonts[std::string(node.attribute("id"))] = {length("size"), look_named_by(node.attribute("family"))};
    } else if (node.name == "image") {
      const std::string_view path = node.attribute("src");
      page.figures.push_back({box, std::string(path.substr(path.find_last_of("/\\") + 1))});
    } else if (node.name == "text") {
      const Font& font = fonts[std::string(node.attribute("font"))];
      page.spans.push_back({box, font.size});
      add_letters(node, font.look, page.spans.back().letters);
    }
  }
  std::ranges::stable_sort(page.spans, {}, [](const Span& span) { return span.box.middle(); });
}

/// Poppler makes a tall word of such a line, or else a word of each letter.
bool is_set_downwards(const Page& page) {
  return sum_of(page.words, [](const Word& word) {
           const auto length = static_cast<long>(count_characters(word.text));
           const bool is_downwards = length == 1 || word.box.height() > word.box.width();
           return is_set_solid(character_at(word.text, 0)) && is_downwards ? length : -length;
         }) > 0;
}

}  // namespace

void turn_vertical_pages(std::vector<Page>& pages) {
  for (Page& page : pages) {
    if (is_set_downwards(page)) {
      const auto turn = [&](Box& box) {
        box = {box.top, box.bottom, page.box.right - box.right, page.box.right - box.left};
      };
      std::ranges::for_each(page.words, turn, &Word::box);
      std::ranges::for_each(page.figures, turn, &Figure::box);
      page.spans.clear();
    }
  }
}

std::vector<Page> read_words(std::string_view table) {
  enum Column { level, left = 6, top, width, height, text = 11 };
  std::vector<Page> pages;
  for (const std::string_view row : split_lines(table)) {
    const std::vector<std::string_view> cells = split(row, '\t');
    if (cells.size() <= text) {
      continue;
    }
    const Box box =
        box_at(length_in(cells[left]), length_in(cells[top]), length_in(cells[width]), length_in(cells[height]));
    if (cells[level] == "1") {
      pages.push_back({box});
    } else if (cells[level] == "5" && !pages.empty()) {
      pages.back().unreadable += count_unreadable(cells[text]);
      if (std::string word = printed_part_of(cells[text]); !is_blank(word)) {
        pages.back().words.push_back({box, std::move(word)});
      }
    }
  }
  return pages;
}

void read_looks(std::string_view xml, std::vector<Page>& pages) {
  constexpr std::string_view k_page_tag = "<page ";
  std::map<std::string, Font> fonts;
  size_t start = xml.find(k_page_tag);
  for (auto page = pages.begin(); page != pages.end() && start < xml.size(); ++page) {
    // It is not always well-formed: <i> and <b> may cross.
    const size_t end = xml.find(k_page_tag, start + 1);
    read_page(parse_soup(xml.substr(start, end - start), "pdftohtml", Soup::xml).find("page"), fonts, *page);
    start = end;
  }
}

}  // namespace tomeglot::pdf
