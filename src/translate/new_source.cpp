#include "translate/new_source.hpp"

#include "project/source.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// A few paragraphs that no person has touched are quickly done again.
bool is_destructive(const SourceOverlap& overlap) {
  constexpr size_t k_few = 3;
  constexpr size_t k_many = 20;
  const size_t gone = overlap.translated.paragraphs_missing;
  const bool has_edits = overlap.edits_gone > 0;
  return overlap.translated.is_mostly_missing() &&
         (overlap.book.is_mostly_missing() ? gone >= k_few || has_edits : gone >= (has_edits ? k_few : k_many));
}

}  // namespace

void prepare_for_source(Project& project, const Source& source, Observer& observer) {
  if (project.store().identify_units(source.book())) {
    return;
  }
  if (const SourceOverlap overlap = project.store().overlap_with(source.book()); is_destructive(overlap)) {
    const bool is_another = overlap.book.is_mostly_missing();
    const std::string cause = fmt::format(
        "{}: this seems to be {} the one in {}: it lacks {} of the {}{}", path_text(source.path),
        is_another ? "another book than" : "only a part of", path_text(project.folder()),
        overlap.translated.paragraphs_missing, count_of(overlap.translated.paragraphs, "translated paragraph"),
        overlap.edits_gone > 0 ? fmt::format(", {} of them edited", overlap.edits_gone) : "");
    observer.notice(cause);
    if (!observer.agrees("Take it as the new version of that book?").value_or(false)) {
      throw InputError(
          "{}: nothing was changed. {}, or add --yes to take it as the new version of the project's book",
          path_text(source.path),
          is_another ? "Give it a project of its own with --project" : "Download it again if it is cut off");
    }
  }
  project.back_up(observer);
}

void tell_of_source(const UnitSync& sync, Observer& observer) {
  if (sync.added + sync.retired + sync.restyled == 0) {
    return;
  }
  observer.notice(fmt::format(
      "The source has changed: {} new or edited, {} gone{}. The rest is kept", count_of(sync.added, "paragraph"),
      sync.retired, sync.restyled > 0 ? fmt::format(", {} with only other typography or markup", sync.restyled) : ""));
  const auto& [restyled, changed, displaced] = sync.edits;
  std::vector<std::string> fates;
  for (const auto& [count, fate] :
       {std::pair(restyled, "still in the book, with the same words in the source"),
        std::pair(changed, "still in the book, with a finding, as the source has other words"),
        std::pair(displaced, "kept in a finding, as the paragraph is gone")}) {
    if (count > 0) {
      fates.push_back(fmt::format("{} {}", count, fate));
    }
  }
  if (!fates.empty()) {
    observer.notice(fmt::format("That touches {} of yours: {}", count_of(restyled + changed + displaced, "edit"),
                                join(fates, "; ")));
  }
}

}  // namespace tomeglot
