#include "translate/book_brief.hpp"

#include "book/tags.hpp"
#include "pipeline/stages/brief.hpp"
#include "project/brief_file.hpp"
#include "text/unicode.hpp"

namespace tomeglot {

std::string make_brief(Project& project, const Pipeline& pipeline) {
  constexpr size_t k_least_characters = 4000;  // less does not show what kind of book it is
  const fs::path file = brief_file(project);
  if (!pipeline.options.asks_for_brief || !pipeline.options.runs(Stage::glossary) || fs::exists(file)) {
    return read_brief(project);
  }
  std::vector<std::string> paragraphs;
  for (const StoredUnit& unit : project.store().units()) {
    if (unit.translation) {
      return "";
    }
    if (unit.skipped.empty()) {
      paragraphs.push_back(plain_text(unit.source));
    }
  }
  if (sum_of(paragraphs, count_characters) < k_least_characters) {
    return "";
  }
  const Glossary none({}, pipeline.languages.source);
  const BookSetup setup{pipeline.options, pipeline.languages, none, pipeline.prompts, {}};
  Recorder recorder(project.store(), pipeline.log);
  BriefWork work(setup, paragraphs, recorder);
  pipeline.get_dispatcher().run(work, pipeline.observer, pipeline.hooks);
  if (!fs::exists(file)) {  // the user may have been quicker
    write_file_atomically(file, work.brief());
  }
  pipeline.observer.notice(
      work.brief().empty() ? "The model failed to say what kind of book this is. You can do so in " + path_text(file)
                           : "What kind of book this is stands in " + path_text(file) + ", which you can edit");
  return read_brief(project);
}

}  // namespace tomeglot
