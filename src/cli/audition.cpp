#include <algorithm>
#include <iostream>

#include "audition/drafts_page.hpp"
#include "cli/audition_report.hpp"
#include "cli/commands.hpp"
#include "cli/setting_flags.hpp"
#include "cli/status_line.hpp"
#include "platform/system.hpp"
#include "project/output.hpp"
#include "translate/naming.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_audition_help =
    R"(Each model drafts the same passages, and a page shows the drafts side by side with no names. Then
code plants faults in a good translation, and each model reviews and proofreads that. The report says
which model suits which role, and which stage is not worth its time. No project is made.

Examples:
  Two model files, which are started one at a time:
    tomeglot audition book.epub --to ru --model gemma.gguf --model qwen.gguf
  Two models of Ollama:
    tomeglot audition book.epub --to ru --translator localhost:11434 \
      --translator-model gemma --translator-model qwen
  Your own prompts for the review, on faults that are the same in every run:
    tomeglot audition book.txt --to ru --proofreader localhost:8080 --prompts mine \
      --reference book.ru.txt --skip draft --faults 60

Exit codes: 0 done, 1 failed, 2 bad usage or input, 3 some model has no result for some stage.)";

struct AuditionArguments {
  fs::path book;
  fs::path page;
  fs::path reference;
  ContenderFlags given;
  std::string minutes;
  int faults = 0;
  int seed = 1;
  bool json = false;
  bool yes = false;
};

/// A number of faults takes the place of the usual time, or a slow model would not get through them.
AuditionTerms terms_of(const AuditionArguments& arguments) {
  constexpr double k_usual_minutes = 10;
  constexpr double k_most_minutes = 1e4;
  AuditionTerms terms{.reference = arguments.reference, .seed = static_cast<uint64_t>(arguments.seed)};
  const auto minutes = arguments.minutes.empty() ? k_usual_minutes : parse_number<double>(arguments.minutes);
  if (!minutes || !(*minutes > 0 && *minutes <= k_most_minutes)) {
    throw InputError("--minutes: expected a number above 0 and up to {}, not '{}'", k_most_minutes, arguments.minutes);
  }
  if (arguments.faults > 0) {
    terms.faults = arguments.faults;
  }
  if (!terms.faults || !arguments.minutes.empty()) {
    terms.time = Seconds(*minutes * 60);
  }
  return terms;
}

void check_audition_stages(const AuditionArguments& arguments, const PipelineOptions& options) {
  if (std::ranges::none_of(k_auditioned_stages, [&](Stage stage) { return options.runs(stage); })) {
    throw InputError("the draft, the review and the proofreading are all switched off, so there is nothing to try");
  }
  if (!options.runs(Stage::draft) && arguments.reference.empty()) {
    throw InputError("with no draft there is no text to plant faults in. Give a translation with --reference FILE");
  }
  if (!options.runs(Stage::draft) && !arguments.page.empty()) {
    throw InputError("-o is for the page of drafts, and the draft is switched off");
  }
}

void check_audition_file(const fs::path& file, std::initializer_list<fs::path> others) {
  for (const fs::path& other : others) {
    if (!other.empty() && (is_same_file(file, other) || lies_within(file, other))) {
      throw InputError("{}: writing this would spoil {}. Name another file", path_text(file), path_text(other));
    }
  }
  require_writable(file);
}

/// Empty if there will be no drafts.
fs::path choose_drafts_page(const AuditionArguments& arguments, const Settings& settings) {
  if (!settings.pipeline.runs(Stage::draft)) {
    return {};
  }
  fs::path page = arguments.page;
  if (page.empty()) {
    page = default_project(arguments.book, target_language(settings)).replace_extension(".audition.html");
  } else if (!is_one_of(extension_of(page), ".html .htm")) {
    throw InputError("{}: the drafts are written as a web page. Name a file that ends in .html", path_text(page));
  }
  check_audition_file(page, {arguments.book, arguments.reference, settings.glossary, settings.log});
  return page;
}

