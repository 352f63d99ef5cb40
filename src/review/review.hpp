#pragma once

#include "review/engines.hpp"

namespace tomeglot {

struct ReviewOptions {
  fs::path project;  ///< empty for the shelf of dropped books
  std::string host = "127.0.0.1";
  int port = 0;
  bool opens_browser = true;
  bool ends_when_unused = false;
  GivenSettings settings;
};

/// Serves the page until a signal comes or the user quits. `announce` gets its address. If the shelf is being served
/// already, that is the other server's address, and this returns at once.
void serve_review(const ReviewOptions& options, const std::function<void(const std::string&)>& announce);

}  // namespace tomeglot
