#include "dispatch/run_report.hpp"
#include "project/report.hpp"
#include "review/book_options.hpp"
#include "review/routes/routes.hpp"
#include "translate/progress_file.hpp"

namespace tomeglot {
namespace {

std::optional<Mode> mode_asked_in(const Json& body) {
  if (member(body, "names_only") == true) {
    return Mode::glossary;
  }
  return member(body, "draft") == true ? std::optional(Mode::draft) : std::nullopt;
}

Json question_json(const std::optional<RunQuestion>& question) {
  return question ? Json{{"id", question->id}, {"text", question->text}, {"details", question->details}} : Json();
}

}  // namespace

WebReply set_options(const Call& call) {
  const Json body = call.json();
  Project project = call.book().open();
  change_book_options(project, body, call.state.series_library);
  return json_reply(book_options(project));
}

WebReply start_run(const Call& call) {
  const Json body = call.json();
  Project project = call.book().open();
  if (project.is_run_by_another() || call.state.shelf.is_any_running()) {
    throw WebError(WebError::k_conflict, "a translation is running already. Pause that one first");
  }
  GivenSettings given = settings_for_book(call, project);
  const LanguagePair languages = project.require_languages();
  given.flags["from"] = {{languages.source.tag}, "--from"};
  given.flags["to"] = {{languages.target.tag}, "--to"};
  const RunRequest request{.book = project.book_file(),
                           .project = project.folder(),
                           .settings = given,
                           .mode = mode_asked_in(body),
                           .may_download = member(body, "may_download") == true,
                           .may_ask = member(body, "may_ask") == true};
  call.state.asker.rest_after(Seconds(0));
  call.book().run().start(request);
  return json_reply();
}

WebReply pause_run(const Call& call) {
  call.book().run().pause();
  call.state.asker.rest_after(Seconds(0));
  return json_reply();
}

WebReply agree_with_run(const Call& call) {
  if (!call.book().run().agree(text_of(member(call.json(), "question")))) {
    throw WebError(WebError::k_conflict, "that question is no longer open");
  }
  return json_reply();
}

WebReply tell_state(const Call& call) {
  ShelvedBook& book = call.book();
  Project project = book.open();
  const RunState run = book.run().state();
  const bool is_locked = project.is_run_by_another();
  const ChapterSelection chapters = with_book_options(call.state.settings, project).load().pipeline.chapters;
  return json_reply({{"version", book.version()},
                     {"source", project.store().property(Property::source_hash)},
                     {"running", run.is_running || is_locked},
                     {"can_pause", run.is_running},
                     {"is_draft", run.mode == Mode::draft},
                     {"is_names_only", run.mode == Mode::glossary},
                     {"has_finished", run.has_finished},
                     {"question", question_json(run.question)},
                     {"options", book_options(project)},
                     {"chapter_ranges", chapters.ranges},
                     {"progress", is_locked ? parse_json(read_progress_json(project.folder())) : Json()},
                     {"failure", run.failure},
                     {"engine", engine_json(call, project)}});
}

WebReply tell_report(const Call& call) {
  Project project = call.book().open();
  const Report report = make_report(project);
  const Json proofread = array_of(report.chapters, [](const auto& chapter) { return chapter.counts.finished; });
  Json stages = Json::array();
  for (const StageCost& cost : report.costs) {
    stages.push_back({{"stage", cost.stage},
                      {"requests", cost.requests},
                      {"retries", cost.retries},
                      {"prompt_tokens", cost.prompt_tokens},
                      {"reply_tokens", cost.reply_tokens},
                      {"seconds", cost.seconds}});
  }
  const auto run = read_run_report(project.folder());
  return json_reply({{"proofread", proofread},
                     {"ledger", ledger_json(report.ledger)},
                     {"stages", stages},
                     {"cost", report.reported_cost > 0 ? Json(report.reported_cost) : Json()},
                     {"last_run", run ? parse_json(run_report_json(*run)) : Json()},
                     {"timeline", run ? timeline_svg(*run) : ""},
                     {"log", call.book().run().log_tail()}});
}

WebReply ask_for_phrase(const Call& call) {
  const Json body = call.json();
  Project project = call.book().open();
  return json_reply(
      {{"variants",
        call.state.asker.variants(project, settings_for_book(call, project).load(), integer_of(member(body, "unit")),
                                  text_of(member(body, "text")), text_of(member(body, "phrase")))}});
}

WebReply ask_model(const Call& call) {
  const Json body = call.json();
  Project project = call.book().open();
  call.state.asker.ask(project, settings_for_book(call, project).load(), integer_of(member(body, "unit")),
                       text_of(member(body, "instruction")));
  return json_reply();
}

}  // namespace tomeglot
