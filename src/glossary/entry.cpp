#include "glossary/entry.hpp"

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {

Gender parse_gender(std::string_view text) {
  const std::string word = fold_case(trim(text, " \t."));
  if (is_one_of(word, "male m he man masculine он м муж мужской")) {
    return Gender::male;
  }
  if (is_one_of(word, "female f she woman feminine она ж жен женский")) {
    return Gender::female;
  }
  if (is_one_of(word, "neuter n it оно ср средний")) {
    return Gender::neuter;
  }
  return is_one_of(word, "plural pl they они") ? Gender::plural : Gender::unknown;
}

}  // namespace tomeglot
