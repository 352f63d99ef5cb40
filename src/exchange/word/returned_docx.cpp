#include <unordered_set>
#include <utility>

#include "exchange/word/comparison.hpp"
#include "exchange/word/labelled.hpp"
#include "formats/docx/parts.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

class ReturnedDocx : public ReturnedFile {
 public:
  explicit ReturnedDocx(const ZipArchive& archive) : m_text(read_word_text(archive)) {}

  std::vector<std::string> stamps() const override {
    std::vector<std::string> found;
    for (const std::string& name : m_text.bookmarks) {
      if (name.starts_with(k_stamp_bookmark)) {
        found.emplace_back(split(std::string_view(name).substr(k_stamp_bookmark.size()), '_')[0]);
      }
    }
    return found;
  }

  bool shows_own_marks() const override { return true; }

  Returns compare_with(const Handout& handout, std::optional<WordLayout> layout) const override {
    return compare_word_texts(handout, SentText(handout, layout ? *layout : guess_layout(handout)), m_text,
                              layout.has_value());
  }

 private:
  /// By where it shows the source of what is translated.
  WordLayout guess_layout(const Handout& handout) const {
    std::unordered_set<std::string> sources;
    for (size_t index = 0; index < handout.units().size(); ++index) {
      if (const Unit& unit = handout.units()[index]; handout.text_of(index) != unit.text) {
        sources.insert(tidy_line(plain_text(unit.text)));
      }
    }
    size_t in_cells = 0;
    size_t before_translations = 0;
    bool was_source = false;
    for (const WordParagraph& paragraph : m_text.paragraphs) {
      const bool is_source = sources.contains(paragraph.styled.words());
      in_cells += is_source && paragraph.flow == WordParagraph::Flow::first_column ? 1 : 0;
      before_translations += std::exchange(was_source, is_source) && !is_source ? 1 : 0;
    }
    const size_t few = m_text.paragraphs.size() / 8;
    return in_cells > few ? WordLayout::table : (before_translations > few ? WordLayout::bilingual : WordLayout::book);
  }

  WordText m_text;
};

}  // namespace

std::unique_ptr<ReturnedFile> read_returned_docx(std::string_view bytes, const std::string& name) {
  const ZipArchive archive(bytes, name);
  if (!archive.contains(main_part_of(archive))) {
    throw InputError("{}: this is neither DOCX nor XLIFF, which are the formats that can be imported", name);
  }
  return std::make_unique<ReturnedDocx>(archive);
}

}  // namespace tomeglot
