#include "translate/author_names.hpp"

#include "project/credits.hpp"

namespace tomeglot {

void spell_authors(Project& project, const Source& source, const OutputOptions& options, const Pipeline& pipeline) {
  const std::vector<Candidate> authors =
      transformed(authors_to_spell(project, source, options), [](const std::string& name) {
        return Candidate{.entry = {.source = name, .category = std::string(k_character), .origin = Origin::person},
                         .contexts = {"The author of this book is " + name}};
      });
  const Glossary none({}, pipeline.languages.source);
  const auto verdicts = pipeline.options.runs(Stage::glossary) ? pipeline.judge_names(project.store(), authors, none)
                                                               : std::map<std::string, NameVerdict>();
  for (const Candidate& author : authors) {
    const std::string& name = author.entry.source;
    if (const std::string spelled = look_up(verdicts, name).value_or(NameVerdict{}).entry.target; !spelled.empty()) {
      remember_author(project, name, spelled);
    } else {
      pipeline.observer.notice(
          fmt::format("The author stays {}. Give the name in {} with --author", name, pipeline.languages.target.name));
    }
  }
}

}  // namespace tomeglot
