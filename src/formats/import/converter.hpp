#pragma once

#include <string>
#include <vector>

#include "platform/files.hpp"

namespace tomeglot {

/// Has other programs read a book. They get a copy under a name of ours, so that no name of a user's can be taken for
/// an option. What they write lasts as long as this object.
class Conversion {
 public:
  /// Programs go by the extension of `copy`. `advice` says how to get them.
  Conversion(std::string_view bytes, const fs::path& name, std::string_view copy, std::string advice);

  /// Runs `program OPTIONS copy output LAST_OPTIONS`, and returns what it wrote to the file `output`.
  std::string run(const std::string& program, std::vector<std::string> options, std::string_view output,
                  const std::vector<std::string>& last_options = {}) const;

  const ScratchFolder& folder() const { return m_folder; }

 private:
  ScratchFolder m_folder;
  std::string m_name;
  fs::path m_copy;
  std::string m_advice;
};

}  // namespace tomeglot
