#include "editing/card_editing.hpp"

#include <algorithm>

#include "project/cards_file.hpp"
#include "project/project_glossary.hpp"
#include "story/cast.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

KeyedRow row_of_card(const CardRow& fact, int volume) {
  return {.cells = {{"character", tidy_line(fact.character)},
                    {"trait", tidy_line(fact.trait)},
                    {"value", tidy_line(fact.value)},
                    {"whom", tidy_line(fact.whom)},
                    {"volume", std::to_string(volume)},
                    {"chapter", fact.chapter > 0 ? std::to_string(fact.chapter) : ""}}};
}

bool is_same_fact(const StoryFact& fact, const CardRow& given, const Cast& cast) {
  return cast.name_of(fact.who) == given.character && k_traits[fact.trait] == given.trait &&
         cast.name_of(fact.whom) == given.whom && fact.since.volume == given.volume &&
         fact.since.chapter == given.chapter;
}

}  // namespace

void change_cards(Project& project, const CardRow& removed, const std::optional<CardRow>& added) {
  const bool in_series = project.series() != nullptr;
  const Glossary glossary = ProjectGlossary(project).load();
  const Cast cast(glossary, {});
  update_cards(project, VersionCause::page, [&](KeyedRows& rows) {
    std::erase_if(rows, [&](const KeyedRow& row) { return is_same_fact(fact_in_card(row, in_series), removed, cast); });
    if (added) {
      rows.push_back(row_of_card(*added, project.volume()));
      fact_in_card(rows.back(), in_series);  // a row that the reader refuses would stop every run
    }
  });
}

}  // namespace tomeglot
