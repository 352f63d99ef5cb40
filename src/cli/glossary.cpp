#include <iostream>

#include "cli/commands.hpp"
#include "cli/setting_flags.hpp"
#include "cli/status_line.hpp"
#include "glossary/scan.hpp"
#include "platform/system.hpp"
#include "project/glossary_file.hpp"
#include "text/unicode.hpp"
#include "translate/naming.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_scan_help =
    R"(Statistics over the whole book find the names, their aliases and their genders. A model then weeds and
translates them. 'translate' does all this by itself; this is for looking at the names first.

If the file exists, it is added to: your edits stay, and the rows that you deleted do not return.

Examples:
  tomeglot glossary scan book.epub --no-model -o names.csv
  tomeglot glossary scan book.epub --to ru --translator localhost:8080 -o names.csv)";

constexpr std::string_view k_import_help =
    R"(It reads CSV, XLSX, TBX, and the glossaries of Sunny Narrator, TranslateBooksWithLLMs,
bilingual_book_maker, the Calibre plugin, LinguaGacha, KeywordGacha, AiNiee and GalTransl.
Imported entries count as yours: they replace the rows that are there, and no model changes them.

Examples:
  tomeglot glossary import book.ru.tomeglot terms.xlsx
  tomeglot glossary import names.csv volume-1.dic volume-2.dic)";

struct ScanArguments {
  std::string book;
  std::string output;
  fs::path config;
  RawSettings settings;
  bool no_model = false;
  bool json = false;
  bool yes = false;
};

struct TransferArguments {
  std::string project;
  std::vector<std::string> inputs;
  std::string output;
  GlossaryLanguages languages;
  bool json = false;
};

std::string count_of_entries(size_t count) {
  return fmt::format("{} {}", count, count == 1 ? "entry" : "entries");
}

void tell_left_out(const std::vector<std::string>& remarks) {
  for (const std::string& remark : remarks) {
    std::cerr << "Left out: " << tidy_line(remark) << '\n';
  }
}

void tell_written(const std::string& path, const GlossaryFile& file, bool json) {
  tell_left_out(file.left_out);
  const auto people = std::ranges::count_if(file.entries, is_character);
  if (json) {
    std::cout << to_text({{"file", path},
                          {"entries", file.entries.size()},
                          {"characters", people},
                          {"left_out", file.left_out}})
              << '\n';
  } else {
    std::cout << fmt::format("Wrote {}: {}, with {}\n", path, count_of_entries(file.entries.size()),
                             count_of(people, "character"));
  }
}

ExitCode run_scan(const ScanArguments& arguments) {
  const Settings settings = load_settings(arguments.settings, current_environment(), arguments.config);
  if (!arguments.no_model && !settings.to) {
    throw InputError("name the language to translate the names into with --to, or give --no-model");
  }
  if (is_same_file(to_path(arguments.book), to_path(arguments.output))) {
    throw InputError("{}: this is the book. Write the glossary to another file", arguments.output);
  }
  const Source source = read_source(to_path(arguments.book), settings.encoding);
  check_chapters(source, settings.pipeline.chapters);
  const Language language = settings.from ? *settings.from : detect_language(source, Language{});
  const GlossaryLanguages languages{language.tag, settings.to ? settings.to->tag : ""};
  check_glossary_output(to_path(arguments.output), languages);
  if (fs::exists(to_path(arguments.output))) {
    read_glossary(to_path(arguments.output), languages);  // a fault in it should not cost the model's work
  }

  StatusLine status(arguments.yes);
  tell_if_unscannable(language, false, status);
  std::vector<GlossaryEntry> found;
  for (Candidate& candidate : scan_names(source.book(), language).candidates) {
    if (std::ranges::any_of(candidate.chapters, [&](int each) { return settings.pipeline.chapters.contains(each); })) {
      found.push_back(std::move(candidate.entry));
    }
  }
  std::vector<GlossaryEntry> kept = found;
  if (!arguments.no_model) {
    cancel_on_signals();
    stay_awake();
    kept = name_with_model(source, settings, status);
  }
  const auto add = [&](GlossaryState& state) {
    std::set<std::string> junk;
    std::ranges::transform(found, std::inserter(junk, junk.end()), &GlossaryEntry::source);
    for (const GlossaryEntry& entry : kept) {
      junk.erase(entry.source);
    }
    withdraw(state, junk);
    propose(state, kept);
  };
  tell_written(arguments.output, update_glossary_file(to_path(arguments.output), languages, add), arguments.json);
  return ExitCode::done;
}

GlossaryLanguages tags_of(const Project& project) {
  const LanguagePair languages = project.require_languages();
  return {languages.source.tag, languages.target.tag};
}

GlossaryLanguages tags_given(const TransferArguments& arguments) {
  const auto tag_of = [](const std::string& name) {
    const std::optional<Language> language = Language::parse(name);
    if (!language && !name.empty()) {
      throw InputError("'{}' is not a language. Use a code such as ru or pt-BR, or an English name", name);
    }
    return language ? language->tag : "";
  };
  return {tag_of(arguments.languages.source), tag_of(arguments.languages.target)};
}

