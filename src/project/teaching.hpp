#pragma once

#include "project/project.hpp"
#include "story/lessons.hpp"

namespace tomeglot {

/// Keeps the lessons of a project and its series up to date with the edits. The project must outlive it.
class Teacher {
 public:
  explicit Teacher(Project& project) : m_project(project) {}

  /// Cheap unless another connection has changed an edit.
  const Lessons& lessons();

 private:
  Project& m_project;
  std::optional<Lessons> m_lessons;
  std::pair<int64_t, int64_t> m_writes;  ///< to the project and to its series
  uint64_t m_edits = 0;                  ///< their hash
  std::optional<SeriesMemory> m_inherited;
};

/// It holds for the whole series.
void set_lesson_dropped(Project& project, std::string_view id, bool is_dropped);

/// The project's translated paragraphs and word choices.
void add_teachings(Project& project, SeriesMemory& memory);

/// Brings what the series has of this volume up to date, if it has been edited since. No run is needed for that.
void hand_on_edits(Project& project);

/// The same for its other volumes, as far as their projects are still where they were.
void collect_edits_of_series(Project& project);

}  // namespace tomeglot
