#pragma once

#include <optional>
#include <string>

namespace tomeglot {

struct Picture {
  std::string bytes;
  std::string extension;  ///< without its dot
  std::string media_type;
  int width = 0;  ///< in pixels
  int height = 0;
};

/// By its content. Nothing unless it is a PNG, JPEG, GIF or SVG picture, which are those that all our formats take.
std::optional<Picture> recognise_picture(std::string bytes);

}  // namespace tomeglot
