#include "project/ledger_record.hpp"

#include <algorithm>

#include "project/project.hpp"
#include "project/source.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

Json unread_json(const UnreadText& unread) {
  return {{"place", unread.place},
          {"excerpt", unread.excerpt},
          {"letters", unread.letters},
          {"first_chapter", unread.first_chapter},
          {"last_chapter", unread.last_chapter}};
}

UnreadText unread_from_json(const Json& json) {
  return {tomeglot::text_of(member(json, "place")), tomeglot::text_of(member(json, "excerpt")),
          static_cast<size_t>(integer_of(member(json, "letters"))),
          static_cast<int>(integer_of(member(json, "first_chapter"))),
          static_cast<int>(integer_of(member(json, "last_chapter")))};
}

}  // namespace

Ledger ledger_of(const Source& source) {
  return make_ledger(source.bytes, source.document->extension(), source.encoding, source.book());
}

void save_ledger(Store& store, const Ledger& ledger) {
  store.set_property(Property::ledger, to_text(ledger_json(ledger)));
}

std::optional<Ledger> stored_ledger(const Store& store) {
  const Json json = parse_json(store.property(Property::ledger));
  if (!json.is_object()) {
    return std::nullopt;
  }
  return Ledger{static_cast<size_t>(integer_of(member(json, "letters"))),
                transformed(member(json, "unread"), unread_from_json)};
}

Ledger require_ledger(Project& project) {
  if (auto stored = stored_ledger(project.store())) {
    return std::move(*stored);
  }
  Ledger ledger = ledger_of(project.read_source_copy());
  try {
    save_ledger(project.store(), ledger);
  } catch (const std::runtime_error&) {
    return ledger;  // a project that cannot be written to is counted each time
  }
  return ledger;
}

Ledger within_chapters(Ledger ledger, const ChapterSelection& chapters) {
  std::erase_if(ledger.unread, [&](const UnreadText& unread) {
    return !chapters.ranges.empty() && std::ranges::none_of(chapters.ranges, [&](const auto& range) {
      return range.first <= unread.last_chapter && unread.first_chapter <= range.second;
    });
  });
  return ledger;
}

Json ledger_json(const std::optional<Ledger>& ledger) {
  return ledger ? Json{{"letters", ledger->letters}, {"unread", array_of(ledger->unread, unread_json)}} : Json();
}

std::string unread_text(const std::optional<Ledger>& ledger, size_t most) {
  if (!ledger || ledger->unread.empty()) {
    return "";
  }
  std::string text = fmt::format("\nNot read from the book, and so not translated ({} of its {}):\n",
                                 ledger->unread_letters(), count_of(ledger->letters, "letter"));
  for (const UnreadText& unread : std::span(ledger->unread).first(std::min(most, ledger->unread.size()))) {
    text += fmt::format("  {}: {} [{}]\n", tidy_line(unread.place), tidy_line(unread.excerpt),
                        count_of(unread.letters, "letter"));
  }
  return text + (ledger->unread.size() > most
                     ? fmt::format("  and {} more: --json lists them all\n", ledger->unread.size() - most)
                     : "");
}

}  // namespace tomeglot
