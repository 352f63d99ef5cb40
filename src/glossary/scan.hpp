#pragma once

#include <set>

#include "book/book.hpp"
#include "glossary/entry.hpp"
#include "text/language.hpp"

namespace tomeglot {

/// A name or a coined term that the statistics have found.
struct Candidate {
  GlossaryEntry entry;                 ///< with no target
  int chapter = 0;                     ///< of its first mention
  std::vector<std::string> contexts;   ///< up to three short passages, from all over the book
  std::set<int> chapters;              ///< all that mention it
  bool is_gender_sure = false;         ///< by a title, or by far more of the book than a model is shown
  bool may_be_oblique = false;         ///< it is never seen as a subject
  bool is_nameless = false;            ///< "black cat"
  std::set<std::string> other_people;  ///< the candidates who cannot be the same person
};

/// Who seems to say "I" in a chapter. The name and the gender may each be unknown.
struct NarratorHint {
  int chapter = 0;
  std::string name;  ///< the source of a candidate
  Gender gender = Gender::unknown;
};

struct NameScan {
  std::vector<Candidate> candidates;    ///< the most mentioned first
  std::vector<NarratorHint> narrators;  ///< of the chapters that are told in the first person
};

/// Whether the language has capitals, or lists that make up for them.
bool can_scan(const Language& language);

/// The few words around a place, for a model to judge a name by.
std::string context_at(std::string_view text, size_t at, const Language& language);

/// Finds the people, places and coined terms of a book with no model. The same book always gives the same result.
NameScan scan_names(const Book& book, const Language& language);

}  // namespace tomeglot
