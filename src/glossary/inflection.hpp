#pragma once

#include <optional>
#include <span>

#include "glossary/word_lists.hpp"

namespace tomeglot {

/// The forms of names, from a language's table of endings. A stemmer was rejected for this: it cuts Уильям shorter than
/// Уильяма, takes Морринн for Моррин, and cannot say which form was meant.
class Inflector {
 public:
  explicit Inflector(const Language& language);

  /// Case-folded, the headword itself first. It errs on the side of too many.
  std::vector<std::string> forms_of(std::string_view headword) const;

  /// The words that the table could have made a case-folded word of, itself first. Most of them do not exist.
  std::vector<std::string> headwords_of(std::string_view word) const;

  /// In a language that has no table, any short ending passes.
  bool is_form_of(std::string_view word, std::string_view headword) const;

  /// Whether names take endings that a dictionary form lacks, as in Russian.
  bool has_cases() const { return m_lists->has_trait("declines") && !m_lists->has_trait("capital_nouns"); }

  /// Of whole names: "Анне Карениной" is of "Анна Каренина", and not the other way round.
  bool is_other_case_of(std::string_view name, std::string_view dictionary_form) const;

  /// For an index: a form of a headword has one of that headword's keys. Both are case-folded.
  std::vector<std::string> keys_of_headword(std::string_view headword) const;
  std::vector<std::string_view> keys_of_word(std::string_view word) const;

  /// Whether it is a word such as "лондонский", made from the headword.
  bool is_derived_from(std::string_view word, std::string_view headword) const;

  /// Puts `other` in the form that `word` is of `headword`: Моррином, Моррин and Морган give Морганом. Nothing if the
  /// two take different endings.
  std::optional<std::string> inflect_like(std::string_view word, std::string_view headword,
                                          std::string_view other) const;

 private:
  /// One line of the table, as it applies to a word.
  struct Paradigm {
    const WordLists::Row* row;
    size_t dropped;  ///< bytes, from the end of the headword
    std::span<const std::string> endings;
  };

  std::vector<Paradigm> paradigms_of(std::string_view folded) const;

  const WordLists* m_lists;
};

/// A case-folded form of `headword`, with the capitals of the headword put back.
std::string spelled_like(std::string_view form, std::string_view headword);

}  // namespace tomeglot
