#include "project/translation.hpp"

#include <algorithm>

#include "glossary/files.hpp"
#include "pipeline/pipeline.hpp"
#include "project/hooks.hpp"
#include "project/output.hpp"
#include "project/rig_setup.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::vector<GlossaryEntry> read_glossaries(const fs::path& given, const Project& project) {
  std::vector<GlossaryEntry> entries = given.empty() ? std::vector<GlossaryEntry>{} : read_glossary(given);
  std::ranges::move(read_glossary(project.glossary_file()), std::back_inserter(entries));
  return entries;
}

}  // namespace

Translator::Translator(const Settings& settings, Observer& observer)
    : m_settings(settings), m_observer(observer), m_target(target_language(settings)), m_prompts(settings.prompts) {
  if (!settings.glossary.empty()) {
    read_glossary(settings.glossary);
  }
  if (!settings.log.empty()) {
    require_writable(settings.log);
  }
}

Delivery Translator::translate(const Order& order) {
  const Hooks& hooks = m_settings.hooks;
  Environment facts{{"TOMEGLOT_BOOK", order.book}};
  try {
    Delivery delivery = work_on(order, facts);
    const Report::Counts& counts = delivery.report.counts;
    facts["TOMEGLOT_MESSAGE"] =
        fmt::format("{} of {} translated", counts.translated, count_of(counts.to_translate(), "paragraph"));
    run_hook(delivery.complete ? hooks.on_finish : hooks.on_failure, delivery.complete ? "finish" : "failure", facts,
             m_observer);
    return delivery;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    facts["TOMEGLOT_MESSAGE"] = error.what();
    run_hook(hooks.on_failure, "failure", facts, m_observer);
    throw;
  }
}

Delivery Translator::work_on(const Order& order, Environment& facts) {
  // Whatever can be refused is refused before the project is made, and before any request.
  const Source source = read_source(order.book, m_settings.encoding);
  const fs::path folder = order.project.empty() ? default_project(source, m_target) : order.project;
  const fs::path output = order.output.empty() ? default_output(source, m_target, m_settings.output) : order.output;
  check_output(output, source);
  check_chapters(source, m_settings.pipeline.chapters);
  if (!m_settings.log.empty() && (is_same_file(m_settings.log, order.book) || is_same_file(m_settings.log, output))) {
    throw InputError("{}: the log cannot be the book itself. Name another file", m_settings.log.string());
  }
  if (!fs::exists(folder)) {
    choose_languages(source, std::nullopt, folder);
  }

  Project project(folder, Project::Access::run);
  facts.insert({{"TOMEGLOT_PROJECT", folder}, {"TOMEGLOT_OUTPUT", output}});
  check_output(output, source, project);
  remember_output_options(project, m_settings.output);
  const auto stored = project.languages();
  const LanguagePair languages = choose_languages(source, stored, folder);
  const Glossary glossary(read_glossaries(m_settings.glossary, project), languages.source);
  PipelineOptions options = m_settings.pipeline;
  options.length_ratio = options.length_ratio ? options.length_ratio : languages.usual_length_ratio();

  m_observer.notice(fmt::format("{} {}: {} to {}", stored ? "Resuming" : "Translating", order.book.string(),
                                languages.source.name, languages.target.name));
  if (const UnitSync sync = project.take_in(source, languages, options.length_ratio);
      stored && sync.added + sync.retired > 0) {
    m_observer.notice(fmt::format("The source has changed: {} new or edited, {} gone. The rest is kept",
                                  count_of(sync.added, "paragraph"), sync.retired));
  }

  const auto on_stall = [&](const std::string& server, const std::string& cause) {
    Environment more = facts;
    more.insert({{"TOMEGLOT_SERVER", server}, {"TOMEGLOT_MESSAGE", cause}});
    run_hook(m_settings.hooks.on_stall, "stall", std::move(more), m_observer);
  };
  const Pipeline pipeline{options, languages, glossary, m_prompts, m_settings.log, [this] { return get_servers(); },
                          on_stall};
  pipeline.run(project.store(), m_observer);

  for (const std::string& remark : write_book(project, source, output, m_settings.output)) {
    m_observer.notice(remark);
  }
  Report report = make_report(project);
  const bool complete = report.is_complete(options.chapters);
  return {output, std::move(report), complete};
}

LanguagePair Translator::choose_languages(const Source& source, const std::optional<LanguagePair>& stored,
                                          const fs::path& project) const {
  if (stored && stored->target.tag != m_target.tag) {
    throw InputError("{}: this project translates into {}. Use another --project for {}", project.string(),
                     stored->target.name, m_target.name);
  }
  if (m_settings.from) {
    return {*m_settings.from, m_target};
  }
  return {stored ? stored->source : detect_language(source, m_target), m_target};
}

std::vector<Server> Translator::get_servers() {
  const std::vector<Assignment>& assignments = m_settings.assignments;
  if (!names_a_server(m_settings)) {
    if (!m_rig) {
      m_rig.emplace(for_own_use(prepare_rig(m_settings.rig, m_observer)), m_settings, m_observer);
    }
    return m_rig->connect();
  }
  for (const Assignment& assignment : assignments) {
    if (assignment.endpoint.url.empty()) {
      throw InputError("no server is given for the {} stage. Name one, as in --translator http://localhost:8080",
                       k_stages[assignment.route.stage]);
    }
  }
  return connect_servers(assignments, m_observer);
}

}  // namespace tomeglot
