#include <algorithm>
#include <map>

#include "glossary/scan/name_form.hpp"
#include "text/unicode.hpp"

// A narrator is spoken to by name, but is never named in the narration.
namespace tomeglot {
namespace {

struct Telling {
  size_t characters = 0;
  size_t first_person = 0;
  int lean = 0;                        ///< by the verbs after "I": up for male, down for female
  std::map<size_t, size_t> addressed;  ///< by candidate
  std::map<size_t, size_t> narrated;

  bool is_first_person() const { return first_person > 0 && first_person * 1500 >= characters; }

  bool could_be_told_by(size_t candidate) const {
    const auto named = narrated.find(candidate);
    return named == narrated.end() || named->second * 30 < first_person;
  }

  std::optional<size_t> most_addressed() const {
    std::optional<size_t> best;
    for (const auto& [candidate, count] : addressed) {
      best = could_be_told_by(candidate) && (!best || count > addressed.at(*best)) ? candidate : best;
    }
    return best;
  }
};

void read_narration(Telling& telling, const ScanPassage& passage, const WordLists& lists) {
  telling.characters += count_characters(passage.text);
  for (size_t index = 0; index < passage.tokens.size(); ++index) {
    if (!passage.tokens[index].spoken && lists.has("first_person", passage.tokens[index].folded)) {
      ++telling.first_person;
      if (const Token* verb = verb_after(lists, passage.tokens, index)) {
        telling.lean += gender_of_verb(lists, *verb) == Gender::male ? 1 : -1;
      }
    }
  }
  for (const std::string& pronoun : lists.words("first_person")) {
    const size_t at = is_unspaced(to_utf32(pronoun)[0]) ? passage.text.find(pronoun) : std::string::npos;
    telling.first_person += at != std::string::npos && !is_in_unspaced_speech(passage.text, at) ? 1 : 0;
  }
}

}  // namespace

std::vector<NarratorHint> find_narrators(const std::vector<ScanPassage>& passages, const std::vector<NameGroup>& groups,
                                         const std::vector<Candidate>& candidates, const WordLists& lists) {
  std::map<int, Telling> chapters;
  for (const ScanPassage& passage : passages) {
    read_narration(chapters[passage.chapter], passage, lists);
  }
  for (size_t candidate = 0; candidate < groups.size(); ++candidate) {
    for (const NameForm* form : is_character(candidates[candidate].entry) ? groups[candidate] : NameGroup{}) {
      for (const Sighting& sighting : form->sightings) {
        Telling& telling = chapters[passages[sighting.passage].chapter];
        if (sighting.addressed || !sighting.spoken) {
          ++(sighting.addressed ? telling.addressed : telling.narrated)[candidate];
        }
      }
    }
  }
  std::erase_if(chapters, [](const auto& chapter) { return !chapter.second.is_first_person(); });

  // One chapter proves little, as a tale within it has its own people. So only those who lead often count.
  std::map<size_t, size_t> calls;
  for (const auto& [chapter, telling] : chapters) {
    if (const std::optional<size_t> candidate = telling.most_addressed()) {
      calls[*candidate] += telling.addressed.at(*candidate);
    }
  }
  std::vector<std::pair<size_t, size_t>> tellers(calls.begin(), calls.end());
  std::ranges::stable_sort(tellers, std::greater{}, &std::pair<size_t, size_t>::second);
  const size_t least = tellers.empty() ? 0 : std::max<size_t>(2, tellers[0].second / 4);
  std::erase_if(tellers, [&](const auto& teller) { return teller.second < least; });

  std::vector<NarratorHint> hints;
  for (const auto& [chapter, telling] : chapters) {
    NarratorHint& hint = hints.emplace_back(NarratorHint{chapter});
    const auto teller = std::ranges::find_if(tellers, [&](const auto& each) {
      return telling.could_be_told_by(each.first) && (tellers.size() == 1 || telling.addressed.contains(each.first));
    });
    if (teller != tellers.end()) {
      hint.name = candidates[teller->first].entry.source;
      hint.gender = candidates[teller->first].entry.gender;
    }
    if (const Gender by_verbs = telling.lean > 0 ? Gender::male : Gender::female; telling.lean != 0) {
      hint.name = are_opposite(hint.gender, by_verbs) ? "" : hint.name;
      hint.gender = by_verbs;
    }
  }
  return hints;
}

}  // namespace tomeglot
