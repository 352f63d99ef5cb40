#include "manuscript/manuscript_builder.hpp"

#include <algorithm>
#include <unordered_map>

#include "container/codecs.hpp"
#include "manuscript/elements.hpp"
#include "manuscript/notes.hpp"
#include "manuscript/reshaping.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using LooseChapter = std::vector<LooseBlock>;

std::vector<LooseChapter> split_into_chapters(std::vector<LooseBlock> blocks) {
  std::vector<LooseChapter> chapters;
  bool has_prose = false;
  for (LooseBlock& block : blocks) {
    const bool is_major = block.level >= 1 && block.level <= 3 && block.cell == Block::Cell::none;
    if (chapters.empty() || block.starts_file || (is_major && has_prose)) {
      chapters.emplace_back();
      has_prose = false;
    }
    has_prose |= block.level == 0;
    chapters.back().push_back(std::move(block));
  }
  return chapters;
}

/// Only these are sure to be harmless, and valid, in every format.
bool is_web_address(std::string_view url) {
  const auto is_plain = [](char c) { return c > ' ' && c < '\x7F' && !contains("\"<>[\\]^`{|}", {&c, 1}); };
  return (url.starts_with("http://") || url.starts_with("https://") || url.starts_with("mailto:")) &&
         !url.ends_with("//") && std::ranges::all_of(url, is_plain);
}

class LinkResolver {
 public:
  explicit LinkResolver(std::vector<LooseChapter>& chapters) {
    for (size_t chapter = 0; chapter < chapters.size(); ++chapter) {
      for (LooseBlock& block : chapters[chapter]) {
        for (const std::string& place : block.places) {
          if (!block.inlines.empty() && !place.empty()) {
            m_targets.try_emplace(place, Target{chapter, &block});
          }
        }
      }
    }
  }

  /// A link that leads nowhere becomes plain text.
  void resolve(Block& block) {
    for (Inline& each : block.inlines) {
      const auto target = m_targets.find(each.link);
      if (each.kind == Inline::Kind::text && target != m_targets.end()) {
        std::string& id = target->second.block->id;
        id = id.empty() ? fmt::format("place{}", ++m_count) : id;
        each.link = "#" + id;
        each.index = target->second.chapter;
      } else if (each.kind != Inline::Kind::text || !is_web_address(each.link)) {
        each.link.clear();
      }
    }
  }

 private:
  struct Target {
    size_t chapter;
    Block* block;
  };

  std::unordered_map<std::string, Target> m_targets;
  size_t m_count = 0;
};

std::string text_of_description(const XmlNode& element) {
  return join(blocks_of_page(element, ""), " ", &Block::text);
}

}  // namespace

void ManuscriptBuilder::add_head(const XmlNode& root, const std::string& path) {
  const bool has_authors = !m_manuscript.authors.empty();
  const auto fill = [](std::string& field, std::string_view text) { field = field.empty() ? tidy_line(text) : field; };
  for (const XmlNode& node : root.find("head").children) {
    if (node.name == "title") {
      fill(m_manuscript.title, node.inner_text());
    } else if (node.name == "desc") {
      fill(m_manuscript.description, text_of_description(node));
    } else if (node.attribute("name") == "description") {
      fill(m_manuscript.description, node.attribute("content"));
    } else if (node.attribute("name") == "author" && !has_authors && !is_blank(node.attribute("content"))) {
      m_manuscript.authors.push_back(tidy_line(node.attribute("content")));
    } else if (node.attribute("rel") == "cover") {
      fill(m_cover, resolve_url(path, node.attribute("href")));
    }
  }
}

void ManuscriptBuilder::add(std::vector<LooseBlock> blocks) {
  std::ranges::move(blocks, std::back_inserter(m_blocks));
}

Manuscript ManuscriptBuilder::finish(const std::string& name, const LanguagePair& languages, BilingualLayout layout,
                                     const FileReader& read_file) {
  Manuscript& manuscript = m_manuscript;
  manuscript.title = manuscript.title.empty() ? tidy_line(name) : manuscript.title;
  manuscript.languages = languages;
  manuscript.cover = m_cover.empty() ? std::nullopt : load_picture(m_cover, read_file);

  // The same book gets the same identifier as it grows or is corrected, so that a library replaces its copy.
  const bool is_bilingual = std::ranges::any_of(m_blocks, &Block::is_source);
  manuscript.uuid =
      uuid_for(fmt::format("{} {} {} {}", name, join(manuscript.authors, " "), languages.target.tag, is_bilingual));

  std::vector<LooseChapter> notes = take_out_notes(m_blocks);
  const auto complete = [&](std::vector<LooseBlock>& blocks, BilingualLayout wanted) {
    load_pictures(blocks, read_file);
    lay_out(blocks, wanted);
    blocks = reshaped(std::move(blocks), languages.target.spaces_between_sentences ? " " : "");
  };
  complete(m_blocks, layout);
  for (LooseChapter& note : notes) {
    complete(note, layout == BilingualLayout::columns ? BilingualLayout::source_first : layout);
    note.resize(std::max<size_t>(note.size(), 1));
  }
  std::vector<LooseChapter> chapters = split_into_chapters(std::move(m_blocks));
  LinkResolver links(chapters);
  const auto resolve_all = [&](std::vector<LooseChapter>& groups) {
    for (LooseChapter& group : groups) {
      std::ranges::for_each(group, [&](Block& block) { links.resolve(block); });
    }
  };
  resolve_all(chapters);
  resolve_all(notes);
  const auto finished = [](const LooseChapter& group) { return std::vector<Block>(group.begin(), group.end()); };
  manuscript.chapters = transformed(chapters, finished);
  manuscript.notes = transformed(notes, finished);
  return std::move(manuscript);
}

std::optional<size_t> ManuscriptBuilder::load_picture(const std::string& path, const FileReader& read_file) {
  const auto [known, is_new] = m_pictures.try_emplace(path);
  if (!is_new) {
    return known->second;
  }
  std::optional<std::string> bytes;
  if (path.starts_with("data:")) {
    bytes = from_base64(std::string_view(path).substr(path.find(',') + 1));
  } else if (!is_external(path)) {
    bytes = read_file(path);
  }
  if (auto picture = bytes ? recognise_picture(std::move(*bytes)) : std::nullopt) {
    known->second = m_manuscript.pictures.size();
    m_manuscript.pictures.push_back(std::move(*picture));
  } else {
    ++m_manuscript.pictures_left_out;
  }
  return known->second;
}

void ManuscriptBuilder::load_pictures(std::vector<LooseBlock>& blocks, const FileReader& read_file) {
  for (LooseBlock& block : blocks) {
    for (Inline& each : block.inlines) {
      if (each.kind != Inline::Kind::picture) {
        continue;
      }
      if (const auto picture = load_picture(each.link, read_file)) {
        each.index = *picture;
      } else {
        each = {.text = fmt::format("[{}]", each.text.empty() ? "…" : each.text)};
      }
    }
  }
}

}  // namespace tomeglot
