#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// What a person sees in a book's files. Where paragraphs end is only a guess, which helps to place a loss.
namespace tomeglot::ledger {

struct Paragraph {
  std::string text;  ///< each line end in it moves the place on by one
  size_t line = 0;
};

struct VisibleText {
  std::vector<Paragraph> paragraphs;

  /// What needs no translation, such as code or a page number. It may be in a unit all the same, and must not then
  /// make up for text that is missing.
  std::vector<std::string> exempt;
};

enum class Markup { page, package, ncx, fb2, word, word_properties };

/// Each takes UTF-8, however damaged its markup is.
VisibleText text_of_markup(std::string_view text, Markup markup);
VisibleText text_of_markdown(std::string_view text);
VisibleText text_of_lines(std::string_view text);

struct VisibleFile {
  std::string path;  ///< empty if it is the whole book
  VisibleText text;
  bool is_in_order = true;  ///< it is read after the files before it, as a chapter is and a page header is not
};

/// One file at a time, to spare memory.
void for_each_visible_file(std::string_view bytes, std::string_view extension, std::string_view encoding,
                           const std::function<void(const VisibleFile&)>& visit);

}  // namespace tomeglot::ledger
