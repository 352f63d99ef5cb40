#pragma once

#include "review/api.hpp"
#include "util/json.hpp"

namespace tomeglot {

struct Call {
  ReviewState& state;
  const WebRequest& request;
  std::string book_name;
  mutable std::shared_ptr<ShelvedBook> held_book;  ///< another request may take it off the shelf meanwhile

  ShelvedBook& book() const;

  /// The body, which must be an object.
  Json json() const;

  /// 0 if it is missing.
  int64_t number(const std::string& parameter) const;
};

inline WebReply json_reply(const Json& json = Json::object()) {
  return {to_text(json)};
}

inline const Json& required_list(const Json& body, std::string_view name) {
  if (!member(body, name).is_array()) {
    throw InputError("'{}' must be a list", name);
  }
  return member(body, name);
}

// shelf_routes.cpp
WebReply list_books(const Call& call);
WebReply add_book(const Call& call);
WebReply update_book(const Call& call);
WebReply describe_book(const Call& call);
WebReply download_book(const Call& call);
WebReply remove_book(const Call& call);
WebReply restore_book(const Call& call);
WebReply delete_book(const Call& call);
WebReply quit_review(const Call& call);

// engine_routes.cpp
WebReply list_engines(const Call& call);
WebReply choose_engine(const Call& call);

/// What was chosen for the book, without its keys. Null if the user has yet to choose.
Json engine_json(const Call& call, Project& project);

/// With its models, their keys and its options. Throws if the user has yet to choose, or to give a key again.
GivenSettings settings_for_book(const Call& call, Project& project);

// exchange_routes.cpp
WebReply export_for_editor(const Call& call);
WebReply import_from_editor(const Call& call);

// run_routes.cpp
WebReply set_options(const Call& call);
WebReply start_run(const Call& call);
WebReply pause_run(const Call& call);
WebReply agree_with_run(const Call& call);
WebReply tell_state(const Call& call);
WebReply tell_report(const Call& call);
WebReply ask_model(const Call& call);
WebReply ask_for_phrase(const Call& call);

// text_routes.cpp
WebReply list_units(const Call& call);
WebReply tell_history(const Call& call);
WebReply take_edits(const Call& call);
WebReply settle_findings(const Call& call);

// editor_routes.cpp
WebReply tell_approvals(const Call& call);
WebReply set_approvals(const Call& call);
WebReply list_comments(const Call& call);
WebReply change_comment(const Call& call);
WebReply search_series(const Call& call);

// lesson_routes.cpp
WebReply list_lessons(const Call& call);
WebReply settle_lesson(const Call& call);
WebReply preview_lesson(const Call& call);

// name_routes.cpp
WebReply list_names(const Call& call);
WebReply change_name(const Call& call);
WebReply settle_saves(const Call& call);
WebReply import_names(const Call& call);
WebReply list_renderings(const Call& call);
WebReply change_card(const Call& call);

}  // namespace tomeglot
