#include "story/cast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>

#include "text/alphabet.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr Moment k_end_of_story{INT_MAX};

struct SecondPerson {
  std::string_view languages;
  std::string_view informal;
  std::string_view formal;
};

constexpr std::array k_second_persons{
    SecondPerson{"ru be", "ты", "вы"},  SecondPerson{"uk sr", "ти", "ви"}, SecondPerson{"bg mk", "ти", "вие"},
    SecondPerson{"cs sk", "ty", "vy"},  SecondPerson{"hr sl", "ti", "vi"}, SecondPerson{"pl", "ty", "pan, pani"},
    SecondPerson{"de", "du", "Sie"},    SecondPerson{"nl", "jij", "u"},    SecondPerson{"fr", "tu", "vous"},
    SecondPerson{"es", "tú", "usted"},  SecondPerson{"it", "tu", "Lei"},   SecondPerson{"tr", "sen", "siz"},
    SecondPerson{"el", "εσύ", "εσείς"}, SecondPerson{"fi", "sinä", "te"},  SecondPerson{"zh", "你", "您"},
};

/// The reports up to `moment` that changed what stands.
std::vector<StoryFact> changes_among(const std::multimap<Moment, StoryFact>& reports, Moment moment) {
  std::vector<StoryFact> changes;
  const StoryFact* last = nullptr;
  for (auto report = reports.begin(), end = reports.upper_bound(moment); report != end; ++report) {
    const StoryFact& fact = report->second;
    const bool is_seconded = last != nullptr && last->value == fact.value;
    const bool prevails = changes.empty() || fact.authority == Authority::person ||
                          (changes.back().authority != Authority::person && changes.back().value != fact.value &&
                           (fact.authority == Authority::turn || is_seconded));
    if (prevails) {
      changes.push_back(fact);
    }
    last = &fact;
  }
  return changes;
}

/// A narrator goes on until another is reported. A report that lacks the name or the gender keeps what it fits.
std::vector<StoryFact> narrators_among(const std::multimap<Moment, StoryFact>& reports, Moment moment) {
  std::vector<StoryFact> changes;
  for (auto report = reports.begin(), end = reports.upper_bound(moment); report != end; ++report) {
    StoryFact fact = report->second;
    if (!changes.empty() && fact.authority != Authority::person) {
      const StoryFact& last = changes.back();
      const auto fits = [](std::string_view a, std::string_view b) { return a.empty() || b.empty() || a == b; };
      if (fits(fact.who, last.who) && fits(fact.value, last.value)) {
        fact.who = std::max(fact.who, last.who);
        fact.value = std::max(fact.value, last.value);
      }
      const bool is_overruled = last.authority == Authority::person && last.since.volume == fact.since.volume;
      if (is_overruled || (fact.who == last.who && fact.value == last.value)) {
        continue;
      }
    }
    changes.push_back(std::move(fact));
  }
  return changes;
}

}  // namespace

Cast::Cast(const Glossary& glossary, std::span<const StoryFact> facts) : m_glossary(glossary) {
  for (const GlossaryEntry& entry : glossary.entries()) {
    m_entries.emplace(entry.source, &entry);
  }
  for (const StoryFact& fact : facts) {
    learn(fact);
  }
}

void Cast::learn(StoryFact fact) {
  fact.who = name_of(fact.who);
  fact.whom = name_of(fact.whom);
  if (fact.trait == Trait::narrator && !(fact.who.empty() && fact.value.empty())) {
    m_narrators.emplace(fact.since, fact);
  } else if (!fact.value.empty() && fact.who != fact.whom) {
    m_reports[fact.who][{fact.trait, fact.whom}].emplace(fact.since, fact);
  }
}

void Cast::learn(const Summary& summary, Moment moment) {
  for (StoryFact fact : credible_facts(summary, m_glossary)) {
    fact.since = moment;
    learn(std::move(fact));
  }
}

