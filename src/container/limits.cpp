#include "container/limits.hpp"

#include <algorithm>

#include "util/error.hpp"

namespace tomeglot {

void TextAllowance::spend_on_markup(std::string_view bytes) {
  spend_on_size(bytes);
  m_tags += std::ranges::count(bytes, '<');
  if (m_tags > k_most_tags) {
    throw InputError("{}: it has more tags than the limit of {}", m_book, k_most_tags);
  }
}

void TextAllowance::spend_on_lines(std::string_view bytes) {
  spend_on_size(bytes);
  m_lines += std::max(std::ranges::count(bytes, '\n'), std::ranges::count(bytes, '\r'));
  if (m_lines > k_most_lines) {
    throw InputError("{}: it has more lines than the limit of {}", m_book, k_most_lines);
  }
}

void TextAllowance::spend_on_size(std::string_view bytes) {
  m_bytes += bytes.size();
  if (m_bytes > k_largest_text) {
    throw InputError("{}: its text is larger than the limit of {} MiB", m_book, k_largest_text / k_mebibyte);
  }
}

}  // namespace tomeglot
