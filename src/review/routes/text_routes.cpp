#include "project/source.hpp"
#include "review/routes/routes.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr Names<EditResult::Outcome, 4> k_edit_outcomes{{"stored", "unchanged", "conflict", "refused"}};

/// What each single tag stands for, by its number.
Json marks_json(const StoredUnit& unit, const Source& source) {
  Json marks = Json::object();
  if (unit.position >= source.unit_ids.size() || source.unit_ids[unit.position] != unit.id) {
    return marks;
  }
  int number = 0;
  for (const auto& [meaning, text] : source.book().units[unit.position].codes) {
    ++number;
    if (meaning >= Code::Meaning::note_mark) {
      const char* other = text.empty() ? "object" : "break";
      marks[std::to_string(number)] = {{"kind", meaning == Code::Meaning::literal     ? "literal"
                                                : meaning == Code::Meaning::note_mark ? "note"
                                                                                      : other},
                                       {"text", text}};
    }
  }
  return marks;
}

/// The book is read only if a unit has need of it.
Json units_json(const Call& call, Project& project, const std::vector<StoredUnit>& units) {
  std::shared_ptr<const Source> source;
  Json list = Json::array();
  for (const StoredUnit& unit : units) {
    Json item = Json::object();
    item["id"] = unit.id;
    item["chapter"] = unit.chapter;
    item["role"] = k_unit_roles[unit.role];
    item["source"] = unit.source;
    item["skipped"] = unit.skipped;
    item["text"] = or_null(unit.translation);
    item["revision"] = unit.revision;
    item["edited"] = unit.is_edited;
    item["approved"] = unit.is_approved;
    if (contains(unit.source, "/>")) {
      source = source ? source : call.book().source(project);
      item["marks"] = marks_json(unit, *source);
    }
    list.push_back(std::move(item));
  }
  return list;
}

Json findings_json(ShelvedBook& book, UnitScope scope) {
  std::map<RevisionId, std::string> proposed;
  Json list = Json::array();
  for (const auto& [unit, findings] : book.findings(scope, proposed)) {
    for (const Finding& finding : findings) {
      const FindingKindRow& row = finding.row();
      list.push_back({{"unit", unit},
                      {"kind", row.name},
                      {"message", finding.message},
                      {"severity", row.severity},
                      {"label", row.label},
                      {"awaits_amendment", row.mender == Mender::amendment}});
      if (finding.kind == FindingKind::proposal) {
        list.back().update({{"proposal", finding.proposal}, {"text", proposed[finding.proposal]}});
      }
    }
  }
  return list;
}

}  // namespace

WebReply list_units(const Call& call) {
  Project project = call.book().open();
  const UnitScope scope{static_cast<int>(call.number("chapter")), call.number("unit"), call.number("since")};
  Json reply = Json::object();
  // The findings are read last, so they are never older than the texts.
  Json units = units_json(call, project, Editor(project).printed_units(scope));
  reply["findings"] = findings_json(call.book(), {scope.chapter, scope.unit});
  reply["units"] = std::move(units);
  return json_reply(reply);
}

WebReply tell_history(const Call& call) {
  if (call.number("unit") == 0) {
    throw InputError("name a unit");
  }
  Project project = call.book().open();
  Json revisions = Json::array();
  for (const StoredRevision& each : Editor(project).history({.unit = call.number("unit")})) {
    revisions.push_back({{"id", each.id},
                         {"parent", each.parent},
                         {"stage", each.stage},
                         {"model", each.model},
                         {"text", each.text},
                         {"reason", each.reason},
                         {"standing", k_standings[each.standing]},
                         {"created", each.created}});
  }
  return json_reply({{"revisions", revisions}});
}

WebReply take_edits(const Call& call) {
  const Json body = call.json();
  std::vector<PersonsEdit> edits;
  for (const Json& edit : required_list(body, "edits")) {
    edits.push_back({.unit = integer_of(member(edit, "unit")),
                     .parent = integer_of(member(edit, "parent")),
                     .text = text_of(member(edit, "text")),
                     .reason = keep_start(tidy_line(text_of(member(body, "reason"))), 300),
                     .keeps_notes = true,  // a note must not vanish at the first letter typed
                     .may_be_empty = member(edit, "leave_out") == true});
  }
  Json results = Json::array();
  for (const auto& [outcome, revision, remark] : call.book().store(edits)) {
    results.push_back({{"outcome", k_edit_outcomes[outcome]}, {"revision", revision}, {"remark", remark}});
  }
  return json_reply({{"results", results}});
}

WebReply settle_findings(const Call& call) {
  const Json body = call.json();
  Project project = call.book().open();
  Store& store = project.store();
  store.transaction([&] {
    for (const Json& item : required_list(body, "findings")) {
      const UnitId unit = integer_of(member(item, "unit"));
      const Finding finding{finding_kind_named(text_of(member(item, "kind"))), text_of(member(item, "message")),
                            integer_of(member(item, "proposal"))};
      if (unit <= 0 || store.units({.unit = unit}).empty()) {
        throw WebError(WebError::k_not_found, "there is no such paragraph");
      }
      if (member(body, "reopen") == true) {
        store.reopen_finding(unit, finding);
      } else {
        store.accept_finding(unit, finding);
      }
    }
  });
  return json_reply();
}

}  // namespace tomeglot
