#include "glossary/people.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace tomeglot {

std::vector<size_t> main_rows(const std::vector<GlossaryEntry>& rows) {
  std::vector<size_t> mains(rows.size());
  std::iota(mains.begin(), mains.end(), 0);
  if (std::ranges::all_of(rows, &std::string::empty, &GlossaryEntry::same_as)) {
    return mains;
  }
  std::map<std::string_view, size_t> places;
  for (size_t row = 0; row < rows.size(); ++row) {
    places.emplace(rows[row].source, row);
  }
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const Alias& alias : rows[row].aliases) {
      places.emplace(alias.source, row);
    }
  }
  const auto main_of = [&](size_t row) {
    while (mains[row] != row) {
      row = mains[row] = mains[mains[row]];
    }
    return row;
  };
  const auto rank = [&](size_t row) { return std::pair(!rows[row].same_as.empty(), row); };
  for (size_t row = 0; row < rows.size(); ++row) {
    if (!rows[row].same_as.empty()) {
      const size_t own = main_of(row);
      const size_t other = main_of(places.emplace(rows[row].same_as, row).first->second);
      mains[own] = mains[other] = rank(own) < rank(other) ? own : other;
    }
  }
  for (size_t row = 0; row < rows.size(); ++row) {
    mains[row] = main_of(row);
  }
  return mains;
}

void share_genders(std::vector<GlossaryEntry>& rows) {
  const std::vector<size_t> mains = main_rows(rows);
  const auto trust_in = [&](size_t row) {
    return std::tuple(rows[row].gender != Gender::unknown, rows[row].origin == Origin::person, mains[row] == row);
  };
  std::vector<size_t> trusted = mains;  // by the main row
  for (size_t row = 0; row < rows.size(); ++row) {
    trusted[mains[row]] = std::ranges::max(trusted[mains[row]], row, {}, trust_in);
  }
  for (size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].origin != Origin::person || rows[row].gender == Gender::unknown) {
      rows[row].gender = rows[trusted[mains[row]]].gender;
    }
  }
}

}  // namespace tomeglot