ExitCode run_import(const TransferArguments& arguments) {
  std::optional<Project> project;
  if (fs::is_directory(to_path(arguments.project)) || extension_of(to_path(arguments.project)) != ".csv") {
    project.emplace(to_path(arguments.project), Project::Access::look);
  }
  const GlossaryLanguages languages = project ? tags_of(*project) : tags_given(arguments);
  GlossaryFile imported;
  for (const std::string& input : arguments.inputs) {
    GlossaryFile file = read_glossary_file(to_path(input), languages);
    std::ranges::move(file.entries, std::back_inserter(imported.entries));
    std::ranges::move(file.left_out, std::back_inserter(imported.left_out));
  }
  ImportCounts counts;
  const std::string path = project ? path_text(ProjectGlossary(*project).file()) : arguments.project;
  if (project) {
    counts = ProjectGlossary(*project).import(imported.entries);
  } else {
    update_glossary_file(to_path(path), languages,
                         [&](GlossaryState& state) { counts = import_entries(state.entries, imported.entries); });
  }
  tell_left_out(imported.left_out);
  if (arguments.json) {
    std::cout << to_text({{"file", path},
                          {"read", imported.entries.size()},
                          {"added", counts.added},
                          {"changed", counts.changed},
                          {"left_out", imported.left_out}})
              << '\n';
    return ExitCode::done;
  }
  std::cout << fmt::format("Read {} into {}: {} added, {} changed\n", count_of_entries(imported.entries.size()), path,
                           counts.added, counts.changed);
  if (project && counts.added + counts.changed > 0) {
    std::cerr << "Run 'translate' again to bring the book in line with them.\n";
  }
  return ExitCode::done;
}

ExitCode run_glossary_export(const TransferArguments& arguments) {
  fs::path home = to_path(arguments.project);
  GlossaryLanguages languages = tags_given(arguments);
  GlossaryFile file;
  if (fs::is_directory(home)) {
    Project project(home, Project::Access::look);
    const ProjectGlossary glossary(project);
    home = glossary.file();
    languages = tags_of(project);
    file.entries = glossary.entries();
  } else {
    file = read_glossary_file(home, languages);
  }
  if (is_same_file(home, to_path(arguments.output))) {
    throw InputError("{}: this is the glossary itself. Write to another file", arguments.output);
  }
  std::ranges::move(write_glossary(to_path(arguments.output), file.entries, languages),
                    std::back_inserter(file.left_out));
  tell_written(arguments.output, file, arguments.json);
  return ExitCode::done;
}

void describe_scan(CliCommand command) {
  ScanArguments& arguments = command.runs(run_scan);
  command.footer(k_scan_help);
  command.argument("BOOK", arguments.book, "In any format that 'translate' reads");
  command.option("-o,--output", arguments.output, "FILE", "The glossary: .csv, .dic or .tbx", Need::required);
  command.flag("--no-model", arguments.no_model, "Only the statistics: no server, and no translations");
  SettingFlags flags(command, arguments.settings);
  flags.add("--to", "to", "LANG", "The language to translate the names into");
  flags.add("--from", "from", "LANG", "The book's language (default: detected)");
  flags.add("--translator", "translator.url", "URL", "A server; repeat it for more (default: start one)");
  flags.add("--proofreader", "proofreader.url", "URL", "As for 'translate'");
  flags.add("--translator-model", "translator.model", "NAME", "The model, if the server has several");
  flags.add("--proofreader-model", "proofreader.model", "NAME", "The same for the proofreader");
  flags.add(k_rig_flags);
  flags.add("--chapters", "chapters", "LIST", "Only the names that come in these: 1-3,7");
  flags.add("--encoding", "encoding", "NAME", "Of a plain-text book (default: detected)");
  flags.add("--log", "log", "FILE", "Append every prompt and reply, as JSON lines");
  flags.add_config(arguments.config, "honorifics=keep");
  command.flag("--json", arguments.json, "Print the report as JSON");
  add_yes(command, arguments.yes);
}

void add_transfer_flags(CliCommand& command, TransferArguments& arguments) {
  command.option("--from", arguments.languages.source, "LANG", "For TBX with no project: the language of the sources");
  command.option("--to", arguments.languages.target, "LANG", "The same for the targets");
  command.flag("--json", arguments.json, "Print the report as JSON");
}

void describe_import(CliCommand command) {
  TransferArguments& arguments = command.runs(run_import);
  command.footer(k_import_help);
  command.argument("PROJECT", arguments.project, "The folder that 'translate' made, or a CSV file to add to");
  command.argument("FILE", arguments.inputs, "Glossaries. Of two entries with one source, the first wins");
  add_transfer_flags(command, arguments);
}

void describe_glossary_export(CliCommand command) {
  TransferArguments& arguments = command.runs(run_glossary_export);
  command.argument("PROJECT", arguments.project, "The folder that 'translate' made, or a glossary to convert");
  command.option("-o,--output", arguments.output, "FILE", "The file to write: .csv, .dic or .tbx", Need::required);
  add_transfer_flags(command, arguments);
}

}  // namespace

void add_glossary(CliCommand& program) {
  CliCommand glossary = program.add_command("glossary", "Find a book's names; import and export glossaries");
  describe_scan(glossary.add_command("scan", "Find the people, places and coined terms of a book"));
  describe_import(glossary.add_command("import", "Add the entries of other glossaries"));
  describe_glossary_export(glossary.add_command("export", "Write a glossary as CSV, .dic or TBX"));
}

}  // namespace tomeglot
