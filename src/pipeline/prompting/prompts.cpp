#include "pipeline/prompting/prompts.hpp"

#include <algorithm>
#include <set>

#include "book/reserved.hpp"
#include "text/charset.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

struct Placeholder {
  size_t at;
  std::string_view spelled;

  std::string name() const { return std::string(trim(spelled, "{} ")); }
};

std::vector<Placeholder> find_placeholders(std::string_view text) {
  std::vector<Placeholder> found;
  for (size_t at = text.find("{{"); at != std::string_view::npos;
       at = text.find("{{", at + found.back().spelled.size())) {
    const size_t end = text.find("}}", at);
    if (end == std::string_view::npos) {
      break;
    }
    found.push_back({at, text.substr(at, end + 2 - at)});
  }
  return found;
}

std::set<std::string> names_in(std::string_view text) {
  std::set<std::string> names;
  for (const Placeholder& placeholder : find_placeholders(text)) {
    names.insert(placeholder.name());
  }
  return names;
}

/// Only values that hold for the whole book may go into a system message, which keeps it in the server's cache.
void check_override(const fs::path& path, std::string_view text, std::string_view built_in) {
  std::set<std::string> known = names_in(built_in);
  const std::set<std::string> used = names_in(text);
  const bool is_review = is_one_of(path_text(path.filename()), "review.user.txt review-and-proofread.user.txt");
  if (is_review) {
    known.insert({"pairs", "paragraphs", "source"});
  }
  const std::string needed = known.contains("paragraphs") ? "paragraphs" : "source";
  if (known.contains(needed) && !used.contains(needed) && !(is_review && used.contains("pairs"))) {
    throw InputError("{}: this prompt needs {{{{{}}}}}, or the model would get no text", path_text(path), needed);
  }
  known.insert({"source_language", "target_language", "style", "naming", "brief", "guide"});
  for (const Placeholder& placeholder : find_placeholders(text)) {
    if (!known.contains(placeholder.name())) {
      throw InputError("{}:{}: {} is unknown. This prompt can use: {}", path_text(path),
                       std::ranges::count(text.substr(0, placeholder.at), '\n') + 1, placeholder.spelled,
                       join(std::vector(known.begin(), known.end()), ", "));
    }
  }
}

std::string fill_block(std::string_view block, const PromptValues& values) {
  const std::vector<Placeholder> placeholders = find_placeholders(block);
  std::string filled;
  size_t copied = 0;
  bool has_content = placeholders.empty();
  for (const Placeholder& placeholder : placeholders) {
    const auto value = values.find(placeholder.name());
    filled += block.substr(copied, placeholder.at - copied);
    if (value != values.end() && !value->second.empty()) {
      filled += defuse_tokens(value->second);
      has_content = true;
    }
    copied = placeholder.at + placeholder.spelled.size();
  }
  return has_content ? filled.append(block.substr(copied)) : "";
}

std::string style_guide_of(std::string_view tag) {
  return fmt::format("style-guide.{}.txt", tag);
}

bool is_style_guide(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, '.');
  const auto language = parts.size() == 3 ? Language::parse(parts[1]) : std::nullopt;
  return language && name == style_guide_of(language->tag);
}

}  // namespace

Prompts::Prompts(const fs::path& folder)
    : m_files{
#include "prompt_files.inc"
      } {
  if (folder.empty()) {
    return;
  }
  if (!fs::is_directory(folder)) {
    throw InputError("{}: there is no such folder of prompts. 'tomeglot prompts FOLDER' makes one", path_text(folder));
  }
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), fs::directory_iterator())) {
    if (extension_of(path) != ".txt" || path_text(path.filename()).starts_with('.')) {
      continue;
    }
    const std::string name = path_text(path.filename());
    const auto built_in = is_style_guide(name) ? m_files.try_emplace(name).first : m_files.find(name);
    if (built_in == m_files.end()) {
      throw InputError("{}: no prompt has this name. 'tomeglot prompts FOLDER' writes them all", path_text(path));
    }
    const std::string saved = decode_text(read_file(path, k_mebibyte), path_text(path));
    std::string text;
    for (const std::string_view line : split_lines(without_bom(saved))) {
      text.append(line.substr(0, line.find_last_not_of(k_ascii_spaces) + 1)).append("\n");
    }
    check_override(path, text, built_in->second);
    if (trim(text) != trim(built_in->second)) {
      m_changed.insert(built_in->first);
    }
    built_in->second = text;
  }
}

bool Prompts::is_changed(const std::string& prompt) const {
  return m_changed.contains(prompt + ".system.txt") || m_changed.contains(prompt + ".user.txt");
}

std::string Prompts::style_guide(const Language& target) const {
  const std::string name = style_guide_of(m_files.contains(style_guide_of(target.tag)) ? target.tag : target.code);
  return m_files.contains(name) ? fill(name, {{"target_language", target.name}}) : "";
}

std::string Prompts::fill(const std::string& file, const PromptValues& values) const {
  std::vector<std::string> blocks;
  for (std::string_view rest = trim(m_files.at(file)); !rest.empty();) {
    const std::string_view block = rest.substr(0, rest.find("\n\n"));
    if (std::string filled = fill_block(block, values); !filled.empty()) {
      blocks.push_back(std::move(filled));
    }
    rest = trim(rest.substr(block.size()), "\n");
  }
  return join(blocks, "\n\n");
}

}  // namespace tomeglot
