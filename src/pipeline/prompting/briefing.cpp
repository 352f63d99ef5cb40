#include "pipeline/prompting/briefing.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "checks/names.hpp"
#include "glossary/short_forms.hpp"
#include "pipeline/replies/numbered.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_heading_characters = 50;  // at most, of a part of the prompt

/// So many characters, to be given out.
class Room {
 public:
  explicit Room(size_t characters) : m_left(characters) {}

  bool take(std::string_view text) {
    const size_t needed = count_characters(text) + 1;
    const bool fits = !text.empty() && needed <= m_left;
    m_left -= fits ? needed : 0;
    return fits;
  }

  /// As much of its start as fits, unless that is too little to be of use.
  std::string take_start(std::string_view text) {
    constexpr size_t k_shortest_cut = 100;
    const std::string start = m_left > k_shortest_cut ? keep_start(text, m_left - 1) : std::string(text);
    return take(start) ? start : "";
  }

  void take_heading() { m_left -= std::min(m_left, k_heading_characters); }

 private:
  size_t m_left;
};

const Chunk* chunk_before_in_chapter(const StageContext& context) {
  const size_t index = context.job().chunk;
  const Chunk* before = index > 0 ? &context.work().chunk(index - 1) : nullptr;
  return before != nullptr && before->chapter == context.chunk().chapter ? before : nullptr;
}

std::string source_of(const Chunk& chunk) {
  return join(chunk.segments, "", [](const Segment& segment) { return plain_text(segment.source) + "\n"; });
}

std::string source_of_job(const StageContext& context) {
  return plain_text(join(context.collect(&Segment::source), "\n"));
}

/// The people, places and things that some chunks name or that their summaries found, each once.
std::vector<Character> subjects_of(const StageContext& context, std::initializer_list<const Chunk*> chunks) {
  const Cast& cast = context.memory().cast();
  std::vector<Character> subjects;
  const auto add = [&](const std::string& name) {
    if (std::ranges::count(subjects, name, &Character::name) == 0) {
      subjects.push_back(cast.character(name, context.moment()));
    }
  };
  for (const Chunk* chunk : chunks) {
    if (chunk == nullptr) {
      continue;
    }
    for (const GlossaryEntry* entry : context.setup().glossary.find_in(source_of(*chunk))) {
      add(context.setup().glossary.main_entry(*entry).source);
    }
    for (const StoryFact& fact : chunk->summary.value_or(Summary{}).facts) {
      if (fact.trait == Trait::gender) {
        add(cast.name_of(fact.who));
      }
    }
  }
  return subjects;
}

std::vector<Character> scene_of(const StageContext& context) {
  return subjects_of(context, {&context.chunk(), chunk_before_in_chapter(context)});
}

std::string list_genders(const Character& narrator, std::vector<Character> scene) {
  constexpr size_t k_most_people = 20;
  scene.insert(scene.begin(), {.name = "the narrator", .gender = narrator.gender});
  std::vector<std::string> people;
  for (const Character& person : scene) {
    if (person.gender != Gender::unknown && people.size() < k_most_people) {
      people.push_back(fmt::format("{} ({})", person.name, k_genders[person.gender]));
    }
  }
  return join(people, ", ");
}

/// Forms of address come first, as they show in every line of dialogue.
std::string list_cards(const StageContext& context, std::vector<Character> scene) {
  const Character& narrator = context.narrator();
  const Language& target = context.setup().languages.target;
  const auto is_present = [&](const std::string& name) {
    return std::ranges::count(scene, name, &Character::name) > 0;
  };
  std::vector<std::string> lines;
  if (!narrator.name.empty()) {
    lines.push_back(describe_fact({narrator.name, Trait::narrator}, target));
    if (!is_present(narrator.name)) {
      scene.insert(scene.begin(), narrator);
    }
  }
  Room room(context.setup().budget.summary_characters);
  for (const Trait trait : {Trait::address, Trait::speech}) {
    for (const Character& person : scene) {
      for (const StoryFact& fact : person.facts) {
        if (fact.trait == trait && (fact.whom.empty() || is_present(fact.whom)) &&
            room.take(describe_fact(fact, target))) {
          lines.push_back(describe_fact(fact, target));
        }
      }
    }
  }
  return join(lines, "\n");
}

