#include "glossary/legibility.hpp"

#include <algorithm>

#include "text/alphabet.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_save_as_utf8 = "Save it as UTF-8 (in Excel, as 'CSV UTF-8')";

/// The sources or the targets, with their language if it is known.
struct GlossarySide {
  std::string GlossaryEntry::* own;
  std::string GlossaryEntry::* other;
  std::optional<Language> language;
};

/// Counts the rows for and against a file.
struct Votes {
  size_t sound = 0;
  size_t garbled = 0;
  const GlossaryEntry* example = nullptr;

  void add(const GlossaryEntry& entry, bool is_garbled) {
    ++(is_garbled ? garbled : sound);
    example = example == nullptr && is_garbled ? &entry : example;
  }
};

[[noreturn]] void refuse_garbled(std::string_view file, const GlossaryEntry& entry, std::string_view cause) {
  throw InputError("{}: '{} = {}' {}. {}", file, keep_start(entry.source, 60), keep_start(entry.target, 60), cause,
                   k_save_as_utf8);
}

/// A character may be called "???", but is then so on both sides.
void require_letters(const std::vector<GlossaryEntry>& entries, const GlossarySide& side, std::string_view file) {
  Votes votes;
  for (const GlossaryEntry& entry : entries) {
    const std::string& text = entry.*side.own;
    const bool is_lost = contains_any(text, {"??", "\uFFFD"}) && has_letters(entry.*side.other);
    if (is_lost || count_characters(text) < text.size() ||
        (!text.empty() && side.language && side.language->writes_latin())) {
      votes.add(entry, is_lost && !contains(entry.*side.other, "?"));
    }
  }
  if (votes.garbled > votes.sound) {
    refuse_garbled(file, *votes.example, "has lost its letters, as the file was saved in an encoding that lacks them");
  }
}

/// Plain Latin letters are at home in any language, and so is what the other side has too.
void require_script(const std::vector<GlossaryEntry>& entries, const GlossarySide& side, Decoding decoding,
                    std::string_view file) {
  constexpr ptrdiff_t k_most_accents = 2;  // of a loan, such as Café Noël
  Votes votes;
  for (const GlossaryEntry& entry : entries) {
    const std::u32string other = to_utf32(entry.*side.other);
    std::u32string letters = to_utf32(entry.*side.own);
    std::erase_if(letters, [&](char32_t each) { return !is_letter(each) || is_any_of(each, other); });
    const auto alien =
        std::ranges::count_if(letters, [&](char32_t each) { return each > U'z' && !side.language->writes(each); });
    if (!letters.empty()) {
      votes.add(entry, alien > (decoding == Decoding::certain ? k_most_accents : 0));
    }
  }
  if (votes.garbled > (decoding == Decoding::certain ? votes.sound : 0)) {
    refuse_garbled(file, *votes.example,
                   fmt::format("is not in the script of {}, so the file is for another language, or its encoding was "
                               "misread",
                               side.language->name));
  }
}

/// Code pages of one script differ most in their capitals: Холмс in windows-1251 is ’олмс on a Mac.
void require_capitals(const std::vector<GlossaryEntry>& entries, const GlossarySide& side, std::string_view file) {
  const std::u32string alphabet = side.language ? alphabet_of(*side.language) : U"";
  if (side.language && std::ranges::all_of(alphabet, [](char32_t each) { return to_upper(each) == each; })) {
    return;
  }
  const auto is_capital = [&](char32_t each) {
    return to_lower(each) != each && (each <= U'Z' || alphabet.empty() || is_any_of(to_lower(each), alphabet));
  };
  Votes votes;
  for (const GlossaryEntry& entry : entries) {
    const std::string& text = entry.*side.own;
    if (starts_with_capital(entry.*side.other) && !text.empty()) {
      votes.add(entry, count_characters(text) < text.size() && std::ranges::none_of(to_utf32(text), is_capital));
    }
  }
  if (votes.garbled >= std::max<size_t>(votes.sound, 1)) {
    refuse_garbled(file, *votes.example, "does not read like a name, so the file's encoding was probably misread");
  }
}

}  // namespace

void require_legible(const std::vector<GlossaryEntry>& entries, const GlossaryLanguages& languages, Decoding decoding,
                     std::string_view file) {
  const auto language_of = [](const std::string& tag) { return tag.empty() ? std::nullopt : Language::parse(tag); };
  for (const GlossarySide& side :
       {GlossarySide{&GlossaryEntry::target, &GlossaryEntry::source, language_of(languages.target)},
        GlossarySide{&GlossaryEntry::source, &GlossaryEntry::target, language_of(languages.source)}}) {
    require_letters(entries, side, file);
    if (side.language) {
      require_script(entries, side, decoding, file);
    }
    if (decoding == Decoding::guessed_single_bytes) {
      require_capitals(entries, side, file);
    }
  }
}

}  // namespace tomeglot
