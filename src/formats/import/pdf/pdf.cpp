#include <algorithm>

#include "formats/format.hpp"
#include "formats/import/converter.hpp"
#include "formats/import/importers.hpp"
#include "formats/import/lost_words.hpp"
#include "formats/import/pdf/accounts.hpp"
#include "formats/import/pdf/paragraphs.hpp"
#include "manuscript/manuscript_builder.hpp"
#include "platform/system.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot::pdf {
namespace {

void refuse_cut_off(std::string_view bytes, const fs::path& name) {
  constexpr size_t k_longest_trailer = 4096;
  const std::string_view content = trim(bytes, {"\0 \r\n", 4});
  if (!contains(content.substr(content.size() - std::min(content.size(), k_longest_trailer)), "%%EOF")) {
    throw InputError("{}: the file ends too soon. Was its download cut off?", path_text(name));
  }
}

/// A scan may still have a typed title page, or a library's stamp on each page, which is a running head.
void refuse_scan(size_t with_text, size_t pages, const fs::path& name) {
  constexpr size_t k_pages_to_one_with_text = 5;
  if (with_text == 0 || with_text * k_pages_to_one_with_text < pages) {
    throw InputError(
        "{}: only {} of its {} hold text, so this PDF is a scan. Run it through OCR first, as with ocrmypdf",
        path_text(name), with_text, count_of(pages, "page"));
  }
}

/// For each page.
std::vector<bool> holds_text(const PrintedText& text, size_t pages) {
  std::vector<bool> holds(pages);
  for (const Line& line : text.lines) {
    holds[line.page - 1] = holds[line.page - 1] || has_letters(line.text);
  }
  return holds;
}

/// Joins the runs that only a change of page has parted.
void forget_pages(Block& block) {
  for (Inline& run : std::exchange(block.inlines, {})) {
    if (run.kind != Inline::Kind::text) {
      block.inlines.push_back(std::move(run));
    } else if (!run.text.empty()) {
      append_run(block.inlines, run.text, run.look, 0);
    }
  }
}

LoadedBook import_book(std::string_view bytes, const fs::path& name) {
  refuse_cut_off(bytes, name);
  const Conversion poppler(
      bytes, name, "book.pdf",
      fmt::format("It comes with Poppler: {}",
                  runs_on_windows() ? "winget install oschwartz10612.Poppler" : "sudo apt install poppler-utils"));
  std::vector<Page> pages = read_words(poppler.run("pdftotext", {"-tsv", "-nodiag", "-enc", "UTF-8"}, "words.tsv"));
  // Before the pictures are taken out, which is slow in a scan.
  refuse_scan(std::ranges::count_if(pages, [](const Page& page) { return !page.words.empty(); }), pages.size(), name);
  // Like pdftotext, it is to read the hidden text of OCR, and a PDF that asks viewers not to copy from it.
  read_looks(
      poppler.run("pdftohtml", {"-xml", "-q", "-zoom", "3", "-fontfullname", "-hidden", "-nodrm", "-enc", "UTF-8"},
                  "looks.xml"),
      pages);
  turn_vertical_pages(pages);
  PrintedText text = read_lines(pages);
  drop_running_heads(text);
  const std::vector<bool> has_text = holds_text(text, pages.size());
  refuse_scan(std::ranges::count(has_text, true), pages.size(), name);

  const Figures figures = choose_figures(pages, poppler.folder());
  ManuscriptBuilder builder;
  builder.add(blocks_of(text, pages));
  Manuscript book = builder.finish(path_text(without_extension(name).filename()), undetermined_languages(),
                                   BilingualLayout::source_first,
                                   [&](const std::string& file) { return look_up(figures.files, file); });

  const PlainText plain{poppler.run("pdftotext", {"-layout", "-enc", "UTF-8"}, "plain.txt"),
                        poppler.run("pdftotext", {"-layout", "-nodiag", "-enc", "UTF-8"}, "level.txt")};
  std::vector<SourceRemark> remarks = account_for(plain, book, std::move(text.dropped), figures);
  tell_of_unreadable(pages, has_text, remarks);
  for (SourceRemark& remark : remarks) {
    remark.message = fmt::format("{}: {}", path_text(name), remark.message);
  }
  for_each_block(book, forget_pages);
  return {manuscript_as_epub(book), std::move(remarks)};
}

}  // namespace
}  // namespace tomeglot::pdf

namespace tomeglot {

LoadedBook import_pdf(std::string_view bytes, const fs::path& name) {
  return pdf::import_book(bytes, name);
}

}  // namespace tomeglot
