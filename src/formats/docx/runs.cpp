#include "formats/docx/runs.hpp"

#include <algorithm>
#include <map>

#include "formats/docx/docx_syntax.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using NodeList = std::vector<XmlNode>;

bool is_words(const XmlNode& node) {
  return node.has_attribute(k_run_format) && !node.has_attribute(k_markup_before);
}

std::string markup_of(NodeList::const_iterator begin, NodeList::const_iterator end, std::string_view bytes) {
  std::string markup;
  std::for_each(begin, end, [&](const XmlNode& node) {
    markup.append(node.attribute(k_markup_before)).append(node.range.in(bytes)).append(node.attribute(k_markup_after));
  });
  return markup;
}

/// A field is a row of objects: begin, instruction, separate, what it shows, end.
XmlNode as_field(NodeList parts, size_t shown, std::string_view bytes) {
  const auto result = parts.begin() + static_cast<long>(shown);
  std::string instruction;
  std::for_each(parts.begin(), result,
                [&](const XmlNode& node) { instruction += node.attribute(k_field_instruction); });
  XmlNode field{.name = "data",
                .attributes = {{k_markup_before, markup_of(parts.begin(), result, bytes)},
                               {k_markup_after, markup_of(parts.end() - 1, parts.end(), bytes)},
                               {k_is_control, ""}},
                .range = {parts.front().range.begin, parts.back().range.end},
                .line = parts.front().line,
                .children = {std::move_iterator(result), std::move_iterator(parts.end() - 1)}};
  if (const std::vector<std::string_view> quoted = split(instruction, '"');
      contains(quoted[0], "HYPERLINK") && quoted.size() > 2) {
    field.name = "a";
    field.attributes.emplace_back("href", fmt::format("{}{}", contains(quoted[0], "\\l") ? "#" : "", quoted[1]));
  }
  join_runs(field, bytes);
  return field;
}

/// One that runs over several paragraphs, as a table of contents does, stays a row of objects.
NodeList with_fields(NodeList nodes, std::string_view bytes) {
  constexpr size_t k_deepest_field = 8;
  NodeList joined;
  std::vector<std::pair<size_t, size_t>> open;  // where each begins, and where what it shows does
  for (XmlNode& node : nodes) {
    const std::string border(node.attribute(k_field_border));
    joined.push_back(std::move(node));
    if (border == "begin" && open.size() < k_deepest_field) {
      open.emplace_back(joined.size() - 1, 0);
    } else if (border == "separate" && !open.empty()) {
      open.back().second = joined.size();
    } else if (border == "end" && !open.empty()) {
      const auto [begin, shown] = open.back();
      open.pop_back();
      NodeList parts(std::move_iterator(joined.begin() + static_cast<long>(begin)), std::move_iterator(joined.end()));
      const size_t result = shown > begin ? shown - begin : parts.size() - 1;
      joined.resize(begin);
      joined.push_back(as_field(std::move(parts), result, bytes));
    }
  }
  return joined;
}

/// Italics are never the paragraph's own look, so that they are seen as what they are.
XmlNode commonest_run(const NodeList& nodes) {
  std::map<std::string_view, size_t> looks;
  std::map<std::string_view, size_t> formats;
  const auto is_plain = [](const XmlNode& node) {
    return is_words(node) && node.name == "span" && node.attribute("style").empty();
  };
  for (const XmlNode& node : nodes) {
    if (is_plain(node)) {
      looks[node.attribute(k_own_look)] += node.children[0].text.size();
      formats[node.attribute(k_run_format)] += node.children[0].text.size();
    }
  }
  const auto commonest = std::ranges::max_element(nodes, {}, [&](const XmlNode& node) {
    return is_plain(node) ? std::pair(looks[node.attribute(k_own_look)], formats[node.attribute(k_run_format)])
                          : std::pair<size_t, size_t>();
  });
  return commonest != nodes.end() && is_plain(*commonest) ? commonest->shell("span") : XmlNode{.name = "span"};
}

bool look_alike(const XmlNode& first, const XmlNode& second) {
  return first.attribute(k_run_format) == second.attribute(k_run_format) ||
         (first.name == second.name && first.attribute(k_own_look) == second.attribute(k_own_look));
}

NodeList with_like_runs_joined(NodeList nodes) {
  NodeList joined;
  for (XmlNode& node : nodes) {
    // No one sees what a space looks like.
    const bool continues =
        !joined.empty() && is_words(joined.back()) && is_words(node) &&
        (look_alike(joined.back(), node) || (node.children[0].text == " " && joined.back().name == "span"));
    if (continues) {
      joined.back().children[0].text += node.children[0].text;
      joined.back().range.end = node.range.end;
    } else {
      joined.push_back(std::move(node));
    }
  }
  return joined;
}

}  // namespace

void join_runs(XmlNode& container, std::string_view bytes) {
  NodeList nodes = with_fields(std::exchange(container.children, {}), bytes);
  const XmlNode usual = commonest_run(nodes);
  container.attributes.emplace_back(k_run_format, usual.attribute(k_run_format));
  for (XmlNode& node : with_like_runs_joined(std::move(nodes))) {
    const bool is_plain = is_words(node) && look_alike(node, usual);
    if (is_words(node) && node.attribute(k_own_look).empty()) {
      std::erase(node.attributes, std::pair<std::string, std::string>(k_own_look, ""));
      node.attributes.emplace_back(k_own_look, "plain");  // which is a look where the rest is not
    }
    container.children.push_back(is_plain ? std::move(node.children[0]) : std::move(node));
  }
}

}  // namespace tomeglot
