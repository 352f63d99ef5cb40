#include <iostream>

#include "cli/commands.hpp"
#include "cli/report_text.hpp"
#include "evaluation/evaluation.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_eval_help =
    R"(Name consistency is the share of mentions that match the glossary. chrF is sacreBLEU's, from 0 to 100.
For a project, each stage is shown with what it changed, what it cost, and both scores after it.

Examples:
  tomeglot eval book.ru.tomeglot
  tomeglot eval book.ru.tomeglot --reference published.epub
  Another program's translation:
    tomeglot eval theirs.txt --reference published.txt
    tomeglot eval theirs.epub --source book.epub --glossary names.csv --from en --to ru)";

struct EvalArguments {
  std::string translation;
  std::string reference;
  std::string source;
  std::string glossary;
  std::string from;
  std::string to;
  bool json = false;
};

Json tally_json(const NameTally& tally) {
  return {
      {"mentions", tally.kept + tally.wrong}, {"matching", tally.kept}, {"consistency", or_null(tally.consistency())}};
}

Json evaluation_json(const Evaluation& evaluation) {
  Json names = tally_json(evaluation.scores.names);
  names["inconsistent"] = Json::array();
  for (const auto& [source, target, tally, wrong_words] : evaluation.inconsistent) {
    Json name{{"source", source}, {"target", target}};
    name.update(tally_json(tally));
    name["wrong"] = Json::array();
    for (const auto& [word, count] : wrong_words) {
      name["wrong"].push_back({{"word", word.empty() ? Json() : Json(word)}, {"count", count}});
    }
    names["inconsistent"].push_back(std::move(name));
  }
  Json stages = Json::array();
  for (const auto& [cost, paragraphs, words, after] : evaluation.stages) {
    stages.push_back({{"stage", cost.stage},
                      {"paragraphs_changed", paragraphs},
                      {"words_changed", words},
                      {"name_consistency", or_null(after ? after->names.consistency() : std::nullopt)},
                      {"chrf", or_null(after ? after->chrf : std::nullopt)},
                      {"requests", cost.requests},
                      {"prompt_tokens", cost.prompt_tokens},
                      {"reply_tokens", cost.reply_tokens},
                      {"seconds", cost.seconds}});
  }
  return {{"paragraphs", evaluation.paragraphs},
          {"names", names},
          {"chrf", or_null(evaluation.scores.chrf)},
          {"aligned_by", evaluation.alignment ? Json(k_alignment_levels[*evaluation.alignment]) : Json()},
          {"compared", evaluation.compared},
          {"stages", stages}};
}

std::string consistency_text(const NameTally& tally) {
  return tally.consistency() ? fmt::format("{:.1f}%", *tally.consistency() * 100) : "-";
}

std::string stage_table(const std::vector<Evaluation::StageEffect>& stages) {
  constexpr std::string_view k_row = "{:<10} {:>10} {:>8} {:>7} {:>6} {:>9} {:>10} {:>10} {:>11}\n";
  std::string text = "\n" + fmt::format(k_row, "Stage", "Paragraphs", "Words", "Names", "chrF", "Requests", "Tokens in",
                                        "Tokens out", "Time");
  for (const auto& [cost, paragraphs, words, after] : stages) {
    text += fmt::format(k_row, cost.stage, paragraphs, words, after ? consistency_text(after->names) : "-",
                        after && after->chrf ? fmt::format("{:.2f}", *after->chrf) : "-", cost.requests,
                        cost.prompt_tokens, cost.reply_tokens, duration_text(Seconds(cost.seconds)));
  }
  return text + "Paragraphs and words are those that a stage changed. Names and chrF are the book's after it.\n";
}

