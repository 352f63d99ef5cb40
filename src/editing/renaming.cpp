#include "editing/renaming.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "book/typesetting.hpp"
#include "book/words.hpp"
#include "checks/names.hpp"
#include "editing/earlier_texts.hpp"
#include "editing/editing.hpp"
#include "editing/inspection.hpp"
#include "glossary/respelling.hpp"
#include "pipeline/renamer.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// How each spelling of a name starts, in whichever form. A search for these spares most paragraphs the matcher.
std::vector<std::string> starts_of(const GlossaryEntry& entry) {
  std::vector<std::string> starts{entry.source};
  std::ranges::transform(entry.aliases, std::back_inserter(starts), &Alias::source);
  for (std::string& start : starts) {
    const std::vector<std::string_view> words = split_words(start);
    const std::string folded = words.empty() ? "" : fold_case(words[0]);
    const std::vector<size_t> letters = character_starts(folded);
    start = folded.substr(0, letters[std::min(letters.size() - 1, std::clamp<size_t>(letters.size() / 2, 1, 3))]);
  }
  return starts;
}

bool holds_any(std::string_view text, const std::vector<std::string>& starts) {
  const std::string folded = fold_case(text);
  return std::ranges::any_of(starts, [&](const std::string& start) { return contains(folded, start); });
}

/// Each run of the name's words in a translation.
std::vector<std::string> renderings_in(std::string_view text, const GlossaryEntry& entry, const NameWords& words) {
  if (is_unspaced_word(entry.target) && contains(text, entry.target)) {
    return {entry.target};
  }
  std::vector<std::string> found;
  size_t end = 0;
  for (const std::string_view word : split_words(text)) {
    if (words.has(word) && (starts_with_capital(word) || !starts_with_capital(entry.target))) {
      const size_t start = offset_in(text, word);
      if (const auto gap = text.substr(end, start - end); !found.empty() && (gap == " " || gap == "-")) {
        found.back().append(gap).append(word);
      } else {
        found.emplace_back(word);
      }
      end = start + word.size();
    }
  }
  return found;
}

}  // namespace

std::vector<RenamedParagraph> preview_renaming(Project& project, const std::vector<GlossaryEntry>& present,
                                               const Glossary& changed) {
  const Renamer renamer(present, changed, project.require_languages());
  std::vector<std::string> starts;
  for (const GlossaryEntry* entry : renamer.changed_entries()) {
    std::ranges::move(starts_of(*entry), std::back_inserter(starts));
  }
  const auto typography = Editor(project).typography();
  Inspection inspection(project, changed);
  EarlierTexts earlier(project.store());
  std::vector<RenamedParagraph> list;
  for (Chunk& chunk : renamer.has_changes() ? project.store().chunks() : std::vector<Chunk>{}) {
    for (Segment& segment : chunk.segments) {
      if (segment.text.empty() || !holds_any(plain_text(segment.source), starts) ||
          !renamer.affects(plain_text(segment.source))) {
        continue;
      }
      const auto printed = [&] {
        return typography && segment.edit == 0 ? typeset(segment.text, segment.source, UnitRole::paragraph, *typography)
                                               : segment.text;
      };
      const std::string before = printed();
      const bool is_respelled =
          !renamer.apply(segment, inspection.checker_for(segment), earlier.of(segment)).reason.empty();
      if (const bool needs_model = std::ranges::any_of(segment.findings, is_amendment); is_respelled || needs_model) {
        list.push_back({segment.unit, before, printed(), needs_model});
      }
    }
  }
  return list;
}

std::vector<NameUse> uses_of(Project& project, const Glossary& glossary, const GlossaryEntry* entry) {
  const LanguagePair languages = project.require_languages();
  const Inflector inflector(languages.target);
  const NameWords words({&entry, 1}, inflector);
  const std::vector<std::string> starts = starts_of(*entry);
  std::vector<NameUse> uses;
  for (const StoredUnit& unit : project.store().units()) {
    const std::string source = plain_text(unit.source);
    const std::vector<Mention> mentions =
        holds_any(source, starts) ? glossary.mentions_in(source) : std::vector<Mention>{};
    const auto mention = std::ranges::find(mentions, entry, &Mention::entry);
    if (mention == mentions.end()) {
      continue;
    }
    const std::string text = plain_text(unit.translation.value_or(""));
    std::vector<std::string> wrong;
    for (const NameFault& fault : inspect_names({source, text, languages, std::nullopt, &glossary}).faults) {
      if (fault.entry == entry && !fault.wrong.empty()) {
        wrong.push_back(fault.wrong);
      }
    }
    uses.push_back(
        {unit.id, source.substr(mention->at, mention->size), renderings_in(text, *entry, words), std::move(wrong)});
  }
  return uses;
}

}  // namespace tomeglot
