#pragma once

#include <functional>
#include <map>

#include "manuscript/loose_blocks.hpp"
#include "text/bilingual_layout.hpp"

namespace tomeglot {

/// Gathers the pages of a book into a manuscript.
class ManuscriptBuilder {
 public:
  /// Gives the bytes of a file of the book.
  using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

  /// The title, authors, description and cover come from the first page that has them.
  void add_head(const XmlNode& root, const std::string& path);

  const std::vector<std::string>& authors() const { return m_manuscript.authors; }

  void add(std::vector<LooseBlock> blocks);

  /// `name` is the title of a book that has none.
  Manuscript finish(const std::string& name, const LanguagePair& languages, BilingualLayout layout,
                    const FileReader& read_file);

 private:
  std::optional<size_t> load_picture(const std::string& path, const FileReader& read_file);
  void load_pictures(std::vector<LooseBlock>& blocks, const FileReader& read_file);

  Manuscript m_manuscript;
  std::string m_cover;
  std::vector<LooseBlock> m_blocks;
  std::map<std::string, std::optional<size_t>> m_pictures;
};

}  // namespace tomeglot
