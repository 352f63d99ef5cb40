#include <algorithm>
#include <array>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/report_json.hpp"
#include "cli/report_text.hpp"
#include "cli/setting_flags.hpp"
#include "cli/status_line.hpp"
#include "platform/system.hpp"
#include "project/output.hpp"
#include "project/source.hpp"
#include "translate/translation.hpp"
#include "util/json.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_translate_help =
    R"(The names are found and translated first. Then one model drafts. The other summarises the story
ahead of it, and reviews and proofreads behind it. Every reply is saved, so you can stop at any
time: the same command goes on from there. After an edit of the glossary or the book, it redoes
just what is affected.

With no server given, it starts llama-servers itself: with your --model files, or else with models
that suit the machine, which it offers to download.

Examples:
  See the chapters and what they will cost:
    tomeglot translate book.epub --to ru --dry-run
  Try one chapter, with your spellings of the names:
    tomeglot translate book.epub --to ru --chapters 3 --glossary names.csv
  Go on with a book, with the settings that it had:
    tomeglot translate book.ru.tomeglot
  A series, whose volumes share their names and their story:
    tomeglot translate one.epub two.epub --to ru --series saga
  A queue for the night, on two servers:
    tomeglot translate one.epub two.epub --to ru --translator gpu:8080 --proofreader gpu:8081
  With Ollama:
    tomeglot translate book.txt --to pt-BR --translator localhost:11434 --translator-model NAME

Modes:
  full      Glossary, summary, draft, review, correction and proofreading.
  glossary  Stops after the glossary, so that you can edit it.
  draft     Stops after the draft. A later full run goes on from there.
  classic   One request at a time, with whole rewrites. Slow; the baseline for comparisons.

A glossary is CSV with the header source,target,category,gender,aliases.
API keys go in TOMEGLOT_TRANSLATOR_KEY and TOMEGLOT_PROOFREADER_KEY.

Exit codes: 0 done, 1 failed, 2 bad usage or input, 3 written but incomplete.)";

struct TranslateArguments {
  std::vector<std::string> books;
  GivenOrder given;
  bool dry_run = false;
  bool json = false;
  bool yes = false;
};

ExitCode worse_of(ExitCode first, ExitCode second) {
  constexpr std::array k_worst_first{ExitCode::failed, ExitCode::bad_input, ExitCode::incomplete, ExitCode::done};
  return *std::ranges::find_if(k_worst_first, [&](ExitCode code) { return code == first || code == second; });
}

void tell_of_import(const Source& source) {
  for (const SourceRemark& remark : source.remarks) {
    std::cerr << remark.message << '\n';
  }
}

ExitCode dry_run(const Order& order, bool json) {
  const Settings& settings = order.settings;
  const Source source = order.read_book();
  tell_of_import(source);
  check_chapters(source, settings.pipeline.chapters);
  const LanguagePair languages = languages_of(source, settings);
  const Forecast forecast = forecast_for(settings);
  const Estimate estimate = estimate_cost(source.book(), settings.pipeline, forecast.speeds);
  const Ledger ledger = ledger_of(source);
  std::cout << (json ? estimate_json(order.book, languages, estimate, forecast, ledger)
                     : estimate_text(order.book, languages, estimate, forecast) + unread_text(ledger))
            << std::flush;
  return ExitCode::done;
}

ExitCode deliver(const Delivery& delivery, const Settings& settings, bool json) {
  std::cout << (json ? delivery_json(delivery) : delivery_text(delivery, settings.pipeline)) << std::flush;
  return delivery.complete ? ExitCode::done : ExitCode::incomplete;
}

ExitCode run_pseudo(const Order& order, bool json) {
  const Source source = order.read_book();
  tell_of_import(source);
  const Ledger ledger = ledger_of(source);
  const PseudoBook written = write_pseudo_book(source, order.output, order.settings);
  for (const std::string& remark : written.remarks) {
    std::cerr << remark << '\n';
  }
  if (json) {
    std::cout << to_text({{"book", path_text(order.book.filename())},
                          {"from", written.languages.source.tag},
                          {"to", written.languages.target.tag},
                          {"pseudo", true},
                          {"paragraphs", {{"translated", written.translated}, {"skipped", written.skipped}}},
                          {"ledger", ledger_json(ledger)},
                          {"output", path_text(written.output)}});
  } else {
    std::cout << fmt::format("Wrote {}: letters swapped in {}; {} skipped", path_text(written.output),
                             count_of(written.translated, "paragraph"), written.skipped);
  }
  std::cout << '\n' << (json ? "" : unread_text(ledger)) << std::flush;
  return within_chapters(ledger, order.settings.pipeline.chapters).unread.empty() ? ExitCode::done
                                                                                  : ExitCode::incomplete;
}