/// The end of the draft before the job, in its chapter.
std::string brief_previous(const StageContext& context) {
  std::string text;
  const auto append = [&](std::span<const Segment> segments) {
    for (const Segment& segment : segments) {
      text.append(segment.draft).append(" ");
    }
  };
  if (const Chunk* before = chunk_before_in_chapter(context)) {
    append(before->segments);
  }
  append(std::span(context.chunk().segments).first(context.job().segments.front()));
  return keep_end(tidy_line(plain_text(text)), context.setup().budget.summary_characters * 2 / 3);
}

/// Leaves out any that would teach a wrong name.
std::string list_precedents(const StageContext& context, std::span<const Precedent> precedents, Room room) {
  std::vector<std::string> lines;
  for (const Precedent& precedent : precedents) {
    const std::string line = fmt::format("- {} = {}", precedent.source, precedent.translation);
    if (inspect_names(context.checker().sample(precedent.source, precedent.translation)).faults.empty() &&
        room.take(line)) {
      lines.push_back(line);
    }
  }
  return join(lines, "\n");
}

/// As lines of the glossary, so that every stage which is told the names keeps to these words too.
std::string brief_choices(const StageContext& context) {
  const auto& lessons = context.memory().backstory().lessons;
  Room room(3 * context.setup().budget.summary_characters);
  std::string lines;
  for (const Lessons::Choice* choice :
       lessons ? lessons().choices_for(source_of_job(context)) : std::vector<const Lessons::Choice*>()) {
    const std::string line = fmt::format("{} = {} (the editor's word)", choice->source, choice->wanted);
    lines += context.setup().glossary.find_in(choice->source).empty() && room.take(line) ? "\n" + line : "";
  }
  return lines;
}

/// The word choices take their room first.
std::string brief_phrases(const StageContext& context) {
  const size_t room = context.setup().budget.summary_characters;
  return list_precedents(context, context.memory().precedents(context.job().chunk, source_of_job(context)),
                         Room(room - std::min(room, count_characters(brief_choices(context)))));
}

std::string brief_voice(const StageContext& context, size_t characters) {
  constexpr size_t k_most_tried = 8;
  const auto& lessons = context.memory().backstory().lessons;
  auto examples = lessons ? lessons().examples_for(source_of_job(context)) : std::vector<const Lessons::Example*>();
  examples.resize(std::min(examples.size(), k_most_tried));
  Room room(characters);
  room.take_heading();
  return list_precedents(context, transformed(examples, [](const Precedent* example) { return *example; }), room);
}

/// Fills the room with the last chapter, the latest fold, the chapters that this one recalls, and the last but one.
void add_summaries(const StageContext& context, Room room, PromptValues& values) {
  constexpr size_t k_most_recalled = 3;
  std::vector<Episode> recent = context.memory().chapters_before(context.job().chunk, 2);
  recent.resize(2);
  const std::string last = room.take_start(recent[0].text);
  const std::string fold = room.take_start(latest_fold(context.work(), context.chunk().chapter));

  std::map<Moment, std::string> recalled;
  for (const auto& [until, text] :
       context.memory().recall(context.job().chunk, subjects_of(context, {&context.chunk()}))) {
    const bool is_last = until.volume == recent[0].until.volume && until.chapter == recent[0].until.chapter;
    const std::string volume =
        until.volume == context.moment().volume ? "" : fmt::format(" of volume {}", until.volume);
    if (!is_last && recalled.size() < k_most_recalled) {
      if (recalled.empty()) {
        room.take_heading();
      }
      recalled.emplace(until, room.take_start(fmt::format("Chapter {}{}: {}", until.chapter, volume, text)));
    }
  }
  std::string lines;
  for (const auto& [until, line] : recalled) {
    lines += line.empty() ? "" : line + "\n";
  }
  values["recalled"] = trim(lines);
  const std::string last_but_one = recalled.contains(recent[1].until) ? "" : room.take_start(recent[1].text);
  values["book_summary"] = tidy_line(fmt::format("{} {} {}", fold, last_but_one, last));
}

