#pragma once

#include "formats/edition.hpp"
#include "formats/epub/package.hpp"

namespace tomeglot {

/// A translation is another book, or a library would take it for its original. Scrambled fonts are keyed to the
/// identifier, so they change with it; if we do not know how one is scrambled, the identifier stays.
class EpubIdentity {
 public:
  EpubIdentity(const EpubPackage& package, const Edition& edition);

  /// Also declares the language and the direction.
  void declare_in_package(Splicer& file, const XmlNode& root) const;
  void declare_in_ncx(Splicer& file, const XmlNode& root) const;

  /// Nothing if it stays as it is.
  std::optional<std::string> rescramble(std::string font, std::string_view algorithm) const;

 private:
  void replace_identifiers(Splicer& file, const XmlNode& root) const;

  const Edition& m_edition;
  std::string m_old;
  std::string m_old_uuid;
  std::optional<std::string> m_new;
};

}  // namespace tomeglot
