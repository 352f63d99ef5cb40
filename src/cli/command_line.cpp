
#include <iostream>

#include "cli/commands.hpp"
#include "platform/cancellation.hpp"
#include "platform/startup.hpp"
#include "platform/terminal.hpp"
#include "review/child_run.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr const char* k_description = "Tomeglot translates whole books with language models on your own hardware.";

constexpr std::string_view k_main_help =
    R"(To start, let it pick models for your cards and run them:

  tomeglot translate book.epub --to ru

Or point it at a llama-server, Ollama or any OpenAI-compatible server:

  tomeglot translate book.epub --to ru --translator http://localhost:8080

'tomeglot translate --help' explains the rest.)";

void add_commands(CliCommand& program) {
  add_translate(program);
  add_review(program);
  add_status(program);
  add_report(program);
  add_check(program);
  add_cards(program);
  add_history(program);
  add_redo(program);
  add_restore(program);
  add_export(program);
  add_import(program);
  add_glossary(program);
  add_learn(program);
  add_eval(program);
  add_audition(program);
  add_prompts(program);
  add_rig(program);
  program.footer(k_main_help);  // set last, or the commands would inherit it
}

}  // namespace

ExitCode report_error(const std::exception& error) {
  const std::string message = tidy_line(error.what());
  std::cerr << "tomeglot: " << message << '\n';
  if (const fs::path file = to_path(current_environment()[k_error_file_variable]); !file.empty()) {
    try_appending(file, message + "\n");
  }
  return dynamic_cast<const InputError*>(&error) != nullptr ? ExitCode::bad_input : ExitCode::failed;
}

int run_command_line(int argc, char** argv) {
  prepare_process();
  const bool is_clicked = was_started_from_the_desktop();
  ExitCode code = ExitCode::failed;
  try {
    code = parse_and_run(is_clicked ? std::vector<std::string>{"review"} : program_arguments(argc, argv), k_description,
                         add_commands);
  } catch (const Interrupted&) {
    std::cerr << "Stopped. Run the same command to go on from here.\n";
  } catch (const std::exception& error) {
    code = report_error(error);
  }
  std::cout.flush();
  end_by_received_signal();
  if (is_clicked && code != ExitCode::done && can_ask_the_user()) {
    std::cerr << "Press Enter to close this window.\n";
    std::cin.get();
  }
  return static_cast<int>(code);
}

}  // namespace tomeglot
