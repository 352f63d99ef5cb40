#include "ledger/matching.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace tomeglot::ledger {
namespace {

// What a letter that is struck out becomes. They differ, so that two such never match.
constexpr char16_t k_struck_in_file = 0;
constexpr char16_t k_struck_in_units = 1;

using LetterView = std::u16string_view;

LetterView view_of(const Letters& letters, LetterRange range) {
  return LetterView(letters).substr(range.begin, range.size());
}

uint64_t hash_of(const Letters& letters, LetterRange range) {
  return std::hash<LetterView>()(view_of(letters, range));
}

/// The runs that are not struck out, and have at least so many letters.
std::vector<LetterRange> open_runs(const Letters& letters, size_t shortest = 1) {
  std::vector<LetterRange> runs;
  const char16_t* data = letters.c_str();
  for (size_t at = 0, size = letters.size(); at < size; ++at) {
    const size_t begin = at;
    while (data[at] > k_struck_in_units) {
      ++at;
    }
    if (at - begin >= shortest) {
      runs.push_back({begin, at});
    }
  }
  return runs;
}

bool strike_if_same(Letters& file, LetterRange in_file, Letters& read, LetterRange in_read) {
  if (view_of(file, in_file) != view_of(read, in_read)) {
    return false;
  }
  std::fill_n(file.data() + in_file.begin, in_file.size(), k_struck_in_file);
  std::fill_n(read.data() + in_read.begin, in_read.size(), k_struck_in_units);
  return true;
}

std::vector<uint64_t> hashes_of_pieces(const LetterRow& row, size_t count) {
  std::vector<uint64_t> hashes(count);
  for (size_t index = 0; index < count; ++index) {
    hashes[index] = hash_of(row.letters, row.pieces[index]);
  }
  return hashes;
}

std::vector<CommonItem> strike_pieces_in_order(LetterRow& file, LetterRow& read, size_t count) {
  std::vector<CommonItem> anchors;
  for (const CommonItem& item :
       common_items(hashes_of_pieces(file, file.pieces.size()), hashes_of_pieces(read, count))) {
    if (strike_if_same(file.letters, file.pieces[item.before], read.letters, read.pieces[item.after])) {
      anchors.push_back(item);
    }
  }
  return anchors;
}

void strike_pieces_anywhere(LetterRow& file, LetterRow& read, size_t first, size_t shortest = 1) {
  std::unordered_map<uint64_t, std::vector<LetterRange>> waiting;
  for (size_t index = first; index < read.pieces.size(); ++index) {
    if (const LetterRange piece = read.pieces[index];
        piece.size() >= shortest && read.letters[piece.begin] != k_struck_in_units) {
      waiting[hash_of(read.letters, piece)].push_back(piece);
    }
  }
  for (const LetterRange& piece : file.pieces) {
    const auto same = waiting.find(hash_of(file.letters, piece));
    if (same != waiting.end() && !same->second.empty() &&
        strike_if_same(file.letters, piece, read.letters, same->second.back())) {
      same->second.pop_back();
    }
  }
}

/// Finds the open runs of one length in a file. It holds only some, which is enough to meet a slightly longer match.
class RunIndex {
 public:
  RunIndex(const Letters& file, size_t length) : m_file(file), m_length(length) {
    for (const LetterRange& run : open_runs(file, length)) {
      for (size_t at = run.begin; at + length <= run.end; at += length / 4) {
        m_starts.emplace_back(hash_of(file, {at, at + length}), at);
      }
    }
    std::ranges::sort(m_starts);
  }

  /// The next after `cursor`, or else the first. It gives up early on text that repeats itself without end.
  std::optional<size_t> find(LetterView run, size_t cursor) const {
    constexpr int k_most_tries = 16;
    const uint64_t hash = std::hash<LetterView>()(run);
    for (const size_t from : {cursor, size_t{0}}) {
      auto start = std::lower_bound(m_starts.begin(), m_starts.end(), std::pair(hash, from));
      for (int tries = 0; tries < k_most_tries && start != m_starts.end() && start->first == hash; ++tries, ++start) {
        if (view_of(m_file, {start->second, start->second + m_length}) == run) {
          return start->second;
        }
      }
    }
    return std::nullopt;
  }

 private:
  const Letters& m_file;
  size_t m_length;
  std::vector<std::pair<uint64_t, size_t>> m_starts;
};

/// Strikes out all that is the same on both sides of two places, and returns where that ends.
CommonItem strike_around(Letters& file, Letters& read, CommonItem at) {
  for (; at.before > 0 && at.after > 0 && file[at.before - 1] == read[at.after - 1]; --at.before) {
    --at.after;
  }
  const auto ends = std::mismatch(file.data() + at.before, file.data() + file.size(), read.data() + at.after,
                                  read.data() + read.size());
  const CommonItem end{static_cast<size_t>(ends.first - file.data()), static_cast<size_t>(ends.second - read.data())};
  strike_if_same(file, {at.before, end.before}, read, {at.after, end.after});
  return end;
}

/// It follows the units and searches the file. The other way round, a lost paragraph would take the unit of its twin.
void strike_runs(Letters& file, Letters& read, size_t length) {
  const std::vector<LetterRange> runs = open_runs(read, length);
  if (runs.empty()) {
    return;
  }
  const RunIndex index(file, length);
  size_t cursor = 0;
  for (const LetterRange& run : runs) {
    for (size_t at = run.begin; at + length <= run.end;) {
      if (const auto found = index.find(view_of(read, {at, at + length}), cursor)) {
        const CommonItem end = strike_around(file, read, {*found, at});
        cursor = end.before;
        at = end.after;
      } else {
        ++at;
      }
    }
  }
}

/// What is still open may be scraps that a reader has moved, such as a drop cap. A run is missing unless the letters
/// that are left over in the units make up all of it.
std::vector<LetterRange> runs_not_made_up(const Letters& file, const Letters& read) {
  std::unordered_map<char16_t, ptrdiff_t> spare;
  const auto add = [&](LetterView letters, ptrdiff_t step) {
    bool is_enough = true;
    for (const char16_t letter : letters) {
      is_enough &= (spare[letter] += step) >= 0;
    }
    return is_enough;
  };
  for (const LetterRange& run : open_runs(read)) {
    add(view_of(read, run), 1);
  }
  std::vector<LetterRange> missing;
  for (const LetterRange& run : open_runs(file)) {
    if (!add(view_of(file, run), -1)) {
      add(view_of(file, run), 1);
      missing.push_back(run);
    }
  }
  return missing;
}

}  // namespace

void LetterRow::add(std::string_view text) {
  const size_t begin = letters.size();
  letters += letters_of(text);
  pieces.push_back({begin, letters.size()});
}

Match match_letters(LetterRow visible, LetterRow exempt, LetterRow read, size_t in_order) {
  Match match{.anchors = strike_pieces_in_order(visible, read, in_order)};
  strike_pieces_anywhere(visible, read, in_order);
  for (const size_t length : {256, 64, 16, 8}) {
    strike_runs(visible.letters, read.letters, length);
  }
  // Exempt text takes only what the visible text has left. What is so short that it could match by chance comes last.
  strike_pieces_anywhere(exempt, read, 0, 8);
  strike_runs(exempt.letters, read.letters, 8);
  strike_runs(visible.letters, read.letters, 4);
  strike_pieces_anywhere(exempt, read, 0);
  match.missing = runs_not_made_up(visible.letters, read.letters);
  return match;
}

}  // namespace tomeglot::ledger
