#include <nlohmann/json.hpp>

#include "book/tags.hpp"
#include "exchange/handout.hpp"
#include "util/json.hpp"

namespace tomeglot {
namespace {

Json id_or_null(RevisionId id) {
  return id == 0 ? Json() : Json(id);
}

Json finding_json(const Finding& finding) {
  return {{"kind", finding.row().name}, {"message", finding.message}};
}

Json revision_json(const StoredRevision& revision) {
  return {{"id", revision.id},           {"parent", id_or_null(revision.parent)},
          {"stage", revision.stage},     {"model", revision.model},
          {"reason", revision.reason},   {"standing", k_standings[revision.standing]},
          {"created", revision.created}, {"text", revision.text}};
}

}  // namespace

std::string handout_as_jsonl(const Handout& handout, std::span<const StoredRevision> history) {
  std::map<UnitId, std::vector<Json>> revisions;
  for (const StoredRevision& revision : history) {
    revisions[revision.unit].push_back(revision_json(revision));
  }
  std::string lines;
  for (size_t index = 0; index < handout.units().size(); ++index) {
    const Unit& unit = handout.units()[index];
    if (!handout.includes(unit)) {
      continue;
    }
    const UnitInfo& info = handout.info[index];
    const std::optional<std::string>& translation = handout.edition.translations[index];
    const Json line{{"id", info.id},
                    {"chapter", unit.chapter},
                    {"place", unit.place},
                    {"role", k_unit_roles[unit.role]},
                    {"source", unit.text},
                    {"translation", or_null(translation)},
                    {"plain_source", text_with_literals(unit.text, unit.codes)},
                    {"plain_translation", translation ? Json(text_with_literals(*translation, unit.codes)) : Json()},
                    {"skipped", unit.skipped.empty() ? Json() : Json(unit.skipped)},
                    {"edited", info.is_edited},
                    {"revision", id_or_null(info.revision)},
                    {"findings", array_of(info.findings, finding_json)},
                    {"revisions", std::move(revisions[info.id])}};
    lines += to_text(line) + "\n";
  }
  return lines;
}

}  // namespace tomeglot
