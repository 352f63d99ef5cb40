#include "book/own_marks.hpp"
#include "project/teaching.hpp"
#include "review/routes/routes.hpp"
#include "store/series_store.hpp"
#include "text/pattern.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

std::string typed_line(const Json& body, std::string_view name, size_t longest) {
  std::string line = tidy_line(text_of(member(body, name)));
  if (count_characters(line) > longest) {
    throw InputError("'{}' is longer than {} characters", name, longest);
  }
  return line;
}

class Concordance {
 public:
  explicit Concordance(const Call& call)
      : m_side(call.request.parameter("side")),
        m_pattern(call.request.parameter("q"), {call.number("regex") != 0, call.number("match_case") != 0}) {}

  /// `where` has the members that say so.
  void search(const std::string& source, const std::string& translation, const std::function<Json()>& where) {
    constexpr size_t k_most_hits = 200;
    const auto in_source = m_pattern.find_in(m_side == "translation" ? "" : source);
    const auto in_translation = m_pattern.find_in(m_side == "source" ? "" : translation);
    if ((!in_source.empty() || !in_translation.empty()) && ++m_total <= k_most_hits) {
      const auto ranges = [](const auto& matches) {
        return array_of(matches, [](const auto& match) { return Json::array({match.first, match.second}); });
      };
      Json hit = where();
      hit.update({{"source", source},
                  {"translation", translation},
                  {"source_matches", ranges(in_source)},
                  {"translation_matches", ranges(in_translation)}});
      m_hits.push_back(std::move(hit));
    }
  }

  Json result() const { return {{"total", m_total}, {"hits", m_hits}}; }

 private:
  std::string m_side;
  SearchPattern m_pattern;
  size_t m_total = 0;
  Json m_hits = Json::array();
};

}  // namespace

WebReply tell_approvals(const Call& call) {
  Project project = call.book().open();
  return json_reply({{"chapters", array_of(project.store().approvals(), [](const ChapterApprovals& each) {
                        return Json{{"chapter", each.chapter}, {"total", each.paragraphs}, {"approved", each.approved}};
                      })}});
}

WebReply set_approvals(const Call& call) {
  const Json body = call.json();
  const Json& units = required_list(body, "units");
  Json skipped = Json::array();
  call.book().edit([&](Editor& editor, Store& store) {
    for (const Json& item : units) {
      const UnitId unit = integer_of(member(item, "unit"));
      if (member(body, "approved") == false) {
        store.set_approved(unit, false);
      } else if (!editor.approve(unit, integer_of(member(item, "revision")))) {
        skipped.push_back(unit);
      }
    }
  });
  return json_reply({{"changed", units.size() - skipped.size()}, {"skipped", skipped}});
}

WebReply list_comments(const Call& call) {
  Project project = call.book().open();
  const int64_t chapter = call.number("chapter");
  Json comments = Json::array();
  for (const Comment& each : project.store().comments()) {
    if (each.standing != Comment::Standing::deleted && (chapter == 0 || each.chapter == chapter)) {
      comments.push_back({{"id", each.id},
                          {"unit", each.unit},
                          {"chapter", each.chapter},
                          {"author", each.author},
                          {"text", each.text},
                          {"quote", each.quote},
                          {"created", each.created},
                          {"resolved", each.standing == Comment::Standing::resolved}});
    }
  }
  return json_reply({{"comments", comments}});
}

WebReply change_comment(const Call& call) {
  constexpr size_t k_longest_comment = 10'000;
  constexpr size_t k_longest_author = 100;
  const Json body = call.json();
  int64_t id = integer_of(member(body, "id"));
  call.book().edit([&](Editor& /*editor*/, Store& store) {
    using enum Comment::Standing;
    if (id != 0) {
      if (!store.set_comment_standing(
              id, member(body, "delete") == true ? deleted : (member(body, "resolved") == true ? resolved : open))) {
        throw WebError(WebError::k_not_found, "there is no such comment");
      }
      return;
    }
    const Comment comment{.unit = integer_of(member(body, "unit")),
                          .author = typed_line(body, "author", k_longest_author),
                          .text = typed_line(body, "text", k_longest_comment),
                          .quote = typed_line(body, "quote", k_longest_comment)};
    if (comment.unit <= 0 || store.units({.unit = comment.unit}).empty()) {
      throw WebError(WebError::k_not_found, "there is no such paragraph");
    }
    if (comment.text.empty()) {
      throw InputError("the comment is empty");
    }
    id = store.add_comment(comment);
  });
  return json_reply({{"id", id}});
}

WebReply search_series(const Call& call) {
  if (call.request.parameter("q").empty() || find_invalid_utf8(call.request.parameter("q"))) {
    throw InputError("give 'q' the words to search for");
  }
  Concordance concordance(call);
  Project project = call.book().open();
  const auto title = [](const std::string& file) { return path_text(without_extension(to_path(file).filename())); };
  for (const StoredUnit& unit : Editor(project).printed_units()) {
    concordance.search(plain_text(unit.source), plain_text(with_notes_in_brackets(unit.translation.value_or(""))), [&] {
      return Json{{"volume", project.volume()},
                  {"book", title(project.book_name())},
                  {"unit", unit.id},
                  {"chapter", unit.chapter}};
    });
  }
  collect_edits_of_series(project);
  for (const Volume& volume : project.series() != nullptr ? project.series()->volumes() : std::vector<Volume>()) {
    const int number = volume.number;
    for (const Precedent& each :
         number == project.volume() ? std::vector<Precedent>() : project.series()->memory(number, number).precedents) {
      concordance.search(each.source, each.translation, [&] {
        return Json{{"volume", number}, {"book", title(volume.book)}, {"unit", nullptr}, {"chapter", nullptr}};
      });
    }
  }
  return json_reply(concordance.result());
}

}  // namespace tomeglot