ExitCode exit_code_of(const AuditionResult& result) {
  size_t results = 0;
  for (const Performance& model : result.models) {
    results += std::ranges::count_if(result.stages, [&](Stage stage) { return has_result(model, stage); });
  }
  const bool is_whole = results == result.models.size() * result.stages.size() &&
                        std::ranges::all_of(result.models, &std::string::empty, &Performance::error);
  return is_whole ? ExitCode::done : results > 0 ? ExitCode::incomplete : ExitCode::failed;
}

ExitCode run_audition(const AuditionArguments& arguments) {
  const AuditionTerms terms = terms_of(arguments);
  const Settings settings = arguments.given.load();
  StatusLine status(arguments.yes);
  check_given_glossary(settings, target_language(settings), status);
  check_audition_stages(arguments, settings.pipeline);
  const Source source = read_source(arguments.book, settings.encoding);
  check_chapters(source, settings.pipeline.chapters);
  fs::path page = choose_drafts_page(arguments, settings);
  if (!settings.log.empty()) {
    check_audition_file(settings.log, {arguments.book, arguments.reference, settings.glossary});
  }
  const std::vector<Contender> contenders = list_contenders(arguments.given);

  cancel_on_signals();
  stay_awake();
  const AuditionResult result = hold_audition(source, settings, contenders, terms, status);
  ExitCode code = exit_code_of(result);
  try {
    if (const auto html = drafts_page(result, source)) {
      write_file_atomically(page, *html);
    } else {
      page.clear();
    }
  } catch (const Error& error) {  // the figures took minutes, and are still shown
    code = report_error(error);
    page.clear();
  }
  std::cout << (arguments.json ? audition_json(result, arguments.book, page) : audition_text(result, page));
  return code;
}

}  // namespace

void add_audition(CliCommand& program) {
  CliCommand command = program.add_command("audition", "Try models on your book, and see which suits which role");
  AuditionArguments& arguments = command.runs(run_audition);
  command.footer(k_audition_help);
  command.argument("BOOK", arguments.book, "Any that 'translate' reads");
  SettingFlags flags(command, arguments.given.flags);
  flags.add("--to", "to", "LANG", "The language to translate into: ru, de, pt-BR");
  flags.add("--from", "from", "LANG", "The book's language (default: detected)");
  flags.add("--model", "rig.models", "FILE", "A GGUF file to try; repeat it for more");
  flags.add("--translator", "translator.url", "URL", "A server to try, in every role; repeat it for more");
  flags.add("--proofreader", "proofreader.url", "URL", "The same, with the proofreader's key");
  for (const Role role : k_roles.values()) {
    command.repeated(
        fmt::format("--{}-model", k_roles[role]), "NAME",
        fmt::format("A model of the --{} server; repeat it for more", k_roles[role]),
        [&names = arguments.given.model_names, role](const std::string& name) { names[role].push_back(name); });
  }
  flags.add(std::span(k_rig_flags).subspan(1));  // its --model takes only two
  command.option("--minutes", arguments.minutes, "N", "For all the models together, once loaded (default: 10)");
  command.option("--faults", arguments.faults, {1, 10'000}, "Stop after so many faults, however long they take");
  command.option("--reference", arguments.reference, "FILE", "A person's translation with the same paragraphs");
  command.option("--seed", arguments.seed, {0, 1'000'000'000}, "Another number picks other passages and faults");
  flags.add_skip("Leave out a stage: draft, review, proofread");
  command.option("-o,--output", arguments.page, "FILE", "The page of drafts (default: BOOK.LANG.audition.html)");
  flags.add("--chapters", "chapters", "LIST", "Take passages only from these: 1-3,7,12-");
  flags.add("--glossary", "glossary", "FILE", "Names and terms, the same for every model");
  flags.add("--style", "style", "TEXT", "A note for the models: \"plain, modern prose\"");
  flags.add("--prompts", "prompts", "DIR", "Your own prompts ('tomeglot prompts DIR' starts you off)");
  flags.add("--encoding", "encoding", "NAME", "Of a text, Markdown, HTML or FB2 book (default: detected)");
  flags.add("--log", "log", "FILE", "Append every prompt and reply, as JSON lines");
  flags.add_config(arguments.given.config, "proofread_in_review=false");
  command.flag("--json", arguments.json, "Print the report as JSON, with every trial paragraph");
  add_yes(command, arguments.yes);
}

}  // namespace tomeglot
