#include "formats/edition.hpp"

#include "util/strings.hpp"

namespace tomeglot {

bool Edition::leaves_vertical_writing() const {
  return is_one_of(languages.source.code, "ja ko mn yue zh") && !is_one_of(languages.target.code, "ja yue zh");
}

}  // namespace tomeglot
