#pragma once

#include <map>
#include <string>
#include <string_view>

namespace tomeglot {

/// Reads references such as `&nbsp;` and `&#8212;` as HTML does. An unknown one stays as it is.
class EntityDecoder {
 public:
  std::string decode(std::string_view text);

 private:
  std::map<std::string, std::string, std::less<>> m_seen;
};

/// In a document with no DTD, writes as numbers the entities that XML itself does not know.
std::string with_known_entities(std::string xml);

}  // namespace tomeglot
