#include "editing/earlier_texts.hpp"

#include <algorithm>

#include "project/project.hpp"
#include "util/json.hpp"

namespace tomeglot {
namespace {

std::string key_of_segment(const Segment& segment) {
  return fmt::format("before {} {} {}", segment.unit, segment.offset, fingerprint(segment.source));
}

Json earlier_text_json(const EarlierText& earlier) {
  const auto finding_json = [](const Finding& each) {
    return Json{{"kind", each.row().name}, {"message", each.message}};
  };
  return {{"renderings", earlier.renderings},
          {"text", earlier.text},
          {"findings", array_of(earlier.findings, finding_json)},
          {"revision", earlier.revision}};
}

EarlierText earlier_text_of(const Json& json) {
  EarlierText earlier{.text = text_of(member(json, "text")), .revision = integer_of(member(json, "revision"))};
  for (const auto& [source, rendering] : member(json, "renderings").items()) {
    earlier.renderings[source] = text_of(rendering);
  }
  for (const Json& finding : member(json, "findings")) {
    earlier.findings.push_back(
        {finding_kind_named(text_of(member(finding, "kind"))), text_of(member(finding, "message"))});
  }
  return earlier;
}

}  // namespace

std::vector<EarlierText> EarlierTexts::of(const Segment& segment) {
  const std::string stored = m_store.property(Property::applied_glossary, key_of_segment(segment));
  std::vector<EarlierText> past =
      stored.empty() ? std::vector<EarlierText>{} : transformed(parse_json(stored), earlier_text_of);
  for (EarlierText& earlier : past) {
    earlier.is_untouched = trail_of(segment.unit).latest_other_work <= earlier.revision;
  }
  return past;
}

void EarlierTexts::note(const Segment& segment, const Renaming& renaming) {
  constexpr size_t k_most_kept = 8;
  if (!renaming.earlier) {
    return;
  }
  const Trail& trail = trail_of(segment.unit);
  std::vector<EarlierText> past = of(segment);
  std::erase_if(past, [&](const EarlierText& each) { return each.renderings == renaming.earlier->renderings; });
  if (past.size() >= k_most_kept) {
    past.erase(past.begin() + 1);  // the first is what the model wrote, with no rename's guess in it
  }
  past.emplace_back(*renaming.earlier).revision = trail.latest;
  m_store.set_property(Property::applied_glossary, to_text(array_of(past, earlier_text_json)), key_of_segment(segment));
  if (renaming.is_taken_back) {  // they propose a name that is gone
    for (const RevisionId proposal : trail.proposals) {
      m_store.accept_finding(segment.unit, {.kind = FindingKind::proposal, .proposal = proposal});
    }
  }
}

const EarlierTexts::Trail& EarlierTexts::trail_of(UnitId unit) {
  const auto [place, is_new] = m_trails.try_emplace(unit);
  Trail& trail = place->second;
  std::set<std::string> offered;  // to take one of these is no edit of one's own
  for (const StoredRevision& revision : is_new ? m_store.history({.unit = unit}) : std::vector<StoredRevision>{}) {
    trail.latest = revision.id;
    if (!Renamer::has_caused(revision)) {
      if (revision.standing == Standing::taken && !offered.contains(revision.text)) {
        trail.latest_other_work = revision.id;
      }
    } else if (revision.standing == Standing::proposed) {
      trail.proposals.push_back(revision.id);
    } else if (revision.standing == Standing::declined) {
      offered.insert(revision.text);
    }
  }
  return trail;
}

}  // namespace tomeglot
