#pragma once

#include <set>

#include "dispatch/observer.hpp"
#include "project/kept_file.hpp"

namespace tomeglot {

/// A save that deletes or retranslates so many rows that it may be an accident, such as one column sorted alone.
/// It is not taken in until a person has agreed.
struct MassChange {
  std::string id;  ///< of the save, so that a yes cannot hold for a later one
  std::string headline;
  std::vector<std::string> lines;
};

/// The ids of those that a person has agreed to.
using AgreedChanges = std::set<std::string>;

/// `keys_in_use` gives the rows that finished work rests on; the others are still being weeded. Without it, all count.
std::optional<MassChange> find_mass_change(const fs::path& file, const FileState& state,
                                           const std::function<std::set<std::string>()>& keys_in_use = {});

/// Lists each and asks. Throws unless the answer is yes.
AgreedChanges ask_about(const std::vector<MassChange>& changes, Observer& observer);

/// For where there is nobody to ask.
void require_agreed(const std::optional<MassChange>& change, const AgreedChanges& agreed);

}  // namespace tomeglot
