#include <algorithm>
#include <iostream>

#include "cli/commands.hpp"
#include "editing/inspection.hpp"
#include "project/project_glossary.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_cards_help =
    R"(Each fact holds from its chapter on. To overrule one, write cards.csv beside glossary.csv:

  character,trait,value,whom,volume,chapter
  Holmes,address,informal,Watson,2,5
  Holmes,speech,dry and exact,,,
  Watson,narrator,,,,)";

/// With the names in the person's other entries.
std::vector<Alias> other_names(const Character& card, const Glossary& glossary) {
  std::vector<Alias> names = card.entry != nullptr ? card.entry->aliases : std::vector<Alias>{};
  for (const GlossaryEntry& entry : glossary.entries()) {
    if (&entry != card.entry && &glossary.main_entry(entry) == card.entry) {
      names.push_back({entry.source, entry.target});
      names.insert(names.end(), entry.aliases.begin(), entry.aliases.end());
    }
  }
  return names;
}

Json card_json(const Character& card, const Glossary& glossary) {
  const GlossaryEntry entry = card.entry != nullptr ? *card.entry : GlossaryEntry{};
  Json facts = Json::array();
  for (const StoryFact& fact : card.facts) {
    facts.push_back({{"trait", k_traits[fact.trait]},
                     {"value", fact.value},
                     {"whom", fact.whom},
                     {"volume", fact.since.volume},
                     {"chapter", fact.since.chapter},
                     {"origin", fact.authority == Authority::person ? "person" : "model"}});
  }
  return {{"character", card.name},
          {"target", entry.target},
          {"gender", k_genders[card.gender]},
          {"aliases", transformed(other_names(card, glossary), &Alias::source)},
          {"facts", facts}};
}

std::string card_text(const Character& card, const Glossary& glossary, const Language& target, bool in_series) {
  std::string text = card.name.empty() ? "The narrator" : card.name;
  text += card.entry != nullptr && !card.entry->target.empty() ? " = " + card.entry->target : "";
  text += card.gender == Gender::unknown ? "\n" : fmt::format(" ({})\n", k_genders[card.gender]);
  if (const std::vector<Alias> names = other_names(card, glossary); !names.empty()) {
    text += fmt::format("  Also called {}\n", join(spell_aliases({.aliases = names}), ", "));
  }
  for (const StoryFact& fact : card.facts) {
    text += fmt::format("  From {}chapter {}: {}{}\n", in_series ? fmt::format("volume {}, ", fact.since.volume) : "",
                        std::max(fact.since.chapter, 1), describe_fact(fact, target),
                        fact.authority == Authority::person ? ", by cards.csv" : "");
  }
  return text;
}

ExitCode run_cards(const ProjectArguments& arguments) {
  Project project(to_path(arguments.project), Project::Access::look);
  const Glossary glossary = ProjectGlossary(project).load();
  const Inspection inspection(project, glossary);
  const std::vector<Character> cards = inspection.cast().history();
  if (arguments.json) {
    std::cout << to_text({{"cards", array_of(cards, [&](const Character& card) { return card_json(card, glossary); })}})
              << '\n';
    return ExitCode::done;
  }
  std::cout << (cards.empty() ? "No character is known yet.\n" : "");
  const Language target = project.require_languages().target;
  for (const Character& card : cards) {
    std::cout << card_text(card, glossary, target, project.series() != nullptr);
  }
  return ExitCode::done;
}

}  // namespace

void add_cards(CliCommand& program) {
  CliCommand command = program.add_command("cards", "Show what is known of each character, and since when");
  ProjectArguments& arguments = command.runs(run_cards);
  command.footer(k_cards_help);
  command.argument("PROJECT", arguments.project, "The folder that 'translate' made");
  command.flag("--json", arguments.json, "Print them as JSON");
}

}  // namespace tomeglot
