#include "container/xml_entry.hpp"

#include "container/codecs.hpp"
#include "container/limits.hpp"
#include "container/tag_soup.hpp"
#include "util/strings.hpp"

namespace tomeglot {

std::string read_entry(const ZipArchive& archive, const std::string& path) {
  auto bytes = archive.read(path);
  if (!bytes) {
    throw InputError("{}: the book lists {}, which is missing from it", archive.name(), path);
  }
  return std::move(*bytes);
}

XmlEntry read_xml_entry(const ZipArchive& archive, const std::string& path) {
  const std::string name = fmt::format("{}: {}", archive.name(), path);
  XmlEntry entry{path, read_entry(archive, path)};
  TextAllowance(name).spend_on_markup(entry.bytes);
  entry.bytes = xml_to_utf8(std::move(entry.bytes), name);
  entry.root = parse_or_mend_xml(entry.bytes, name);
  return entry;
}

std::string find_entry(const ZipArchive& archive, const std::string& from, std::string_view url) {
  std::string path = resolve_url(from, url);
  if (archive.contains(path)) {
    return path;
  }
  const std::string unescaped =
      resolve_url(from, replace_all(replace_all(replace_all(url, "%", "%25"), "#", "%23"), "?", "%3F"));
  return archive.contains(unescaped) ? unescaped : archive.find_like(path).value_or(path);
}

}  // namespace tomeglot
