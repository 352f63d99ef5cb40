#include "project/credits.hpp"

#include <algorithm>

#include "project/home_store.hpp"
#include "project/project_glossary.hpp"
#include "project/remembered_settings.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

std::string given_or_remembered(Project& project, const std::string& given, const std::string& key) {
  return given.empty() ? join(remembered_settings(project).style[key].values, " ") : given;
}

std::map<std::string, std::string> spellings_of_authors(Project& project, const Source& source,
                                                        const OutputOptions& options) {
  const std::vector<std::string> authors = source.document->authors();
  const std::string names = given_or_remembered(project, options.author, "credits.author");
  const std::vector<std::string_view> given = split(names, ';');
  const std::vector<GlossaryEntry> glossary = ProjectGlossary(project).entries();
  std::map<std::string, std::string> spellings;
  for (size_t index = 0; index < authors.size(); ++index) {
    const auto entry = std::ranges::find(glossary, authors[index], &GlossaryEntry::source);
    std::string& spelled = spellings[authors[index]];
    spelled = index < given.size() ? tidy_line(given[index]) : "";
    spelled = spelled.empty() && entry != glossary.end() ? entry->target : spelled;
    spelled = spelled.empty() ? home_store(project).property(Property::authors, authors[index]) : spelled;
  }
  return spellings;
}

}  // namespace

bool is_fb2(const fs::path& file) {
  const auto format = format_named_by(file);
  return format == Format::fb2 || format == Format::zipped_fb2;
}

std::vector<std::string> authors_to_spell(Project& project, const Source& source, const OutputOptions& options) {
  const Language target = project.require_languages().target;
  const auto is_foreign = [&](char32_t character) { return is_letter(character) && !target.writes(character); };
  std::vector<std::string> names;
  for (const auto& [name, spelled] : spellings_of_authors(project, source, options)) {
    if (spelled.empty() && std::ranges::any_of(to_utf32(name), is_foreign)) {
      names.push_back(name);
    }
  }
  return names;
}

void remember_author(Project& project, std::string_view name, std::string_view spelled) {
  StoreFile& store = home_store(project);
  store.transaction([&] { store.set_property(Property::authors, spelled, name); });
}

Credits credits_of(Project& project, const Source& source, const OutputOptions& options) {
  Credits credits{.translator = tidy_line(given_or_remembered(project, options.translator, "credits.translator")),
                  .authors = spellings_of_authors(project, source, options)};
  std::erase_if(credits.authors, [](const auto& author) { return author.second.empty(); });
  if (const auto folder = project.find_series()) {
    credits.series = tidy_line(path_text(named_path(*folder).filename()));
    credits.volume = project.volume();
  }
  return credits;
}

}  // namespace tomeglot
