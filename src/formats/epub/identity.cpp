#include "formats/epub/identity.hpp"

#include <algorithm>

#include "container/codecs.hpp"
#include "formats/html/page_language.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_idpf_scrambling = "http://www.idpf.org/2008/embedding";
constexpr std::string_view k_adobe_scrambling = "http://ns.adobe.com/pdf/enc#RC";
constexpr size_t k_uuid_bytes = 16;

/// Empty unless the identifier is a UUID.
std::string bytes_of_uuid(std::string_view identifier) {
  const std::string digits = replace_all(trim(identifier.substr(identifier.rfind(':') + 1)), "-", "");
  std::string escaped;
  for (size_t at = 0; at < digits.size(); at += 2) {
    escaped += "%" + digits.substr(at, 2);
  }
  const std::string bytes = decode_percents(escaped);
  return digits.size() == 2 * k_uuid_bytes && bytes.size() == k_uuid_bytes ? bytes : "";
}

std::string idpf_key(std::string identifier) {
  std::erase_if(identifier, is_ascii_space);
  return sha1(identifier);
}

bool is_unique_identifier(const XmlNode& identifier, const XmlNode& package) {
  return identifier.attribute("id") == package.attribute("unique-identifier");
}

}  // namespace

EpubIdentity::EpubIdentity(const EpubPackage& package, const Edition& edition) : m_edition(edition) {
  const XmlNode& root = package.file.root;
  for (const XmlNode* identifier : root.find_all("identifier")) {
    const std::string text(trim(identifier->inner_text()));
    const bool is_unique = is_unique_identifier(*identifier, root);
    m_old = is_unique ? text : m_old;
    m_old_uuid = !bytes_of_uuid(text).empty() && (is_unique || m_old_uuid.empty()) ? bytes_of_uuid(text) : m_old_uuid;
  }
  const bool can_rescramble = std::ranges::all_of(package.scrambled, [&](const auto& font) {
    return font.second == k_idpf_scrambling || (font.second == k_adobe_scrambling && !m_old_uuid.empty());
  });
  if (can_rescramble && !m_old.empty()) {
    m_new = "urn:uuid:" + uuid_for(fmt::format("{} {} {}", m_old, edition.languages.target.tag, edition.bilingual));
  }
}

/// Programs differ in which UUID they take for a book's own, so all of them go.
void EpubIdentity::replace_identifiers(Splicer& file, const XmlNode& root) const {
  for (const XmlNode* identifier : root.find_all("identifier")) {
    if (!is_unique_identifier(*identifier, root) && bytes_of_uuid(identifier->inner_text()).empty()) {
      continue;
    }
    set_text(file, *identifier, *m_new);
    if (identifier->has_attribute("opf:scheme")) {
      set_attribute(file, *identifier, "opf:scheme", "uuid");
    }
    for (const XmlNode* meta : root.find_all("meta")) {
      if (meta->attribute("property") == "identifier-type" &&
          meta->attribute("refines") == fmt::format("#{}", identifier->attribute("id"))) {
        file.replace(meta->range, "");
      }
    }
  }
}

void EpubIdentity::declare_in_package(Splicer& file, const XmlNode& root) const {
  const Language& language = m_edition.languages.target;
  retag(file, root.shell(root.name), m_edition);
  for (const std::string_view name : {"title", "description"}) {
    std::ranges::for_each(root.find_all(name), [&](const XmlNode* element) { retag(file, *element, m_edition); });
  }
  if (const XmlNode& declared = root.find("language"); declared.exists()) {
    set_text(file, declared, language.tag);
  }
  if (m_new) {
    replace_identifiers(file, root);
  }

  // Vertical Japanese is paged from the right too.
  const XmlNode& spine = root.find("spine");
  const bool stays_vertical =
      !language.spaces_between_sentences && !m_edition.languages.source.spaces_between_sentences;
  const bool may_add = language.right_to_left && root.attribute("version").starts_with('3') && spine.exists();
  if (may_add || (spine.has_attribute("page-progression-direction") && !stays_vertical)) {
    set_attribute(file, spine, "page-progression-direction", direction_of(language));
  }
  for (const XmlNode* meta : root.find_all("meta")) {
    if (meta->attribute("name") == "primary-writing-mode" && !stays_vertical) {
      set_attribute(file, *meta, "content", language.right_to_left ? "horizontal-rl" : "horizontal-lr");
    }
  }
}

void EpubIdentity::declare_in_ncx(Splicer& file, const XmlNode& root) const {
  retag(file, root, m_edition);
  for (const XmlNode* meta : root.find_all("meta")) {
    if (m_new && meta->attribute("name") == "dtb:uid") {
      set_attribute(file, *meta, "content", *m_new);
    }
  }
}

std::optional<std::string> EpubIdentity::rescramble(std::string font, std::string_view algorithm) const {
  if (!m_new) {
    return std::nullopt;
  }
  const bool is_idpf = algorithm == k_idpf_scrambling;
  const size_t scrambled = std::min<size_t>(font.size(), is_idpf ? 1040 : 1024);
  for (const std::string& key :
       {is_idpf ? idpf_key(m_old) : m_old_uuid, is_idpf ? idpf_key(*m_new) : bytes_of_uuid(*m_new)}) {
    for (size_t at = 0; at < scrambled; ++at) {
      font[at] = static_cast<char>(font[at] ^ key[at % key.size()]);
    }
  }
  return font;
}

}  // namespace tomeglot
