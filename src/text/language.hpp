#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tomeglot {

struct Language {
  std::string tag;   ///< BCP 47: "pt-BR"
  std::string code;  ///< "pt"
  std::string name;  ///< in English, for prompts: "Portuguese (Brazil)"
  bool right_to_left = false;
  bool spaces_between_sentences = true;
  std::vector<int> scripts;

  /// Takes a tag ("ru", "pt_BR") or an English name ("Russian").
  static std::optional<Language> parse(std::string_view text);

  bool writes(char32_t letter) const;
  bool has_full_stops() const { return code != "th" && code != "lo"; }
  bool writes_latin() const { return writes(U'a'); }

  /// A few hundred words in this language, to see what a tokenizer makes of it.
  std::string sample_words() const;
};

struct LanguagePair {
  Language source;
  Language target;

  /// Target characters for each source character in a faithful translation, for the pairs that we have figures for.
  std::optional<double> usual_length_ratio() const;
};

}  // namespace tomeglot
