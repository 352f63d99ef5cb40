#include "audition/drafts_page.hpp"

#include <algorithm>

#include "audition/excerpts.hpp"
#include "audition/lots.hpp"
#include "book/tags.hpp"
#include "util/json.hpp"

namespace tomeglot {
namespace {

using Drafters = std::vector<const Performance*>;

Json page_language(const Language& language) {
  return {{"tag", language.tag}, {"name", language.name}, {"direction", language.right_to_left ? "rtl" : "ltr"}};
}

/// The paragraphs that every model had time for. A gap would give the slower one away.
std::vector<UnitId> paragraphs_of_all(const Chunk& excerpt, const Drafters& drafters) {
  std::vector<UnitId> units = transformed(excerpt.segments, &Segment::unit);
  std::erase_if(units, [&](UnitId unit) {
    return std::ranges::any_of(drafters,
                               [&](const Performance* model) { return !model->draft->paragraphs.contains(unit); });
  });
  return units;
}

Json passage_json(const Book& book, std::span<const UnitId> units, Drafters drafters) {
  const Unit& first = unit_of(book, units.front());
  const auto plain = [&](UnitId unit, std::string_view text) {
    return text_with_literals(text, unit_of(book, unit).codes);
  };
  std::ranges::stable_sort(drafters, {}, [&](const Performance* model) {
    return lot_of(model->name + first.text, static_cast<uint64_t>(units.front()));
  });
  const auto draft_json = [&](const Performance* model) -> Json {
    const auto paragraph = [&](UnitId unit) { return plain(unit, model->draft->paragraphs.at(unit).text); };
    return {{"model", model->name}, {"paragraphs", array_of(units, paragraph)}};
  };
  return {{"chapter", first.chapter},
          {"source", array_of(units, [&](UnitId unit) { return plain(unit, unit_of(book, unit).text); })},
          {"drafts", array_of(drafters, draft_json)}};
}

}  // namespace

std::optional<std::string> drafts_page(const AuditionResult& result, const Source& source) {
  constexpr size_t k_most_passages = 12;  // about an hour of reading
  static const std::map<std::string_view, std::string_view> k_files{
#include "audition_files.inc"
  };
  Drafters drafters;
  for (const Performance& model : result.models) {
    const auto has_text = [](const auto& paragraph) { return !paragraph.second.text.empty(); };
    if (model.draft && std::ranges::any_of(model.draft->paragraphs, has_text)) {
      drafters.push_back(&model);
    }
  }
  Json passages = Json::array();
  for (const Chunk& excerpt : result.excerpts) {
    const std::vector<UnitId> units = paragraphs_of_all(excerpt, drafters);
    if (!drafters.empty() && !units.empty() && passages.size() < k_most_passages) {
      passages.push_back(passage_json(source.book(), units, drafters));
    }
  }
  if (passages.empty()) {
    return std::nullopt;
  }
  const Json data{{"book", path_text(source.path.filename())},
                  {"from", page_language(result.languages.source)},
                  {"to", page_language(result.languages.target)},
                  {"models", array_of(drafters, [](const Performance* model) { return model->name; })},
                  {"passages", passages}};
  std::string page = replace_all(k_files.at("drafts.html"), "/* style */", k_files.at("drafts.css"));
  page = replace_all(page, "/* script */", k_files.at("drafts.js"));
  // The data comes last, so that nothing in it is filled in, and with no "<" it cannot end its element.
  return replace_all(page, "\"data goes here\"", replace_all(to_text(data), "<", "\\u003c"));
}

}  // namespace tomeglot