ExitCode run_translate(const TranslateArguments& arguments) {
  if (arguments.books.size() > 1 && (!arguments.given.output.empty() || !arguments.given.project.empty())) {
    throw InputError("-o and --project are for one book. In a queue, each book gets its own beside it");
  }
  if (const auto given = look_up(arguments.given.flags, "rig.hardware");
      given && given->origin == "--hardware" && !arguments.dry_run) {
    throw InputError("--hardware describes another machine, so it goes only with --dry-run");
  }
  const fs::path first = to_path(arguments.books.front());  // a queue shares its servers
  const Settings settings = is_project(first) ? prepare_order(first, arguments.given).settings : arguments.given.load();
  if (arguments.books.size() > 1 && settings.volume) {
    throw InputError("--volume is for one book. A queue is numbered in its order");
  }
  StatusLine status(arguments.yes);
  Translator translator(settings, status);
  if (!arguments.dry_run && !settings.output.pseudo) {
    cancel_on_signals();
    stay_awake();
  }

  ExitCode code = ExitCode::done;
  run_queue(arguments.books.size(), [&](size_t index, QueueTicket& ticket) {
    const fs::path book = to_path(arguments.books[index]);
    try {
      const Order order = prepare_order(book, arguments.given);
      if (!order.reminder.empty()) {
        status.notice(order.reminder);
      }
      const ExitCode own = arguments.dry_run ? dry_run(order, arguments.json)
                           : settings.output.pseudo
                               ? run_pseudo(order, arguments.json)
                               : deliver(translator.translate(order, ticket), settings, arguments.json);
      code = worse_of(code, own);
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& error) {
      ticket.wait_for_earlier();
      code = worse_of(code, report_error(error));
      std::cout << (arguments.json ? error_json(book, error) : "") << std::flush;
      return dynamic_cast<const ServerError*>(&error) == nullptr;
    }
    return true;
  });
  return code;
}

}  // namespace

void add_translate(CliCommand& program) {
  CliCommand command = program.add_command("translate", "Translate books, or go on with them");
  TranslateArguments& arguments = command.runs(run_translate);
  command.footer(k_translate_help);
  command.argument("BOOK", arguments.books,
                   "EPUB, FB2, DOCX, text, Markdown, HTML, PDF, MOBI, a folder of chapters, or a project");
  SettingFlags flags(command, arguments.given.flags);
  flags.add("--to", "to", "LANG", "The language to translate into: ru, de, pt-BR");
  flags.add("--from", "from", "LANG", "The book's language (default: detected)");
  flags.add("--translator", "translator.url", "URL", "The server that drafts; repeat it for more servers");
  flags.add("--proofreader", "proofreader.url", "URL", "The server that reviews (default: the translator)");
  flags.add("--translator-model", "translator.model", "NAME", "The model, if the server has several");
  flags.add("--proofreader-model", "proofreader.model", "NAME", "The same for the proofreader");
  flags.add(k_rig_flags);
  command.option("-o,--output", arguments.given.output, "FILE",
                 "The translation; its extension picks the format (default: BOOK.LANG.epub or the like)");
  command.option("--project", arguments.given.project, "DIR", "Where the work is kept (default: BOOK.LANG.tomeglot)");
  flags.add("--mode", "mode", "MODE", "full (default), glossary, draft or classic");
  flags.add_skip("Switch off a stage: " + k_stages.list());
  flags.add("--chapters", "chapters", "LIST", "Only these: 1-3,7,12- (--dry-run shows the numbers)");
  flags.add("--glossary", "glossary", "FILE", "Names and terms of your own, which outrank those that are found");
  flags.add("--series", "series", "DIR", "Share names, characters and summaries with the other volumes there");
  flags.add("--volume", "volume", "N", "Its number in the series (default: the next)");
  flags.add("--honorifics", "honorifics", "HOW", "keep, translate or drop such as -san (default: the model's choice)");
  flags.add("--name-order", "name_order", "ORDER", "source, given-first or family-first (default: the same)");
  flags.add_switch("--bilingual", "bilingual", "Keep each source paragraph beside its translation");
  flags.add("--bilingual-layout", "bilingual_layout", "HOW", "source-first (default), translation-first or columns");
  flags.add("--format", "format", "FORMAT", "epub, fb2, fb2.zip, docx or txt, for books that -o does not name");
  flags.add("--translated-by", "credits.translator", "NAME", "The translator whom an FB2 names");
  flags.add("--author", "credits.author", "NAME", "The author whom an FB2 names (default: as the model spells it)");
  flags.add_switch("--pseudo", "pseudo", "Write a mock translation with no model, to check the layout");
  flags.add("--style", "style", "TEXT", "A note for the models: \"plain, modern prose\"");
  flags.add("--prompts", "prompts", "DIR", "Your own prompts ('tomeglot prompts DIR' starts you off)");
  flags.add("--encoding", "encoding", "NAME", "Of a text, Markdown, HTML or FB2 book (default: detected)");
  flags.add("--log", "log", "FILE", "Append every prompt and reply, as JSON lines");
  flags.add("--on-finish", "hooks.on_finish", "COMMAND", "Run it when a book is done");
  flags.add("--on-failure", "hooks.on_failure", "COMMAND", "Run it when a book fails or ends incomplete");
  flags.add("--on-stall", "hooks.on_stall", "COMMAND", "Run it when a server freezes or goes down");
  flags.add_config(arguments.given.config, "stages.review.thinking=true");
  command.flag("--forget-settings", arguments.given.forgets_settings,
               "Drop the style, output and so on of the project's last run");
  command.flag("--dry-run", arguments.dry_run, "List chapters, tokens and time; send and store nothing");
  flags.add("--hardware", "rig.hardware", "LIST", "With --dry-run, another machine: p40,p40 or 3060,ram=32GB");
  command.flag("--json", arguments.json, "Print the report as JSON, one line for each book");
  add_yes(command, arguments.yes);
}

}  // namespace tomeglot
