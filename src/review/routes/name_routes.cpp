#include <algorithm>

#include "editing/card_editing.hpp"
#include "editing/checking.hpp"
#include "editing/inspection.hpp"
#include "editing/renaming.hpp"
#include "glossary/carrying_changes.hpp"
#include "glossary/files.hpp"
#include "project/own_files.hpp"
#include "project/project_glossary.hpp"
#include "review/routes/routes.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

/// The fields that the page can change.
Json name_json(const GlossaryEntry& entry) {
  Json aliases = Json::array();
  for (const Alias& alias : entry.aliases) {
    aliases.push_back({{"source", alias.source}, {"target", alias.target}});
  }
  Json fields = {{"source", entry.source},     {"target", entry.target},
                 {"category", entry.category}, {"gender", k_genders[entry.gender]},
                 {"aliases", aliases},         {"forms", entry.forms},
                 {"note", entry.note}};
  if (!entry.same_as.empty()) {
    fields["same_as"] = entry.same_as;
  }
  return fields;
}

GlossaryEntry with_fields(GlossaryEntry entry, const Json& fields) {
  const auto line = [](const Json& object, std::string_view name) { return tidy_line(text_of(member(object, name))); };
  entry.source = line(fields, "source");
  entry.target = line(fields, "target");
  entry.category = line(fields, "category");
  entry.gender = parse_gender(line(fields, "gender"));
  entry.note = line(fields, "note");
  entry.same_as = fields.contains("same_as") ? line(fields, "same_as") : entry.same_as;
  entry.origin = Origin::person;
  entry.aliases.clear();
  for (const Json& alias : member(fields, "aliases")) {
    entry.aliases.push_back({line(alias, "source"), line(alias, "target")});
  }
  entry.forms = transformed(member(fields, "forms"), [](const Json& form) { return tidy_line(text_of(form)); });
  // What the file would not give back as it is, such as a name that is too long, is refused or mended now.
  const auto read_back = parse_csv_glossary(glossary_csv({entry}), "the glossary");
  if (read_back.size() != 1) {
    throw InputError("the glossary cannot take this entry. It needs at least the name as the book spells it");
  }
  return read_back[0];
}

/// `before` is the entry as the page last saw it, or null for a new one. `after` is null for one to delete.
void change_rows(GlossaryState& state, const Json& before, const Json& after) {
  std::vector<GlossaryEntry>& rows = state.entries;
  auto row = std::ranges::find(rows, text_of(member(before, "source")), &GlossaryEntry::source);
  if (!before.is_null() && (row == rows.end() || name_json(*row) != before)) {
    throw WebError(WebError::k_conflict, "this entry has been changed elsewhere. Look at it again");
  }
  if (row == rows.end()) {
    row = rows.emplace(rows.end());
  }
  const GlossaryState remembered = state;
  if (after.is_null()) {
    rows.erase(row);
  } else {
    *row = with_fields(*row, after);
    if (std::ranges::count(rows, row->source, &GlossaryEntry::source) > 1) {
      throw InputError("the glossary has {} already", row->source);
    }
  }
  state = notice_edits(remembered, rows);
}

/// False while a run is at work. That keeps the glossary that it started with, and the next one catches up.
bool try_following_glossary(Project& project) {
  const auto lock = project.try_lock();
  if (lock) {
    CurrentChecks checks(project);
    follow_glossary(project, checks, false);
  }
  return lock != nullptr;
}

Json mass_change_json(const MassChange& change) {
  return {{"id", change.id}, {"text", change.headline}, {"details", change.lines}};
}

CardRow card_row_of(const Json& fact) {
  const auto text = [&](std::string_view name) { return text_of(member(fact, name)); };
  return {text("character"),
          text("trait"),
          text("value"),
          text("whom"),
          integer_of(member(fact, "volume")),
          integer_of(member(fact, "chapter"))};
}

Json cards_json(Project& project, const Glossary& glossary) {
  const Inspection inspection(project, glossary);
  const Language target = project.require_languages().target;
  Json facts = Json::array();
  for (const Character& card : inspection.cast().history()) {
    for (const StoryFact& fact : card.facts) {
      facts.push_back({{"character", card.name},
                       {"trait", k_traits[fact.trait]},
                       {"value", fact.value},
                       {"whom", fact.whom},
                       {"volume", fact.since.volume},
                       {"chapter", fact.since.chapter},
                       {"text", describe_fact(fact, target)},
                       {"by_person", fact.authority == Authority::person}});
    }
  }
  return facts;
}

}  // namespace

