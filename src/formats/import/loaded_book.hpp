#pragma once

#include <string>
#include <vector>

namespace tomeglot {

/// What the user should know of how a book was made into an EPUB. The message names the file.
struct SourceRemark {
  std::string message;
  bool is_loss = false;  ///< text is missing from the EPUB for no good reason, so no translation of it is complete
};

struct LoadedBook {
  std::string bytes;
  std::vector<SourceRemark> remarks;
};

}  // namespace tomeglot
