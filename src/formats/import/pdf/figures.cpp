#include "formats/import/pdf/figures.hpp"

#include <cmath>
#include <set>

#include "container/codecs.hpp"
#include "container/limits.hpp"

namespace tomeglot::pdf {
namespace {

/// Text is printed over it, or it is as thin as a rule.
bool is_background(const Box& box, const Page& page) {
  constexpr double k_thinnest = 3;
  constexpr long k_words_of_a_label = 20;
  const auto covered = std::ranges::count_if(page.words, [&](const Word& word) {
    return word.box.left >= box.left && word.box.right <= box.right && word.box.middle() > box.top &&
           word.box.middle() < box.bottom;
  });
  return std::min(box.width(), box.height()) < k_thinnest ||
         (covered > k_words_of_a_label && covered * 2 > std::ssize(page.words));
}

/// Such as a logo.
void drop_repeated(std::vector<Page>& pages, Figures& figures) {
  constexpr size_t k_fewest_repeats = 3;
  std::map<std::pair<std::string, long>, std::set<const Page*>> places;
  const auto place_of = [](const Figure& figure) { return std::pair(figure.file, std::lround(figure.box.top)); };
  for (const Page& page : pages) {
    std::ranges::for_each(page.figures, [&](const Figure& figure) { places[place_of(figure)].insert(&page); });
  }
  for (Page& page : pages) {
    figures.backgrounds += std::erase_if(page.figures, [&](const Figure& figure) {
      const size_t repeats = places[place_of(figure)].size();
      return repeats >= k_fewest_repeats && repeats * 2 > pages.size();
    });
  }
}

}  // namespace

Figures choose_figures(std::vector<Page>& pages, const ScratchFolder& folder) {
  Figures figures;
  size_t room = k_largest_book / 2;
  std::map<std::string, std::string> by_digest;
  const auto load = [&](Figure& figure) {
    std::error_code error;
    if (fs::file_size(folder.file(figure.file), error) > std::min(room, k_largest_text) || error ||
        figures.files.size() >= k_most_entries / 2) {
      return false;
    }
    auto picture = recognise_picture(read_file(folder.file(figure.file), k_largest_text));
    if (!picture) {
      return false;
    }
    const auto [known, is_new] = by_digest.try_emplace(sha1(picture->bytes), figure.file);
    figure.file = known->second;
    if (is_new) {
      room -= picture->bytes.size();
      figures.files[figure.file] = std::move(picture->bytes);
    }
    return true;
  };
  for (Page& page : pages) {
    for (Figure& figure : std::exchange(page.figures, {})) {
      if (is_background(figure.box, page)) {
        ++figures.backgrounds;
      } else if (load(figure)) {
        page.figures.push_back(std::move(figure));
      } else {
        ++figures.left_out;
      }
    }
  }
  drop_repeated(pages, figures);
  return figures;
}

}  // namespace tomeglot::pdf