WebReply list_names(const Call& call) {
  Project project = call.book().open();
  const ProjectGlossary names(project);
  const std::vector<GlossaryEntry> rows = names.entries();
  const Glossary glossary(rows, project.require_languages().source);
  std::map<std::string_view, const GlossaryEntry*> as_written;  // with no gender from another row
  for (const GlossaryEntry& row : rows) {
    as_written.emplace(row.source, &row);
  }
  std::set<std::string> given;
  std::ranges::transform(names.given(), std::inserter(given, given.end()), &GlossaryEntry::source);
  Json list = Json::array();
  for (const GlossaryEntry& entry : glossary.entries()) {
    list.push_back({{"entry", name_json(*as_written.at(entry.source))},
                    {"person", glossary.main_entry(entry).source},
                    {"mentions", entry.mentions},
                    {"is_character", is_character(entry)},
                    {"is_given", given.contains(entry.source)}});
  }
  return json_reply({{"names", list},
                     {"facts", cards_json(project, glossary)},
                     {"mass_changes", array_of(mass_changes_in(project), mass_change_json)}});
}

WebReply settle_saves(const Call& call) {
  const Json body = call.json();
  Project project = call.book().open();
  if (member(body, "undo") == true) {
    undo_change(project, std::nullopt);
  } else {
    const std::vector<std::string> ids = transformed(member(body, "agree"), [](const Json& id) { return text_of(id); });
    take_in_saves(project, {ids.begin(), ids.end()});
  }
  return json_reply({{"applied", mass_changes_in(project).empty() && try_following_glossary(project)}});
}

WebReply change_name(const Call& call) {
  const Json body = call.json();
  const auto change = [&](GlossaryState& rows) { change_rows(rows, member(body, "before"), member(body, "after")); };
  Project project = call.book().open();
  ProjectGlossary names(project);
  const std::vector<GlossaryEntry> present = names.entries();
  GlossaryState state{present};
  change(state);
  if (member(body, "preview") == true) {
    const Json& after = member(body, "after");
    Json changes = Json::array();
    if (!after.is_null()) {
      carry_changes(present, state.entries, state.entries, project.require_languages());
      const Glossary changed(state.entries, project.require_languages().source);
      for (const RenamedParagraph& each : preview_renaming(project, present, changed)) {
        changes.push_back(
            {{"unit", each.unit}, {"before", each.before}, {"after", each.after}, {"needs_model", each.needs_model}});
      }
    }
    return json_reply({{"changes", changes}});
  }
  names.take_over({text_of(member(member(body, "before"), "source"))});
  names.update(VersionCause::page, change);
  return json_reply({{"applied", try_following_glossary(project)}});
}

WebReply import_names(const Call& call) {
  const std::string name = safe_file_name(call.request.parameter("name"));
  if (call.request.body.size() > k_largest_glossary) {
    throw InputError("{}: a glossary can be at most {} MiB", name, k_largest_glossary / k_mebibyte);
  }
  Project project = call.book().open();
  const LanguagePair languages = project.require_languages();
  const GlossaryFile file =
      parse_glossary(std::string(call.request.body), to_path(name), {languages.source.tag, languages.target.tag});
  if (file.entries.empty()) {
    throw InputError("{}", file.left_out.empty() ? name + ": there are no names in this file" : file.left_out[0]);
  }
  ProjectGlossary names(project);
  const std::vector<std::string> sources = transformed(file.entries, &GlossaryEntry::source);
  names.take_over({sources.begin(), sources.end()});
  const ImportCounts counts = names.import(file.entries);
  return json_reply({{"added", counts.added},
                     {"changed", counts.changed},
                     {"left_out", file.left_out},
                     {"applied", try_following_glossary(project)}});
}

WebReply list_renderings(const Call& call) {
  Project project = call.book().open();
  const Glossary glossary = ProjectGlossary(project).load();
  const auto found = std::ranges::find(glossary.entries(), call.request.parameter("name"), &GlossaryEntry::source);
  if (found == glossary.entries().end()) {
    throw WebError(WebError::k_not_found, "the glossary has no such name");
  }
  Json uses = Json::array();
  for (const NameUse& use : uses_of(project, glossary, &*found)) {
    uses.push_back({{"unit", use.unit}, {"source", use.source}, {"right", use.right}, {"wrong", use.wrong}});
  }
  return json_reply({{"uses", uses}});
}

WebReply change_card(const Call& call) {
  const Json body = call.json();
  Project project = call.book().open();
  change_cards(project, card_row_of(member(body, "remove")),
               body.contains("add") ? std::optional(card_row_of(member(body, "add"))) : std::nullopt);
  return json_reply();
}

}  // namespace tomeglot
