#include "store/matching.hpp"

#include <unordered_map>

#include "util/hash.hpp"

namespace tomeglot {
namespace {

struct Reach {
  size_t before;
  size_t after;
};

uint64_t fingerprint(std::span<const std::string> texts, size_t index, Reach reach) {
  uint64_t hash = stable_hash(texts[index]);
  if (reach.before > 0 && index > 0) {
    hash = stable_hash(texts[index - 1], stable_hash("\n<", hash));
  }
  if (reach.after > 0 && index + 1 < texts.size()) {
    hash = stable_hash(texts[index + 1], stable_hash("\n>", hash));
  }
  return hash;
}

}  // namespace

std::vector<std::optional<size_t>> match_texts(std::span<const std::string> known, std::span<const std::string> fresh) {
  std::vector<std::optional<size_t>> matches(fresh.size());
  std::vector<bool> taken(known.size());
  for (const Reach reach : {Reach{1, 1}, Reach{1, 0}, Reach{0, 1}, Reach{0, 0}}) {
    std::unordered_map<uint64_t, std::vector<size_t>> free;  // the earliest is last
    for (size_t index = known.size(); index-- > 0;) {
      if (!taken[index]) {
        free[fingerprint(known, index, reach)].push_back(index);
      }
    }
    for (size_t index = 0; index < fresh.size(); ++index) {
      const auto found = matches[index] ? free.end() : free.find(fingerprint(fresh, index, reach));
      if (found != free.end() && !found->second.empty() && known[found->second.back()] == fresh[index]) {
        matches[index] = found->second.back();
        taken[found->second.back()] = true;
        found->second.pop_back();
      }
    }
  }
  return matches;
}

}  // namespace tomeglot
