#include "translate/translation.hpp"

#include <algorithm>

#include "editing/checking.hpp"
#include "pipeline/prompting/prompts.hpp"
#include "project/credits.hpp"
#include "project/output.hpp"
#include "project/project_glossary.hpp"
#include "project/remembered_settings.hpp"
#include "project/series.hpp"
#include "project/teaching.hpp"
#include "translate/author_names.hpp"
#include "translate/book_brief.hpp"
#include "translate/hooks.hpp"
#include "translate/naming.hpp"
#include "translate/new_source.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

void tell_of_changes(const GlossaryEffect& effect, Observer& observer) {
  if (effect.respelled + effect.to_amend > 0) {
    observer.notice(fmt::format("The glossary has changed: names are replaced in {}, and {} for a model to amend",
                                count_of(effect.respelled, "paragraph"), effect.to_amend));
  }
}

/// Brings the book in line with the glossary, and does all that is left to do.
void translate_with_glossary(Project& project, CurrentChecks& checks, bool book_has_changed, const Pipeline& pipeline) {
  tell_of_changes(follow_glossary(project, checks, book_has_changed), pipeline.observer);
  pipeline.run(project.store(), checks.glossary());
}

/// Takes a project that has its book through the glossary and all that follows.
void run_stages(Project& project, const Book& book, bool book_has_changed, const Pipeline& pipeline) {
  build_glossary(project, book, pipeline);
  if (pipeline.options.mode == Mode::glossary) {
    return;
  }
  std::optional<CurrentChecks> checks(std::in_place, project);
  translate_with_glossary(project, *checks, book_has_changed, pipeline);
  add_late_names(project, pipeline,
                 [&] { translate_with_glossary(project, checks.emplace(project), false, pipeline); });
  const Glossary& glossary = checks->glossary();
  save_series_memory(project, glossary);
  for (const Volume& volume : volumes_behind(project, glossary)) {
    pipeline.observer.notice(fmt::format("Names have changed since volume {}. To bring it in line, translate {} again",
                                         volume.number, volume.book));
  }
}

LanguagePair choose_languages(const Order& order, const Source& source, const std::optional<LanguagePair>& stored) {
  const Language& target = target_language(order.settings);
  if (stored && stored->target.tag != target.tag) {
    throw InputError("{}: this project translates into {}. Use another --project for {}", path_text(order.project),
                     stored->target.name, target.name);
  }
  if (order.settings.from) {
    return {*order.settings.from, target};
  }
  return {stored ? stored->source : detect_language(source, target), target};
}

}  // namespace

Translator::Translator(const Settings& settings, Observer& observer)
    : m_settings(settings), m_observer(observer), m_servers(settings, m_observer) {
  const Language& target = target_language(settings);
  const Prompts checked(settings.prompts);
  check_given_glossary(settings, target, observer);
  if (!settings.log.empty()) {
    require_writable(settings.log);
  }
}

Delivery Translator::translate(const Order& order, QueueTicket& ticket) {
  const Hooks& hooks = m_settings.hooks;
  Environment variables{{"TOMEGLOT_BOOK", native_text(order.book)}};
  try {
    Delivery delivery = work_on(order, ticket, variables);
    const Report::Counts& counts = delivery.report.counts;
    variables["TOMEGLOT_MESSAGE"] =
        fmt::format("{} of {} translated", counts.translated, count_of(counts.to_translate(), "paragraph"));
    if (const auto& ledger = delivery.report.ledger; ledger && !ledger->unread.empty()) {
      variables["TOMEGLOT_MESSAGE"] += fmt::format("; {} not read", count_of(ledger->unread_letters(), "letter"));
    }
    run_hook(delivery.complete ? hooks.on_finish : hooks.on_failure, delivery.complete ? "finish" : "failure",
             variables, m_observer);
    return delivery;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    variables["TOMEGLOT_MESSAGE"] = error.what();
    ticket.wait_for_earlier();
    run_hook(hooks.on_failure, "failure", variables, m_observer);
    throw;
  }
}

