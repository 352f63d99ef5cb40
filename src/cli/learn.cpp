#include <iostream>

#include "cli/commands.hpp"
#include "cli/status_line.hpp"
#include "learning/learning.hpp"
#include "story/cast.hpp"
#include "text/unicode.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_learn_help =
    R"(The book becomes a volume of the series. The later volumes get its names, its recurring phrases, its forms of
address and samples of its voice. No model is needed, and the paragraphs of the two books need not agree.

Examples:
  tomeglot learn one.epub one-published.fb2 --series saga
  tomeglot translate two.epub --to ru --series saga
  From a translation memory:
    tomeglot learn memory.tmx --series saga)";

struct LearnArguments {
  LearnOrder order;
  std::string from;
  std::string to;
  int volume = 0;
  bool all = false;
  bool yes = false;
  bool json = false;
};

std::optional<Language> language_of_flag(std::string_view flag, const std::string& value) {
  std::optional<Language> language = Language::parse(value);
  if (!language && !value.empty()) {
    throw InputError("{}: '{}' is not a language. Give a code such as ru, or an English name", flag, value);
  }
  return language;
}

Json learned_json(const LearnReport& report, const LearnOrder& order) {
  const auto name_json = [](const LearnReport::Name& name) {
    return Json{{"source", name.entry.source},          {"target", name.entry.target},
                {"category", name.entry.category},      {"gender", k_genders[name.entry.gender]},
                {"aliases", spell_aliases(name.entry)}, {"outcome", k_learned_rows[name.outcome]}};
  };
  const auto address_json = [](const StoryFact& fact) {
    return Json{{"speaker", fact.who}, {"listener", fact.whom}, {"form", fact.value}};
  };
  return {{"series", path_text(order.series)},
          {"volume", report.volume},
          {"replaced", report.replaces},
          {"dry_run", order.dry_run},
          {"from", report.languages.source.tag},
          {"to", report.languages.target.tag},
          {"pairs", report.pairs},
          {"source_matched", report.source_share},
          {"translation_matched", report.translation_share},
          {"names", array_of(report.names, name_json)},
          {"unsettled", report.unsettled},
          {"addresses", array_of(report.addresses, address_json)}};
}

std::string learned_name_line(const LearnReport::Name& name) {
  constexpr Names<LearnedRow, k_learned_rows.all.size()> k_remarks{
      {"", ", in place of an earlier spelling", "", ", but your own row stays", ", but you have deleted it"}};
  const GlossaryEntry& entry = name.entry;
  return fmt::format("{} = {}{}{}", entry.source, entry.target,
                     entry.gender == Gender::unknown ? "" : fmt::format(" ({})", k_genders[entry.gender]),
                     k_remarks[name.outcome]);
}

std::string learned_list(std::string_view title, const std::vector<std::string>& lines, bool all) {
  constexpr size_t k_shown = 15;
  const size_t shown = all ? lines.size() : std::min(lines.size(), k_shown);
  std::string text = lines.empty() ? "" : fmt::format("\n{} ({}):\n", title, lines.size());
  for (const std::string& line : std::span(lines).first(shown)) {
    text += fmt::format("  {}\n", tidy_line(line));
  }
  return text + (shown < lines.size() ? fmt::format("  and {} more: see --all\n", lines.size() - shown) : "");
}

std::string learned_text(const LearnReport& report, const LearnArguments& arguments) {
  const LearnOrder& order = arguments.order;
  std::string text =
      fmt::format("{} volume {} of the series in {}{}, {} to {}.\n", order.dry_run ? "Would learn" : "Learned",
                  report.volume, path_text(order.series), report.replaces ? " anew" : "", report.languages.source.name,
                  report.languages.target.name);
  text += fmt::format("{} for phrases and voice", count_of(report.pairs, "passage"));
  text += order.translation.empty() ? ".\n"
                                    : fmt::format(". {:.0f}% of the book and {:.0f}% of the translation match.\n",
                                                  100 * report.source_share, 100 * report.translation_share);
  const auto describe_address = [&](const StoryFact& fact) { return describe_fact(fact, report.languages.target); };
  return text + learned_list("Names", transformed(report.names, learned_name_line), arguments.all) +
         learned_list("Names with no clear rendering, left to the model", report.unsettled, arguments.all) +
         learned_list("Forms of address", transformed(report.addresses, describe_address), arguments.all);
}

ExitCode run_learn(const LearnArguments& arguments) {
  LearnOrder order = arguments.order;
  order.hints.from = language_of_flag("--from", arguments.from);
  order.hints.to = language_of_flag("--to", arguments.to);
  order.volume = arguments.volume > 0 ? std::optional(arguments.volume) : std::nullopt;
  StatusLine status(arguments.yes);
  const LearnReport report = learn_volume(order, status);
  std::cout << (arguments.json ? to_text(learned_json(report, order)) + "\n" : learned_text(report, arguments))
            << std::flush;
  if (!arguments.json && !order.dry_run && !report.names.empty()) {
    std::cerr << fmt::format("\nLook the names over in {}. 'tomeglot undo {}' takes them back.\n",
                             path_text(order.series / "glossary.csv"), path_text(order.series));
  }
  return ExitCode::done;
}

}  // namespace

void add_learn(CliCommand& program) {
  CliCommand command =
      program.add_command("learn", "Teach a series the names and the voice of a published translation");
  LearnArguments& arguments = command.runs(run_learn);
  LearnOrder& order = arguments.order;
  command.footer(k_learn_help);
  command.argument("SOURCE", order.source, "The book, or a translation memory in TMX");
  command.argument("TRANSLATION", order.translation, "Its translation, whole or in part", Need::optional);
  command.option("--series", order.series, "DIR", "The series' folder, which is made if need be", Need::required);
  command.option("--volume", arguments.volume, {1, 10'000}, "Its number in the series (default: the next)");
  command.option("--from", arguments.from, "LANG", "The book's language (default: detected)");
  command.option("--to", arguments.to, "LANG", "The translation's language (default: detected)");
  command.option("--encoding", order.hints.encoding, "NAME", "Of a file that is not in UTF-8 (default: detected)");
  command.flag("--dry-run", order.dry_run, "Say what would be learned, and change nothing");
  command.flag("--all", arguments.all, "List every name and form of address");
  command.flag("-y,--yes", arguments.yes, "Accept a mass change that you have saved in the series' files");
  command.flag("--json", arguments.json, "Print all of it as JSON");
}

}  // namespace tomeglot
