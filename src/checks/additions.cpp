#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "checks/finding_kinds.hpp"
#include "text/alphabet.hpp"
#include "text/stray_characters.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_longest_quotation = 60;

/// The words with which a model opens a remark of its own.
bool has_note_label(std::string_view text) {
  constexpr std::string_view k_words =
      "note notes translator translation tn tl примечание примечания прим перевод переводчика примітка переклад "
      "anmerkung anm hinweis übersetzung nota traducción traduction ndt traduzione tradução przyp tłumaczenie";
  const std::string folded = fold_case(text);
  return contains_any(folded, {"译注", "译者", "注:", "翻译", "译文", "訳注", "訳者", "翻訳", "역주", "t/n"}) ||
         std::ranges::any_of(split_words(folded), [&](std::string_view word) { return is_one_of(word, k_words); });
}

size_t count_any_of(std::string_view text, std::u32string_view marks) {
  return std::ranges::count_if(to_utf32(text), [&](char32_t each) { return is_any_of(each, marks); });
}

void find_stray_characters(const Sample& sample, std::vector<std::string>& found) {
  const std::string& text = sample.translation;
  for (size_t at = 0, next = 0; at < text.size(); at = next) {
    const char32_t character = next_character(text, next);
    const Stray kind = stray_kind_of(character);
    const std::string_view spelled = std::string_view(text).substr(at, next - at);
    if ((kind == Stray::picture || kind == Stray::damaged) && !contains(sample.source, spelled)) {
      found.push_back(kind == Stray::picture
                          ? fmt::format("the source does not have the emoji {}", spelled)
                          : fmt::format("a character is damaged (U+{:04X})", static_cast<uint32_t>(character)));
      return;
    }
  }
}

/// A censored word may gain an asterisk, but not a pair of them.
void find_markup(const Sample& sample, std::vector<std::string>& found) {
  struct Sign {
    std::string_view marks;
    std::u32string_view allowed_by;
  };
  constexpr std::array k_signs{Sign{"*", U"*＊※"},    Sign{"_", U"_＿"}, Sign{"`", U"`"},      Sign{"#", U"#＃№"},
                               Sign{"\\", U"\\"},     Sign{"|", U"|｜"}, Sign{"~~", U"~～〜"}, Sign{"{", U"{｛"},
                               Sign{"<", U"<＜〈《"}, Sign{"://", U"/"}};
  for (const auto& [marks, allowed_by] : k_signs) {
    const auto count = [&, own = allowed_by](std::string_view text) { return count_any_of(text, own); };
    if (contains(sample.translation, marks) &&
        (count(sample.source) == 0 || (marks == "*" && count(sample.translation) > count(sample.source) + 1))) {
      found.push_back(fmt::format("the source does not have the markup {}", marks));
    }
  }
}

/// Translators put a word of explanation in round brackets too, or what the source has between dashes.
bool is_remark(std::u32string_view before, char32_t bracket, std::string_view inside, std::string_view source) {
  constexpr size_t k_words_in_a_remark = 4;
  const size_t last = before.find_last_not_of(U" \"»”“」");
  const bool follows_sentence = last != std::u32string_view::npos && is_any_of(before[last], U".!?…。！？");
  return !is_any_of(bracket, U"(（") || has_note_label(inside) || follows_sentence ||
         (split_words(inside).size() >= k_words_in_a_remark && !contains_any(source, {"—", "–", "--", " - "}));
}

void find_bracketed_remarks(const Sample& sample, std::vector<std::string>& found) {
  constexpr std::u32string_view k_opening = U"([（［【〔";
  const size_t in_source = count_any_of(sample.source, U"([（［【〔《〈<{");
  if (count_any_of(sample.translation, k_opening) <= in_source) {
    return;
  }
  const std::u32string text = to_utf32(sample.translation);
  for (size_t at = text.find_first_of(k_opening); at < text.size();) {
    const size_t end = std::min(text.find_first_of(U")]）］】〕", at), text.size() - 1);
    std::string passage;
    std::ranges::for_each(text.substr(at, end + 1 - at), [&](char32_t each) { append_character(passage, each); });
    if (in_source == 0 ? is_remark(std::u32string_view(text).substr(0, at), text[at], passage, sample.source)
                       : has_note_label(passage)) {
      found.push_back(fmt::format("the source does not have the remark {}", keep_start(passage, k_longest_quotation)));
      return;
    }
    at = text.find_first_of(k_opening, end + 1);
  }
}

/// "Note: …", "Here is the translation: …"
void find_labelled_remarks(const Sample& sample, std::vector<std::string>& found) {
  constexpr size_t k_longest_label = 30;
  if (count_any_of(sample.translation, U":：") <= count_any_of(sample.source, U":：")) {
    return;
  }
  std::string text = replace_all(sample.translation, "：", ":");
  for (const std::string_view stop : {"!", "?", "…", "。", "！", "？"}) {
    text = replace_all(text, stop, ".");
  }
  for (const std::string_view sentence : split(text, '.')) {
    const std::string_view label = sentence.substr(0, sentence.find(':') + 1);
    if (count_characters(label) <= k_longest_label && count_any_of(label, U"([（【") == 0 && has_note_label(label) &&
        !has_note_label(sample.source)) {
      found.push_back(
          fmt::format("the source does not have the remark \"{}\"", keep_start(trim(sentence), k_longest_quotation)));
      return;
    }
  }
}

}  // namespace

/// What is sure to be the model's own has been taken out of its reply by now. This finds the rest.
std::vector<std::string> check_additions(const Sample& sample) {
  std::vector<std::string> found;
  find_stray_characters(sample, found);
  find_markup(sample, found);
  find_bracketed_remarks(sample, found);
  find_labelled_remarks(sample, found);
  return found;
}

}  // namespace tomeglot
