#include "translate/order.hpp"

#include <algorithm>

#include "platform/shell_words.hpp"
#include "project/output.hpp"
#include "project/remembered_settings.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

RawSetting remembered_value(const std::string& value) {
  return {{value}, std::string(k_remembered)};
}

/// For messages: without the working folder, if it lies there.
fs::path as_from_here(const fs::path& path) {
  const fs::path relative = path.lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? path : relative;
}

/// A key goes only to a server that the user names with it.
bool settles_the_servers(const Settings& settings) {
  return std::ranges::any_of(settings.given, [](const auto& each) {
    return each.first.ends_with(".url") || each.first.ends_with(".key") ||
           is_one_of(each.first, "rig.models rig.profile");
  });
}

/// A new download in UTF-8 must not be read as the old one was.
bool needs_its_encoding(Project& project, const fs::path& book) {
  if (!fs::is_regular_file(book)) {
    return true;
  }
  const std::string bytes = read_file(book, k_largest_book);
  return find_invalid_utf8(bytes) || fingerprint(bytes) == project.store().property(Property::source_hash);
}

std::string reminder_of(const Order& order, bool has_remembered_output) {
  constexpr size_t k_excerpt = 60;
  std::vector<std::string> parts;
  for (const auto& [key, setting] : order.settings.given) {
    if (setting.origin == k_remembered && !is_one_of(key, "from to")) {
      parts.push_back(fmt::format("{} {}", key, shell_word(keep_start(join(setting.values, ","), k_excerpt))));
    }
  }
  if (has_remembered_output) {
    parts.push_back("output " + shell_word(path_text(order.output)));
  }
  return parts.empty() ? "" : fmt::format("As in the last run: {}. --forget-settings drops these", join(parts, ", "));
}

void take_over_settings(Order& order, Project& project, const GivenOrder& given, bool is_resumed) {
  RememberedSettings last = given.forgets_settings ? RememberedSettings{} : remembered_settings(project);
  RawSettings remembered = std::move(last.style);
  if (is_resumed) {
    const LanguagePair languages = project.require_languages();
    remembered.insert(
        {{"from", remembered_value(languages.source.tag)}, {"to", remembered_value(languages.target.tag)}});
    if (!settles_the_servers(order.settings)) {
      remembered.merge(last.servers);
    }
  }
  const std::string encoding = project.store().property(Property::source_encoding);
  if (!encoding.empty() && !given.forgets_settings && needs_its_encoding(project, order.book)) {
    remembered["encoding"] = remembered_value(encoding);
  }
  // Whether a book is bilingual goes with the file that it is written to.
  if (last.bilingual && order.output.empty() && (is_resumed || !last.output.empty())) {
    remembered["bilingual"] = remembered_value("true");
  }
  if (!remembered.contains("bilingual") && !order.settings.output.bilingual) {
    remembered.erase("bilingual_layout");
  }
  order.settings = given.load(remembered);
  const bool keeps_output = order.output.empty() && !last.output.empty() && !order.settings.output.pseudo &&
                            !given.flags.contains("format") && order.settings.output.bilingual == last.bilingual;
  order.output = keeps_output ? as_from_here(last.output) : order.output;
  order.reminder = reminder_of(order, keeps_output);
}

}  // namespace

Settings GivenOrder::load(const RawSettings& remembered) const {
  return load_settings(flags, current_environment(), config, remembered);
}

Source Order::read_book() const {
  return lost_book.empty() ? read_source(book, settings.encoding)
                           : Project(project, Project::Access::look).read_source_copy();
}

Order prepare_order(const fs::path& named, const GivenOrder& given) {
  Order order{named, given.project, given.output, given.load()};
  const bool is_resumed = is_project(named);
  if (is_resumed && !given.project.empty() && !is_same_file(named, given.project)) {
    throw InputError("{}: this is a project already, so leave out --project", path_text(named));
  }
  if (is_resumed) {
    order.project = named;
  } else if (order.project.empty()) {
    order.project = default_project(named, target_language(order.settings));
  }
  if (!is_resumed && (order.settings.output.pseudo || !is_project(order.project))) {
    return order;
  }

  Project project(order.project, Project::Access::look);
  if (!is_resumed && !project.languages()) {
    return order;
  }
  project.require_languages();
  order.book = is_resumed ? as_from_here(project.book_file()) : named;
  if (is_same_file(order.book, project.source_copy()) &&
      !is_same_file(order.book, to_path(project.store().property(Property::source_path)))) {
    order.lost_book = as_from_here(real_path(order.project).parent_path() / to_path(project.book_name()).filename());
  }
  take_over_settings(order, project, given, is_resumed);
  return order;
}

}  // namespace tomeglot
