#include "project/series_handle.hpp"

#include "store/series_store.hpp"
#include "util/strings.hpp"

namespace tomeglot {

SeriesHandle::SeriesHandle(const fs::path& folder) : m_project(m_scratch.file("project"), Project::Access::run) {
  m_project.set_series(folder, 0);
  const std::string languages = store().property(Property::languages);  // "en to ru"
  const std::vector<std::string_view> words = split(languages, ' ');
  m_project.store().set_property(Property::source_language, words.front());
  m_project.store().set_property(Property::target_language, words.back());
}

}  // namespace tomeglot