/// "Mara = Мара", or "Captain Voss, Voss = Восс" where the glossary translates only a part.
void add_alias(std::vector<Alias>& shown, const Mention& mention, const LanguagePair& languages) {
  const Alias& alias = mention.spelling;
  const Alias part = alias.target.empty() ? translated_part(*mention.entry, alias.source, languages) : alias;
  for (const Alias& each : {part.source == alias.source ? part : alias, part}) {
    if (!each.source.empty() && each.source != mention.entry->source && std::ranges::count(shown, each) == 0) {
      shown.push_back(each);
    }
  }
}

/// The entries that occur in the job's source, one a line.
/// An entry comes with just the aliases that the job uses: a hero gathers dozens through a series.
std::string brief_glossary(const StageContext& context) {
  const Glossary& glossary = context.setup().glossary;
  const std::string source = source_of_job(context);
  std::vector<GlossaryEntry> entries;
  for (const auto& mention : glossary.mentions_in(source)) {
    auto entry = std::ranges::find(entries, mention.entry->source, &GlossaryEntry::source);
    if (entry == entries.end()) {
      const GlossaryEntry& main = glossary.main_entry(*mention.entry);
      entry = entries.insert(entry, *mention.entry);
      entry->aliases.clear();
      entry->same_as = &main == mention.entry ? "" : main.source;
    }
    add_alias(entry->aliases, mention, context.setup().languages);
  }
  std::erase_if(entries, [](const GlossaryEntry& entry) { return entry.target.empty(); });
  return join(entries, "\n", describe_entry);
}

}  // namespace

std::string describe_entry(const GlossaryEntry& entry) {
  constexpr size_t k_longest_note = 100;
  std::vector<std::string> remarks;
  if (entry.gender != Gender::unknown) {
    remarks.emplace_back(k_genders[entry.gender]);
  }
  if (!entry.aliases.empty()) {
    remarks.push_back("also called " + join(spell_aliases(entry), ", "));
  }
  if (!entry.same_as.empty()) {
    remarks.push_back("the same person as " + entry.same_as);
  }
  if (!entry.note.empty()) {
    remarks.push_back(keep_start(entry.note, k_longest_note));
  }
  return fmt::format("{} = {}{}", entry.source, entry.target, remarks.empty() ? "" : " (" + join(remarks, "; ") + ")");
}

std::string brief_people(const StageContext& context) {
  return list_genders(context.narrator(), scene_of(context));
}

PromptValues brief_scene(const StageContext& context) {
  const std::vector<Character> scene = scene_of(context);
  return {{"glossary", std::string(trim(brief_glossary(context) + brief_choices(context)))},
          {"people", list_genders(context.narrator(), scene)},
          {"cards", list_cards(context, scene)}};
}

void add_story(const StageContext& context, PromptValues& values) {
  values.insert({{"chapter_summary", brief_chapter(context)},
                 {"previous", brief_previous(context)},
                 {"phrases", brief_phrases(context)}});
  size_t used = count_characters(write_numbered_lines(context.collect(&Segment::source)));
  for (const auto& [name, text] : values) {
    used += text.empty() ? 0 : k_heading_characters + count_characters(text);
  }
  // Chunks are seldom full, so the ceiling leaves a full one less than a whole briefing.
  const Budget& budget = context.setup().budget;
  const size_t summary = budget.summary_characters + 1;
  const size_t ceiling = budget.chunk_characters + 5 * summary;
  const size_t left = ceiling - std::min(used, ceiling);
  const std::string& voice = values["voice"] =
      brief_voice(context, std::min(left - std::min(left, summary), summary + k_heading_characters));
  const size_t taken = voice.empty() ? 0 : k_heading_characters + count_characters(voice);
  add_summaries(context, Room(std::clamp(left, summary, 4 * summary) - taken), values);
}

std::string latest_fold(const WorkState& work, int chapter) {
  const auto after = work.book_summaries().lower_bound(chapter);
  return after == work.book_summaries().begin() ? "" : std::prev(after)->second;
}

std::string brief_chapter(const StageContext& context) {
  const Chunk* before = chunk_before_in_chapter(context);
  return before == nullptr
             ? ""
             : keep_end(before->summary.value_or(Summary{}).text, context.setup().budget.summary_characters);
}

}  // namespace tomeglot
