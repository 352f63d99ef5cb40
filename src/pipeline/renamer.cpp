#include "pipeline/renamer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "book/tags.hpp"
#include "checks/names.hpp"
#include "glossary/short_forms.hpp"
#include "pipeline/scheduling/work_state.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_mend_endings = ": give the name its right ending, and make the words around it agree";
constexpr std::string_view k_mend_gender = ": make every word that refers to them agree";
constexpr std::string_view k_new_gender = "a gender has changed in the glossary";

/// All of an entry that a translation has to follow.
std::string rendering_of(const GlossaryEntry& entry) {
  std::string text = fmt::format("{}|{}", entry.target, k_genders[entry.gender]);
  for (const Alias& alias : entry.aliases) {
    text += alias.target.empty() ? "" : "|" + alias.target;
  }
  return text;
}

bool is_from_glossary(const Finding& finding) {
  return finding.row().finder == Finder::glossary;
}

/// A model only ever fills blanks. So any other difference is a person's, even if it comes of taking a file away.
bool is_a_persons_change(const GlossaryEntry& before, const GlossaryEntry& after) {
  const bool is_retranslated = before.target != after.target;
  const bool is_regendered = before.gender != after.gender;
  return after.origin == Origin::person
             ? is_retranslated || is_regendered || before.aliases != after.aliases
             : (is_retranslated && !before.target.empty()) || (is_regendered && before.gender != Gender::unknown);
}

void ask_to_amend(Segment& segment, FindingKind kind, std::string message) {
  if (const Finding finding{kind, std::move(message)}; std::ranges::count(segment.findings, finding) == 0) {
    segment.findings.push_back(finding);
  }
  advance(segment, segment.step);
}

}  // namespace

Renamer::Renamer(const std::vector<GlossaryEntry>& applied, const Glossary& glossary, const LanguagePair& languages,
                 bool with_late_names)
    : m_glossary(glossary), m_inflector(languages.target) {
  std::map<std::string_view, const GlossaryEntry*> by_source;
  for (const GlossaryEntry& entry : applied) {
    by_source.emplace(entry.source, &entry);
  }
  // A new row may be what was an alias, and the text then has that alias's rendering.
  std::map<std::string_view, const GlossaryEntry*> by_alias;
  for (const GlossaryEntry& entry : applied) {
    for (const Alias& alias : entry.aliases) {
      by_alias.emplace(alias.source, &entry);
    }
  }
  const auto before_its_row = [&](const GlossaryEntry& entry) {
    const auto owner = entry.origin == Origin::person ? look_up(by_alias, entry.source) : std::nullopt;
    return GlossaryEntry{.target = owner ? target_of_spelling(**owner, entry.source, languages) : ""};
  };
  for (const GlossaryEntry& entry : glossary.entries()) {
    m_by_source.emplace(entry.source, &entry);
    const auto known = by_source.find(entry.source);
    if (GlossaryEntry before = known == by_source.end() ? before_its_row(entry) : *known->second;
        is_a_persons_change(before, entry) || (with_late_names && before.source.empty())) {
      if (before.gender != entry.gender) {
        m_regendered.push_back(&entry);
      }
      m_before.emplace(&entry, std::move(before));
    }
  }
}

bool Renamer::affects(std::string_view source) const {
  return std::ranges::any_of(m_glossary.find_in(source),
                             [&](const GlossaryEntry* entry) { return m_before.contains(entry); });
}

bool Renamer::has_caused(const Revision& revision) {
  return revision.stage == k_rename_stage ||
         (revision.stage != k_edit_stage &&
          contains_any(revision.reason, {k_mend_endings, k_mend_gender, k_new_gender}));
}

Renaming Renamer::apply(Segment& segment, const Checker& checker, std::span<const EarlierText> past) const {
  Entries named = m_glossary.find_in(segment.text.empty() || !has_changes() ? "" : plain_text(segment.source));
  EarlierText earlier{.text = segment.text};
  std::ranges::copy_if(segment.findings, std::back_inserter(earlier.findings), is_from_glossary);
  const auto count_wrong_genders = [&] {
    return std::ranges::count(segment.findings, FindingKind::gender, &Finding::kind);
  };
  const auto wrong_before = count_wrong_genders();

  Renaming result;
  const EarlierText* same = segment.text.empty() ? nullptr : text_to_return_to(past, named);
  if (same != nullptr) {
    result = {.reason = same->text == segment.text ? "" : "the glossary is back to what it was, and so is this text",
              .is_taken_back = true};
    segment.draft = segment.draft == segment.text ? same->text : draft_respelled(segment, named);
    segment.text = same->text;
    std::erase_if(segment.findings, is_from_glossary);
    segment.findings.insert(segment.findings.end(), same->findings.begin(), same->findings.end());
    for (const auto& [source, rendering] : same->renderings) {
      named.push_back(look_up(m_by_source, source).value_or(nullptr));
    }
    std::erase(named, nullptr);
  } else {
    result.reason = replace_names(segment, named, checker, past);
  }
  checker.check(segment);
  // That finds the "I" of a narrator, and a new entry for whom the translation took the other gender.
  if (same == nullptr && !m_regendered.empty() && count_wrong_genders() > wrong_before) {
    ask_to_amend(segment, FindingKind::regendered, std::string(k_new_gender));
    named.insert(named.end(), m_regendered.begin(), m_regendered.end());
  }
  if (std::ranges::any_of(named, [&](const GlossaryEntry* entry) { return m_before.contains(entry); })) {
    for (const GlossaryEntry* entry : named) {
      earlier.renderings[entry->source] = rendering_of(m_before.contains(entry) ? m_before.at(entry) : *entry);
    }
    result.earlier = std::move(earlier);
  }
  return result;
}