std::string inconsistent_names(const std::vector<Evaluation::Name>& names) {
  constexpr size_t k_shown = 10;
  std::string text = "\nNot as agreed:\n";
  for (const auto& [source, target, tally, wrong_words] : std::span(names).first(std::min(k_shown, names.size()))) {
    const std::string words = join(wrong_words, ", ", [](const auto& word) {
      return fmt::format("{} ({})", word.first.empty() ? "left out" : word.first, word.second);
    });
    text += fmt::format("  {} = {}, {} of {}: {}\n", source, target, tally.wrong, tally.kept + tally.wrong, words);
  }
  return text + (names.size() > k_shown ? fmt::format("  and {} more: see --json\n", names.size() - k_shown) : "");
}

std::string evaluation_text(const Evaluation& evaluation) {
  const auto& [names, chrf] = evaluation.scores;
  std::string text = fmt::format("Paragraphs:       {} translated\n", evaluation.paragraphs);
  if (names.consistency()) {
    text += fmt::format("Name consistency: {} ({} of {})\n", consistency_text(names), names.kept,
                        count_of(names.kept + names.wrong, "mention"));
  } else {
    text += "Name consistency: no mention of a translated glossary entry\n";
  }
  text +=
      chrf ? fmt::format("chrF:             {:.2f}, aligned by {}\n", *chrf, k_alignment_levels[*evaluation.alignment])
           : "chrF:             give --reference to have it scored\n";
  if (chrf && evaluation.compared < evaluation.paragraphs) {
    text +=
        fmt::format("Compared:         {} with a match in the reference\n", count_of(evaluation.compared, "paragraph"));
  }
  text += evaluation.stages.empty() ? "" : stage_table(evaluation.stages);
  return text + (evaluation.inconsistent.empty() ? "" : inconsistent_names(evaluation.inconsistent));
}

Evaluation evaluate(const EvalArguments& arguments) {
  const bool asks_for_names = !(arguments.source + arguments.glossary + arguments.from + arguments.to).empty();
  if (!fs::is_regular_file(to_path(arguments.translation))) {
    Project project(to_path(arguments.translation), Project::Access::look);
    if (asks_for_names) {
      throw InputError("--source, --glossary, --from and --to are for a file. A project has its own");
    }
    return evaluate_project(project, to_path(arguments.reference));
  }
  FilesToEvaluate files{to_path(arguments.translation), to_path(arguments.reference), to_path(arguments.source),
                        to_path(arguments.glossary)};
  const auto from = Language::parse(arguments.from);
  const auto to = Language::parse(arguments.to);
  if (asks_for_names ? !from || !to || files.source.empty() || files.glossary.empty() : files.reference.empty()) {
    throw InputError(
        "{}: a file needs --reference for chrF, or for its names all of --source, --glossary, and two languages in "
        "--from and --to",
        arguments.translation);
  }
  files.languages = asks_for_names ? std::optional(LanguagePair{*from, *to}) : std::nullopt;
  return evaluate_files(files);
}

ExitCode run_eval(const EvalArguments& arguments) {
  const Evaluation evaluation = evaluate(arguments);
  std::cout << (arguments.json ? to_text(evaluation_json(evaluation)) + "\n" : evaluation_text(evaluation));
  return ExitCode::done;
}

}  // namespace

void add_eval(CliCommand& program) {
  CliCommand command = program.add_command("eval", "Score a translation, and show what each stage earned");
  EvalArguments& arguments = command.runs(run_eval);
  command.footer(k_eval_help);
  command.argument("PROJECT", arguments.translation, "The folder that 'translate' made, or a translated file");
  command.option("--reference", arguments.reference, "FILE",
                 "A good translation of all or a part of the book, with any paragraphing");
  command.option("--source", arguments.source, "FILE", "For a file: the book that it translates");
  command.option("--glossary", arguments.glossary, "FILE", "For a file: the agreed names");
  command.option("--from", arguments.from, "LANG", "For a file: the source's language");
  command.option("--to", arguments.to, "LANG", "For a file: its own language");
  command.flag("--json", arguments.json, "Print all of it as JSON");
}

}  // namespace tomeglot
