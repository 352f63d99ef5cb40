#pragma once

#include "platform/files.hpp"
#include "project/project.hpp"

namespace tomeglot {

/// A series' glossary, cards and history are reached through a project, and a series that has only learned has none.
/// This lends it one with no book, which is no volume and leaves no trace.
class SeriesHandle {
 public:
  /// The series must exist.
  explicit SeriesHandle(const fs::path& folder);

  Project& project() { return m_project; }
  SeriesStore& store() { return *m_project.series(); }

 private:
  ScratchFolder m_scratch;
  Project m_project;
};

}  // namespace tomeglot
