#include "project/mass_change.hpp"

#include <algorithm>

#include "project/project.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_how_to_go_back = "'tomeglot undo PROJECT' brings back the last good version";

bool is_many(const std::vector<RowChange>& losses, size_t rows) {
  constexpr size_t k_many_of_any = 20;
  constexpr size_t k_many_of_few = 5;  // if they are a third of all
  const auto deleted = static_cast<size_t>(std::ranges::count(losses, RowChange::Kind::deleted, &RowChange::kind));
  return losses.size() >= k_many_of_any || (losses.size() >= k_many_of_few && losses.size() * 3 >= rows) ||
         (deleted == rows && rows > 1);
}

}  // namespace

std::optional<MassChange> find_mass_change(const fs::path& file, const FileState& state,
                                           const std::function<std::set<std::string>()>& keys_in_use) {
  constexpr size_t k_most_listed = 40;
  std::vector<RowChange> losses = state.changes;
  std::erase_if(losses, [](const RowChange& change) { return !change.is_loss; });
  size_t rows = state.before.size();
  if (keys_in_use && losses.size() > 1) {
    const std::set<std::string> in_use = keys_in_use();
    std::erase_if(losses, [&](const RowChange& change) { return !in_use.contains(change.key); });
    rows = std::ranges::count_if(state.before, [&](const KeyedRow& row) { return in_use.contains(row.key); });
  }
  if (!is_many(losses, rows)) {
    return std::nullopt;
  }
  return MassChange{fingerprint(path_text(file.filename()) + state.bytes),
                    fmt::format("{}: many rows have changed at once ({}, of {})", path_text(file),
                                summary_of_changes(losses), state.before.size()),
                    lines_of_changes(losses, k_most_listed)};
}

AgreedChanges ask_about(const std::vector<MassChange>& changes, Observer& observer) {
  AgreedChanges ids;
  for (const MassChange& change : changes) {
    observer.notice(change.headline + ":");
    for (const std::string& line : change.lines) {
      observer.notice(line);
    }
    const auto agreed = observer.agrees("Apply these changes?");
    if (!agreed.value_or(false)) {
      throw InputError("{}, and nothing was applied. {}{}", change.headline,
                       agreed ? "" : "If you meant it, add --yes. If not, ", k_how_to_go_back);
    }
    ids.insert(change.id);
  }
  return ids;
}

void require_agreed(const std::optional<MassChange>& change, const AgreedChanges& agreed) {
  if (change && !agreed.contains(change->id)) {
    throw InputError("{}, which needs your yes first. A run lists them and asks, and so does Names on the page. Or {}",
                     change->headline, k_how_to_go_back);
  }
}

}  // namespace tomeglot
