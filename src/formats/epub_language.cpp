#include "formats/epub_language.hpp"

#include "util/strings.hpp"

namespace tomeglot {
namespace {

class Declarer {
 public:
  Declarer(const XmlEntry& entry, const Language& language) : m_entry(entry), m_language(language) {}

  std::vector<Splice> declare() {
    const XmlNode& root = m_entry.root;
    if (root.name == "html") {
      declare_page(root);
    } else if (root.name == "package") {
      declare_package(root);
    } else if (root.name == "ncx") {
      retag(root);
    }
    return std::move(m_splices);
  }

 private:
  void set(const XmlNode& element, std::string_view name, std::string_view value) {
    m_splices.push_back(set_attribute(m_entry.bytes, element, name, value));
  }

  bool retag(const XmlNode& element) {
    const size_t before = m_splices.size();
    for (const std::string_view name : {"lang", "xml:lang"}) {
      if (element.has_attribute(name)) {
        set(element, name, m_language.tag);
      }
    }
    return m_splices.size() > before;
  }

  void set_direction(const XmlNode& element, std::string_view name, bool may_add) {
    if (element.has_attribute(name) || (may_add && m_language.right_to_left)) {
      set(element, name, m_language.right_to_left ? "rtl" : "ltr");
    }
  }

  void declare_page(const XmlNode& html) {
    if (!retag(html)) {
      set(html, "xml:lang", m_language.tag);
    }
    set_direction(html, "dir", true);
    for (const XmlNode* body : html.find_all("body")) {
      retag(*body);
      set_direction(*body, "dir", false);
    }
    // The page is written as UTF-8, whatever it was.
    for (const XmlNode* meta : html.find_all("meta")) {
      const std::string type = ascii_lower(meta->attribute("content"));
      if (meta->has_attribute("charset") && ascii_lower(meta->attribute("charset")) != "utf-8") {
        set(*meta, "charset", "utf-8");
      } else if (meta->has_attribute("http-equiv") && contains(type, "charset=") && !contains(type, "utf-8")) {
        set(*meta, "content", "text/html; charset=utf-8");
      }
    }
  }

  void declare_package(const XmlNode& package) {
    retag(package);
    if (const auto languages = package.find_all("language"); !languages.empty() && !languages[0]->children.empty()) {
      m_splices.push_back({languages[0]->content, m_language.tag});
    }
    for (const XmlNode* spine : package.find_all("spine")) {
      set_direction(*spine, "page-progression-direction", package.attribute("version").starts_with('3'));
    }
  }

  const XmlEntry& m_entry;
  const Language& m_language;
  std::vector<Splice> m_splices;
};

}  // namespace

std::vector<Splice> declare_language(const XmlEntry& entry, const Language& language) {
  return Declarer(entry, language).declare();
}

}  // namespace tomeglot
