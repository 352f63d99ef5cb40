#include <algorithm>

#include "project/project_glossary.hpp"
#include "project/teaching.hpp"
#include "review/routes/routes.hpp"

namespace tomeglot {
namespace {

struct RewordedUnit {
  StoredUnit unit;
  RewordedText after;
};

/// In the paragraphs that no person has edited or approved.
std::vector<RewordedUnit> reword_drafts(Project& project, const std::string& id) {
  Teacher teacher(project);
  const Lessons& lessons = teacher.lessons();
  const auto choice = std::ranges::find(lessons.choices(), id, &Lessons::Choice::id);
  if (choice == lessons.choices().end()) {
    throw WebError(WebError::k_not_found, "there is no such word choice");
  }
  std::vector<RewordedUnit> reworded;
  for (StoredUnit& unit : Editor(project).printed_units()) {
    const bool is_draft =
        !unit.is_edited ||
        (!unit.is_approved && project.store().history({.unit = unit.id}).back().model == k_choice_origin);
    if (auto after =
            unit.translation && is_draft ? lessons.apply(*choice, unit.source, *unit.translation) : std::nullopt) {
      reworded.push_back({std::move(unit), std::move(*after)});
    }
  }
  return reworded;
}

}  // namespace

WebReply list_lessons(const Call& call) {
  Project project = call.book().open();
  Teacher teacher(project);
  const Lessons& lessons = teacher.lessons();
  const Glossary glossary = ProjectGlossary(project).load();
  Json choices = Json::array();
  for (const Lessons::Choice& each : lessons.choices()) {
    if (glossary.find_in(each.source).empty()) {  // a name is the glossary's business
      choices.push_back({{"id", each.id},
                         {"source", each.source},
                         {"instead_of", each.instead_of},
                         {"wanted", each.wanted},
                         {"count", each.count},
                         {"dropped", each.is_dropped}});
    }
  }
  const auto example_json = [](const Lessons::Example& each) {
    return Json{
        {"id", each.id}, {"source", each.source}, {"translation", each.translation}, {"dropped", each.is_dropped}};
  };
  return json_reply({{"choices", choices}, {"examples", array_of(lessons.examples(), example_json)}});
}

WebReply settle_lesson(const Call& call) {
  constexpr size_t k_longest_id = 20;
  const Json body = call.json();
  const std::string id = text_of(member(body, "id"));
  Project project = call.book().open();
  if (!body.contains("apply")) {
    if (id.empty() || id.size() > k_longest_id || !member(body, "dropped").is_boolean()) {
      throw InputError("give the 'id' of what was learned, and 'dropped' or 'apply'");
    }
    set_lesson_dropped(project, id, member(body, "dropped") == true);
    return json_reply();
  }
  const std::vector<int64_t> wanted = transformed(required_list(body, "apply"), integer_of);
  std::vector<PersonsEdit> edits;
  for (const auto& [unit, after] : reword_drafts(project, id)) {
    if (std::ranges::count(wanted, unit.id) > 0) {
      edits.push_back({.unit = unit.id,
                       .parent = unit.revision,
                       .text = after.text,
                       .reason = "a word choice was applied",
                       .origin = std::string(k_choice_origin),
                       .keeps_notes = true});
    }
  }
  return json_reply(
      {{"changed", std::ranges::count(call.book().store(edits), EditResult::Outcome::stored, &EditResult::outcome)}});
}

WebReply preview_lesson(const Call& call) {
  Project project = call.book().open();
  const auto paragraph_json = [](const RewordedUnit& each) {
    return Json{{"unit", each.unit.id},
                {"chapter", each.unit.chapter},
                {"before", or_null(each.unit.translation)},
                {"after", each.after.text},
                {"certain", each.after.is_certain}};
  };
  return json_reply({{"paragraphs", array_of(reword_drafts(project, call.request.parameter("id")), paragraph_json)}});
}

}  // namespace tomeglot
