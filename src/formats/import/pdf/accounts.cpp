#include "formats/import/pdf/accounts.hpp"

#include <fmt/core.h>

#include "formats/import/lost_words.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot::pdf {
namespace {

/// Text on a slant is not read, as its letters would fall into the lines that it crosses. It is a watermark if several
/// pages have it. Any other stays unaccounted for, and is reported as lost.
void note_watermarks(std::string_view plain, std::string_view without_slanted, std::vector<Dropped>& dropped) {
  const std::vector<std::string_view> pages = split(plain, '\f');
  const std::vector<std::string_view> level = split(without_slanted, '\f');
  std::map<std::u32string, std::vector<Dropped>> by_letters;
  for (size_t index = 0; index < std::min(pages.size(), level.size()); ++index) {
    if (pages[index] != level[index]) {
      const std::string slanted = join(lost_words(pages[index], level[index], true), "");
      std::u32string letters = to_utf32(slanted);
      std::ranges::sort(letters);
      by_letters[letters].push_back({Dropped::Reason::watermark, index + 1, slanted});
    }
  }
  for (const auto& [letters, alike] : by_letters) {
    if (!letters.empty() && alike.size() > 1) {
      dropped.insert(dropped.end(), alike.begin(), alike.end());
    }
  }
}

/// "page 3", "pages 3, 4 and 9 more".
std::string list_pages(std::span<const size_t> pages) {
  constexpr size_t k_most_listed = 10;
  const auto listed = pages.first(std::min(pages.size(), k_most_listed));
  return fmt::format("page{} {}{}", pages.size() == 1 ? "" : "s",
                     join(listed, ", ", [](size_t page) { return std::to_string(page); }),
                     listed.size() < pages.size() ? fmt::format(" and {} more", pages.size() - listed.size()) : "");
}

void tell_of_dropped(const std::vector<Dropped>& dropped, const Figures& figures, std::vector<SourceRemark>& remarks) {
  constexpr size_t k_longest_example = 60;
  std::vector<std::string> parts;
  const auto add = [&](size_t count, std::string_view noun, const std::string& more) {
    parts.insert(parts.end(), count > 0 ? 1 : 0, count_of(count, noun) + more);
  };
  const auto head = std::ranges::find(dropped, Dropped::Reason::running_head, &Dropped::reason);
  add(std::ranges::count(dropped, Dropped::Reason::running_head, &Dropped::reason), "running head",
      head == dropped.end() ? "" : fmt::format(" (such as \"{}\")", keep_start(head->text, k_longest_example)));
  add(std::ranges::count(dropped, Dropped::Reason::page_number, &Dropped::reason), "page number", "");
  add(std::ranges::count(dropped, Dropped::Reason::watermark, &Dropped::reason), "watermark", "");
  add(figures.backgrounds, "background picture", "");
  if (!parts.empty()) {
    remarks.push_back({"dropped " + join(parts, ", ")});
  }
  if (figures.left_out > 0) {
    remarks.push_back({fmt::format("left out {}, damaged or too large", count_of(figures.left_out, "picture"))});
  }
}

void tell_of_lost(std::string_view plain, const Manuscript& book, const std::vector<Dropped>& dropped,
                  std::vector<SourceRemark>& remarks) {
  constexpr size_t k_most_quoted = 10;
  const std::vector<std::string_view> pages = split(plain, '\f');
  std::map<size_t, std::string> kept;
  for_each_block(book, [&](const Block& block) {
    for (const Inline& run : block.inlines) {
      kept[run.index] += run.kind == Inline::Kind::text ? run.text + " " : "";
    }
  });
  for (const Dropped& each : dropped) {
    kept[each.page] += each.text + " ";
  }
  std::vector<size_t> damaged;
  for (size_t page = 1; page <= pages.size(); ++page) {
    if (const auto words = lost_words(pages[page - 1], kept[page], true); !words.empty()) {
      damaged.push_back(page);
      if (damaged.size() <= k_most_quoted) {
        remarks.push_back({fmt::format("page {}: {}", page, describe_loss(words)), true});
      }
    }
  }
  if (damaged.size() > k_most_quoted) {
    remarks.push_back({list_pages(std::span(damaged).subspan(k_most_quoted)) + ": words are missing too", true});
  }
}

}  // namespace

std::vector<SourceRemark> account_for(const PlainText& plain, const Manuscript& book, std::vector<Dropped> dropped,
                                      const Figures& figures) {
  std::vector<SourceRemark> remarks;
  note_watermarks(plain.all, plain.without_slanted, dropped);
  tell_of_dropped(dropped, figures, remarks);
  tell_of_lost(plain.all, book, dropped, remarks);
  return remarks;
}

void tell_of_unreadable(const std::vector<Page>& pages, const std::vector<bool>& has_text,
                        std::vector<SourceRemark>& remarks) {
  std::vector<size_t> garbled;
  std::vector<size_t> pictured;
  for (size_t index = 0; index < pages.size(); ++index) {
    const Page& page = pages[index];
    const bool is_picture = std::ranges::any_of(page.figures, [&](const Figure& figure) {
      return figure.box.width() * figure.box.height() > page.box.width() * page.box.height() / 2;
    });
    garbled.insert(garbled.end(), page.unreadable > 0 ? 1 : 0, index + 1);
    pictured.insert(pictured.end(), is_picture && !has_text[index] ? 1 : 0, index + 1);
  }
  if (!garbled.empty()) {
    remarks.push_back({fmt::format("{}: the PDF does not say which letters {} stand for. OCR may read them, as with "
                                   "ocrmypdf --force-ocr",
                                   list_pages(garbled), count_of(sum_of(pages, &Page::unreadable), "sign")),
                       true});
  }
  if (!pictured.empty()) {
    remarks.push_back({list_pages(pictured) + ": only a picture. Any words in it are not translated"});
  }
}

}  // namespace tomeglot::pdf
