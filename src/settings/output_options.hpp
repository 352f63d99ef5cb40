#pragma once

#include <map>
#include <set>

#include "settings/setting_reader.hpp"
#include "text/bilingual_layout.hpp"
#include "text/typography.hpp"

namespace tomeglot {

/// How a book is written. None of it changes what is stored, so other options cost no request.
struct OutputOptions {
  bool bilingual = false;
  BilingualLayout layout = BilingualLayout::source_first;
  bool pseudo = false;
  std::string extension;                          ///< of a book whose file is not named; empty for that of its source
  std::string translator;                         ///< as an FB2 names them
  std::string author;                             ///< the same, in the place of what the model makes of the name
  std::optional<std::set<int>> chapters;          ///< if only these are written
  std::map<std::string, std::string> typography;  ///< those settings of that section that the user gave, by key

  /// Nothing if it is switched off.
  std::optional<Typography> typography_for(const Language& language) const;

  /// Those settings as they are stored.
  std::string typography_lines() const;
  static OutputOptions from_typography_lines(std::string_view lines);
};

OutputOptions read_output_options(SettingReader& reader);

}  // namespace tomeglot
