#include "exchange/reconciling.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "book/text_edits.hpp"

namespace tomeglot {
namespace {

/// Nothing if the two change the same words, or words side by side, in different ways.
std::optional<std::string> combine(const std::string& base, const std::string& ours, const std::string& theirs) {
  const std::vector<TextEdit> our_edits = edits_between(base, ours);
  Splicer result(base);
  for (const TextEdit& edit : our_edits) {
    result.replace(edit.before, std::string(edit.after.in(ours)));
  }
  for (const TextEdit& edit : edits_between(base, theirs)) {
    const auto clashes = [&](const TextEdit& other) {
      const bool is_same = other.before.begin == edit.before.begin && other.before.end == edit.before.end &&
                           other.after.in(ours) == edit.after.in(theirs);
      return !is_same && other.before.begin <= edit.before.end + 1 && edit.before.begin <= other.before.end + 1;
    };
    if (std::ranges::any_of(our_edits, clashes)) {
      return std::nullopt;
    }
    result.replace(edit.before, std::string(edit.after.in(theirs)));
  }
  return result.result();
}

/// The text that `returned` was most likely made from. Of two alike it is the older, and if none is like it, the
/// oldest: an edit that came since is then not replaced unseen.
const PastText& guess_base(const std::string& returned, std::span<const PastText> history) {
  const PastText* base = history.data();
  double best = 0.25;
  for (const PastText& past : history) {
    const double likeness = static_cast<double>(shared_weight(past.text, returned)) /
                            static_cast<double>(weight_of(past.text) + weight_of(returned) + 1);
    if (likeness > best) {
      best = likeness;
      base = &past;
    }
  }
  return *base;
}

}  // namespace

Reconciled reconcile(const std::string& returned, std::span<const PastText> history, bool starts_at_export) {
  using enum Reconciled::Outcome;
  const PastText& current = history.back();
  const auto has_had = [&](const std::string& text) { return std::ranges::count(history, text, &PastText::text) > 0; };
  if (!starts_at_export && plain_text(returned) == plain_text(current.text)) {
    return {edit, current.revision, returned};
  }
  // Its tags were carried over from today's text, so they need not stand as they once did.
  if (!starts_at_export && std::ranges::count(history, plain_text(returned),
                                              [](const PastText& past) { return plain_text(past.text); }) > 0) {
    return {outdated};
  }
  const PastText& base = starts_at_export ? history.front() : guess_base(returned, history);
  const std::span<const PastText> since(&base + 1, &current + 1);
  const auto count_by = [&](PastText::Author author) { return std::ranges::count(since, author, &PastText::author); };
  const bool has_other_changes = count_by(PastText::Author::this_file) < std::ssize(since);
  const auto both = has_other_changes ? combine(base.text, current.text, returned) : std::nullopt;
  if (has_had(returned) || (both && has_had(*both))) {
    return {known};
  }
  if (both) {
    return {both == returned ? edit : combined, current.revision, *both};
  }
  return {count_by(PastText::Author::someone_else) > 0 ? conflict : edit, base.revision, returned};
}

}  // namespace tomeglot
