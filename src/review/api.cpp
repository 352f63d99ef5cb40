#include "review/api.hpp"

#include <array>

#include "review/routes/routes.hpp"

namespace tomeglot {
namespace {

struct ApiRoute {
  std::string_view method;
  std::string_view path;  ///< after /api/, with * for the name of a book
  WebReply (*answer)(const Call&);
};

constexpr auto k_api_routes = std::to_array<ApiRoute>({
    {"GET", "books", list_books},
    {"POST", "books", add_book},
    {"GET", "engines", list_engines},
    {"POST", "quit", quit_review},
    {"GET", "books/*", describe_book},
    {"GET", "books/*/state", tell_state},
    {"GET", "books/*/report", tell_report},
    {"POST", "books/*/remove", remove_book},
    {"POST", "books/*/restore", restore_book},
    {"POST", "books/*/delete", delete_book},
    {"POST", "books/*/options", set_options},
    {"POST", "books/*/engine", choose_engine},
    {"POST", "books/*/run", start_run},
    {"POST", "books/*/pause", pause_run},
    {"POST", "books/*/agree", agree_with_run},
    {"GET", "books/*/download", download_book},
    {"GET", "books/*/export", export_for_editor},
    {"POST", "books/*/import", import_from_editor},
    {"GET", "books/*/units", list_units},
    {"GET", "books/*/history", tell_history},
    {"POST", "books/*/edits", take_edits},
    {"POST", "books/*/findings", settle_findings},
    {"POST", "books/*/ask", ask_model},
    {"POST", "books/*/variants", ask_for_phrase},
    {"POST", "books/*/source", update_book},
    {"GET", "books/*/approvals", tell_approvals},
    {"POST", "books/*/approvals", set_approvals},
    {"GET", "books/*/comments", list_comments},
    {"POST", "books/*/comments", change_comment},
    {"GET", "books/*/concordance", search_series},
    {"GET", "books/*/learned", list_lessons},
    {"POST", "books/*/learned", settle_lesson},
    {"GET", "books/*/learned-preview", preview_lesson},
    {"GET", "books/*/names", list_names},
    {"POST", "books/*/names", change_name},
    {"POST", "books/*/saves", settle_saves},
    {"POST", "books/*/glossary", import_names},
    {"GET", "books/*/renderings", list_renderings},
    {"POST", "books/*/cards", change_card},
});

}  // namespace

ShelvedBook& Call::book() const {
  held_book = held_book ? held_book : state.shelf.book(book_name);
  return *held_book;
}

Json Call::json() const {
  // The parser takes any depth, but copying a value recurses.
  constexpr int k_deepest = 16;
  const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    return depth < k_deepest;
  };
  Json body = Json::parse(request.body, is_shallow, false);
  if (!body.is_object()) {
    throw InputError("the body must be a JSON object");
  }
  return body;
}

int64_t Call::number(const std::string& parameter) const {
  const std::string written = request.parameter(parameter);
  const auto value = written.empty() ? 0 : parse_number<int64_t>(written);
  if (!value || *value < 0) {
    throw InputError("'{}' must be a whole number", parameter);
  }
  return *value;
}

WebReply answer_call(ReviewState& state, const WebRequest& request) {
  state.last_call = Clock::now();
  const std::vector<std::string_view> views = split(request.path, '/');
  std::vector<std::string> steps(views.begin() + 2, views.end());
  const std::string book = steps.size() > 1 ? std::exchange(steps[1], "*") : "";
  const std::string path = join(steps, "/");
  for (const ApiRoute& route : k_api_routes) {
    if (route.method == request.method && route.path == path) {
      return route.answer({state, request, book});
    }
  }
  throw WebError(WebError::k_not_found, "there is no such route");
}

}  // namespace tomeglot
