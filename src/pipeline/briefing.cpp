#include "pipeline/briefing.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

const Chunk* chunk_before_in_chapter(const Turn& turn) {
  const size_t index = turn.job().chunk;
  const Chunk* before = index > 0 ? &turn.board().chunk(index - 1) : nullptr;
  return before != nullptr && before->chapter == turn.chunk().chapter ? before : nullptr;
}

std::string source_of(const Chunk& chunk) {
  std::string text;
  for (const Segment& segment : chunk.segments) {
    text.append(plain_text(segment.source)).append("\n");
  }
  return text;
}

std::string describe(const GlossaryEntry& entry) {
  constexpr size_t k_longest_note = 100;
  std::vector<std::string> remarks;
  if (entry.gender != Gender::unknown) {
    remarks.emplace_back(k_genders[entry.gender]);
  }
  if (!entry.aliases.empty()) {
    remarks.push_back("also called " + join(spell_aliases(entry), ", "));
  }
  if (!entry.note.empty()) {
    remarks.push_back(keep_start(entry.note, k_longest_note));
  }
  return fmt::format("{} = {}{}", entry.source, entry.target, remarks.empty() ? "" : " (" + join(remarks, "; ") + ")");
}

/// A narrator stays the same until a summary says otherwise.
Gender find_narrator(const Turn& turn) {
  for (size_t index = turn.job().chunk + 1; index-- > 0;) {
    if (const auto& summary = turn.board().chunk(index).summary; summary && summary->narrator != Gender::unknown) {
      return summary->narrator;
    }
  }
  return Gender::unknown;
}

}  // namespace

std::string brief_glossary(const Turn& turn) {
  std::vector<std::string> lines;
  for (const GlossaryEntry* entry :
       turn.setting().glossary.find_in(plain_text(join(turn.collect(&Segment::source), "\n")))) {
    if (!entry->target.empty()) {
      lines.push_back(describe(*entry));
    }
  }
  return join(lines, "\n");
}

std::string brief_people(const Turn& turn) {
  constexpr size_t k_most_people = 20;
  const Glossary& glossary = turn.setting().glossary;
  std::vector<std::string> people;
  std::set<std::string> named;
  const auto add = [&](const std::string& name, Gender gender) {
    if (gender != Gender::unknown && people.size() < k_most_people && named.insert(name).second) {
      people.push_back(fmt::format("{} ({})", name, k_genders[gender]));
    }
  };
  const auto add_known = [&](std::string_view text) {
    bool any = false;
    for (const GlossaryEntry* entry : glossary.find_in(text)) {
      add(entry->source, entry->gender);
      any = any || entry->gender != Gender::unknown;
    }
    return any;
  };

  add("the narrator", find_narrator(turn));
  for (const Chunk* chunk : {static_cast<const Chunk*>(&turn.chunk()), chunk_before_in_chapter(turn)}) {
    if (chunk == nullptr) {
      continue;
    }
    add_known(source_of(*chunk));
    for (const Person& person : chunk->summary.value_or(Summary{}).people) {
      if (!add_known(person.name)) {  // the glossary outranks a model
        add(person.name, person.gender);
      }
    }
  }
  return join(people, ", ");
}

std::string latest_fold(const Board& board, int chapter) {
  const auto after = board.book_summaries().lower_bound(chapter);
  return after == board.book_summaries().begin() ? "" : std::prev(after)->second;
}

std::string brief_book(const Turn& turn) {
  constexpr size_t k_recent_chapters = 2;
  const Board& board = turn.board();
  std::vector<std::string> parts;
  int chapter = turn.chunk().chapter;
  for (size_t index = turn.job().chunk; index-- > 0 && parts.size() < k_recent_chapters;) {
    if (const Chunk& earlier = board.chunk(index); earlier.chapter != chapter) {
      chapter = earlier.chapter;
      parts.push_back(earlier.summary.value_or(Summary{}).text);
    }
  }
  parts.push_back(latest_fold(board, turn.chunk().chapter));
  std::ranges::reverse(parts);
  return keep_end(tidy_line(join(parts, " ")),
                  (2 + k_recent_chapters) * (turn.setting().budget.summary_characters + 1));
}

std::string brief_chapter(const Turn& turn) {
  const Chunk* before = chunk_before_in_chapter(turn);
  return before == nullptr
             ? ""
             : keep_end(before->summary.value_or(Summary{}).text, turn.setting().budget.summary_characters);
}

std::string brief_previous(const Turn& turn) {
  std::string text;
  const auto append = [&](std::span<const Segment> segments) {
    for (const Segment& segment : segments) {
      text.append(segment.draft).append(" ");
    }
  };
  if (const Chunk* before = chunk_before_in_chapter(turn)) {
    append(before->segments);
  }
  append(std::span(turn.chunk().segments).first(turn.job().segments.front()));
  return keep_end(tidy_line(plain_text(text)), turn.setting().budget.summary_characters * 2 / 3);
}

}  // namespace tomeglot