std::string Cast::name_of(const std::string& spelling) const {
  // "Holmes." is Holmes, but "Holmes's landlady" is not.
  std::string name = compose_accents(spelling);
  const auto mentions = m_glossary.mentions_in(name);
  const bool is_entry = mentions.size() == 1 && trim(name.substr(mentions[0].at + mentions[0].size), ".,;: ").empty();
  return is_entry ? m_glossary.main_entry(*mentions[0].entry).source : name;
}

Character Cast::character(const std::string& name, Moment moment) const {
  Character card = blank_card(name);
  const auto topics = m_reports.find(name);
  if (topics == m_reports.end()) {
    return card;
  }
  for (const auto& [topic, reports] : topics->second) {
    if (const std::vector<StoryFact> changes = changes_among(reports, moment); !changes.empty()) {
      card.facts.push_back(changes.back());
      if (topic.first == Trait::gender && card.gender == Gender::unknown) {
        card.gender = parse_gender(changes.back().value);
      }
    }
  }
  return card;
}

Character Cast::narrator(Moment moment) const {
  const std::vector<StoryFact> changes = narrators_among(m_narrators, moment);
  if (changes.empty()) {
    return {};
  }
  Character card = character(changes.back().who, moment);
  if (card.gender == Gender::unknown) {
    card.gender = parse_gender(changes.back().value);
  }
  return card;
}

std::vector<Character> Cast::history() const {
  std::map<std::string, std::vector<StoryFact>> facts;
  for (const auto& [name, entry] : m_entries) {
    if (is_character(*entry) && &m_glossary.main_entry(*entry) == entry) {
      facts.try_emplace(name);
    }
  }
  for (const auto& [name, topics] : m_reports) {
    for (const auto& [topic, reports] : topics) {
      std::ranges::move(changes_among(reports, k_end_of_story), std::back_inserter(facts[name]));
    }
  }
  for (StoryFact& fact : narrators_among(m_narrators, k_end_of_story)) {
    facts[fact.who].push_back(fact);
  }

  std::vector<Character> cards;
  for (auto& [name, known] : facts) {
    std::ranges::stable_sort(known, {}, &StoryFact::since);
    cards.push_back(character(name, k_end_of_story));
    cards.back().facts = std::move(known);
  }
  return cards;
}

Character Cast::blank_card(const std::string& name) const {
  const auto entry = m_entries.find(name);
  return entry == m_entries.end() ? Character{name} : Character{name, entry->second, entry->second->gender};
}

std::vector<StoryFact> credible_facts(const Summary& summary, const Glossary& glossary) {
  const auto is_known = [&](const std::string& name) {
    const auto introduces = [&](const StoryFact& fact) { return fact.trait == Trait::gender && fact.who == name; };
    return std::ranges::any_of(summary.facts, introduces) || !glossary.find_in(name).empty();
  };
  std::vector<StoryFact> facts;
  for (StoryFact fact : summary.facts) {
    if (fact.trait == Trait::narrator && !is_known(fact.who)) {
      fact.who.clear();
    }
    if (fact.trait != Trait::address || (is_known(fact.who) && is_known(fact.whom))) {
      facts.push_back(std::move(fact));
    }
  }
  return facts;
}

std::string describe_fact(const StoryFact& fact, const Language& target) {
  switch (fact.trait) {
    case Trait::gender:
      return fmt::format("{} is {}", fact.who, fact.value);
    case Trait::speech:
      return fmt::format("{} speaks: {}", fact.who, fact.value);
    case Trait::narrator:
      return fmt::format("The narrator is {}", fact.who.empty() ? fact.value : fact.who);
    case Trait::address:
      break;
  }
  const auto* pronouns = std::ranges::find_if(
      k_second_persons, [&](const SecondPerson& each) { return is_one_of(target.code, each.languages); });
  const std::string line = fmt::format("{} addresses {} {}ly", fact.who, fact.whom, fact.value);
  return pronouns == k_second_persons.end()
             ? line
             : fmt::format("{} ({})", line, fact.value == k_formal ? pronouns->formal : pronouns->informal);
}

}  // namespace tomeglot