std::string Renamer::describe_change(const GlossaryEntry& entry) const {
  const GlossaryEntry& before = m_before.at(&entry);
  return before.target.empty() || before.target == entry.target
             ? fmt::format("the glossary has a new entry for {}", entry.source)
             : fmt::format("{} is now {}, not {}", entry.source, entry.target, before.target);
}

/// One that was made for the names as they are now, and that has lost nothing since but by following the glossary.
const EarlierText* Renamer::text_to_return_to(std::span<const EarlierText> past, const Entries& named) const {
  const auto fits = [&](const EarlierText& earlier) {
    bool is_changed_back = false;
    for (const auto& [source, rendering] : earlier.renderings) {
      const GlossaryEntry* entry = look_up(m_by_source, source).value_or(nullptr);
      if (entry != nullptr && rendering_of(*entry) != rendering) {
        return false;
      }
      is_changed_back = is_changed_back || m_before.contains(entry);
    }
    return is_changed_back && earlier.is_untouched && std::ranges::all_of(named, [&](const GlossaryEntry* entry) {
             return entry->origin != Origin::person || earlier.renderings.contains(entry->source);
           });
  };
  const auto found = std::find_if(past.rbegin(), past.rend(), fits);
  return found == past.rend() ? nullptr : &*found;
}

Respelling Renamer::respelled(std::string_view text, const GlossaryEntry& entry, Entries named) const {
  std::erase(named, &entry);
  return respell(text, m_before.at(&entry), entry, NameWords(named, m_inflector), m_inflector);
}

/// Later prompts quote it.
std::string Renamer::draft_respelled(const Segment& segment, const Entries& named) const {
  std::string draft = segment.draft;
  for (const GlossaryEntry* entry : named) {
    draft = m_before.contains(entry) ? respelled(draft, *entry, named).text : draft;
  }
  return draft;
}

std::string Renamer::replace_names(Segment& segment, const Entries& named, const Checker& checker,
                                   std::span<const EarlierText> past) const {
  Entries changed = named;
  std::erase_if(changed, [&](const GlossaryEntry* entry) { return !m_before.contains(entry); });
  if (changed.empty()) {
    return "";
  }
  const bool is_still_its_draft = segment.draft == segment.text;
  std::vector<std::string> reasons;
  std::set<const GlossaryEntry*> doubtful;
  for (const GlossaryEntry* entry : changed) {
    const Respelling respelling = respelled(segment.text, *entry, named);
    if (!respelling.is_certain) {
      doubtful.insert(entry);
    }
    if (respelling.text != segment.text) {
      const auto earlier = std::find_if(past.rbegin(), past.rend(), [&](const EarlierText& each) {
        return !respelling.is_certain && look_up(each.renderings, entry->source) == rendering_of(*entry);
      });
      segment.text = earlier == past.rend()
                         ? respelling.text
                         : with_forms_of(respelling.text, earlier->text, NameWords({&entry, 1}, m_inflector));
      reasons.push_back(describe_change(*entry));
    }
  }
  if (!reasons.empty()) {
    segment.draft = is_still_its_draft ? segment.text : draft_respelled(segment, named);
  }

  for (const NameFault& fault : inspect_names(checker.sample(segment.source, segment.text)).faults) {
    doubtful.insert(fault.entry);
  }
  for (const GlossaryEntry* entry : changed) {
    if (doubtful.contains(entry)) {
      ask_to_amend(segment, FindingKind::renamed, describe_change(*entry).append(k_mend_endings));
    }
    const GlossaryEntry& before = m_before.at(entry);
    if (!before.source.empty() && before.gender != entry->gender && entry->gender != Gender::unknown) {
      ask_to_amend(segment, FindingKind::regendered,
                   fmt::format("{} is {}{}", entry->source, k_genders[entry->gender], k_mend_gender));
    }
  }
  return join(reasons, "; ");
}

}  // namespace tomeglot
