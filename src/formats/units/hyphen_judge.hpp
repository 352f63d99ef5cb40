#pragma once

#include <unordered_map>

#include "container/xml.hpp"

namespace tomeglot {

/// Learns from the rest of a page whether "well-" and "known" on two lines are "well-known" or "wellknown".
class HyphenJudge {
 public:
  explicit HyphenJudge(const XmlNode& root) { count_words(root); }

  /// Makes `line` fit to be followed by `next` at once: it loses its hyphen, or keeps it, or gets a space.
  void end_line(std::string& line, std::string_view next) const;

 private:
  void count_words(const XmlNode& node);
  bool is_compound(const std::string& first, const std::string& second) const;

  std::unordered_map<std::string, size_t> m_counts;
  size_t m_words = 0;
  size_t m_breaks = 0;
};

}  // namespace tomeglot
