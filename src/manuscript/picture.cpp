#include "manuscript/picture.hpp"

#include <stb/stb_image.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "container/xml.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

struct BitmapKind {
  std::string_view signature;
  const char* extension;
  const char* media_type;
};

constexpr std::array<BitmapKind, 3> k_bitmap_kinds{
    {{"\x89PNG", "png", "image/png"}, {"\xFF\xD8\xFF", "jpg", "image/jpeg"}, {"GIF8", "gif", "image/gif"}}};

int drawing_side(std::string_view written) {
  constexpr double k_usual = 600;
  constexpr double k_largest = 1e5;
  const double side = std::strtod(std::string(written).c_str(), nullptr);
  return static_cast<int>(std::lround(side >= 1 && side <= k_largest && !written.ends_with('%') ? side : k_usual));
}

std::optional<Picture> recognise_drawing(std::string bytes) {
  XmlNode root;
  try {
    root = parse_xml(bytes, "");
  } catch (const InputError&) {
    return std::nullopt;
  }
  if (root.name != "svg") {
    return std::nullopt;
  }
  const std::vector<std::string_view> box = split(trim(root.attribute("viewBox")), ' ');
  return Picture{std::move(bytes), "svg", "image/svg+xml",
                 drawing_side(box.size() == 4 ? box[2] : root.attribute("width")),
                 drawing_side(box.size() == 4 ? box[3] : root.attribute("height"))};
}

}  // namespace

std::optional<Picture> recognise_picture(std::string bytes) {
  const auto* kind =
      std::ranges::find_if(k_bitmap_kinds, [&](const auto& k) { return bytes.starts_with(k.signature); });
  if (kind == k_bitmap_kinds.end()) {
    return recognise_drawing(std::move(bytes));
  }
  Picture picture{std::move(bytes), kind->extension, kind->media_type};
  const bool is_sound =
      stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(picture.bytes.data()),
                            static_cast<int>(picture.bytes.size()), &picture.width, &picture.height, nullptr) != 0;
  return is_sound && picture.width > 0 && picture.height > 0 ? std::optional(std::move(picture)) : std::nullopt;
}

}  // namespace tomeglot