Delivery Translator::work_on(const Order& order, QueueTicket& ticket, Environment& variables) {
  // Whatever can be refused is refused before the project is made, and before any request.
  const Settings& settings = order.settings;
  const Prompts prompts(settings.prompts);
  Source source = order.read_book();
  const fs::path& folder = order.project;
  const fs::path output = order.output.empty() ? default_output(order.lost_book.empty() ? order.book : order.lost_book,
                                                                source, target_language(settings), settings.output)
                                               : order.output;
  check_output(output, source);
  check_layout(output, settings.output);
  check_chapters(source, m_settings.pipeline.chapters);
  if (!m_settings.log.empty() && (is_same_file(m_settings.log, order.book) || is_same_file(m_settings.log, output))) {
    throw InputError("{}: the log cannot be the book itself. Name another file", path_text(m_settings.log));
  }
  if (!fs::exists(folder)) {
    choose_languages(order, source, std::nullopt);
  }

  ticket.claim(path_text(real_path(folder)));  // book.txt and book.epub have one project
  Project project(folder, Project::Access::run);
  if (!m_settings.series.empty() || project.is_in_series()) {
    ticket.wait_for_earlier();  // a volume builds on the finished text of those before it
  }
  const ProgressFile::ProgressScope progress_scope(m_observer, folder);
  variables.insert({{"TOMEGLOT_PROJECT", native_text(folder)}, {"TOMEGLOT_OUTPUT", native_text(output)}});
  check_output(output, source, project);
  const auto stored = project.languages();
  const LanguagePair languages = choose_languages(order, source, stored);
  PipelineOptions options = settings.pipeline;
  options.length_ratio = options.length_ratio ? options.length_ratio : languages.usual_length_ratio();

  m_observer.notice(fmt::format("{} {}: {} to {}", stored ? "Resuming" : "Translating", path_text(order.book),
                                languages.source.name, languages.target.name));
  for (const SourceRemark& remark : source.remarks) {
    m_observer.notice(remark.message);
  }
  if (stored) {
    prepare_for_source(project, source, m_observer);
  }
  const UnitSync sync = project.take_in(source, languages, options.length_ratio);
  options.scene_starts = source.scene_starts();
  if (stored) {
    tell_of_source(sync, m_observer);
  }
  remember_settings(project, settings, order.output);
  const fs::path glossary_file = take_in_names(project, m_settings, m_observer);

  collect_edits_of_series(project);

  const auto on_stall = [this, variables](const std::string& server, const std::string& cause) {
    Environment more = variables;
    more.insert({{"TOMEGLOT_SERVER", server}, {"TOMEGLOT_MESSAGE", cause}});
    run_hook(m_settings.hooks.on_stall, "stall", std::move(more), m_observer);
  };
  TimelineFile timeline(folder);
  const Pipeline pipeline{
      options,
      languages,
      prompts,
      m_settings.log,
      m_observer,
      [this]() -> Dispatcher& { return m_servers.dispatcher(); },
      [&] { return backstory_of(project); },
      RunHooks{path_text(order.book.filename()), &timeline, on_stall, [&] { ticket.let_next_start(); }}};
  options.brief = make_brief(project, pipeline);
  if (is_fb2(output) && options.mode != Mode::glossary) {
    spell_authors(project, source, settings.output, pipeline);
  }
  run_stages(project, source.book(), sync.added > 0, pipeline);
  const auto run = timeline.is_begun() ? read_run_report(folder) : std::nullopt;
  ticket.wait_for_earlier();
  if (options.mode == Mode::glossary) {
    variables["TOMEGLOT_OUTPUT"] = native_text(glossary_file);
    project.back_up(m_observer);
    return {glossary_file, current_report(project), true, run};
  }

  for (const std::string& remark : write_book(project, source, output, settings.output)) {
    m_observer.notice(remark);
  }
  project.back_up(m_observer);
  Report report = current_report(project);
  const bool complete = report.is_complete(options.chapters);
  return {output, std::move(report), complete, run};
}

}  // namespace tomeglot
