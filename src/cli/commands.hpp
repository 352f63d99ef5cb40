#pragma once

#include <exception>

#include "cli/flags.hpp"

namespace tomeglot {

/// What the commands take that only show something of a project.
struct ProjectArguments {
  std::string project;
  bool json = false;
};

/// Returns the exit code.
int run_command_line(int argc, char** argv);

/// Prints the error, and returns the code that it calls for.
ExitCode report_error(const std::exception& error);

// Each declares a command with its flags and its action.
void add_translate(CliCommand& program);
void add_status(CliCommand& program);
void add_report(CliCommand& program);
void add_cards(CliCommand& program);
void add_history(CliCommand& program);
void add_redo(CliCommand& program);
void add_restore(CliCommand& program);
void add_check(CliCommand& program);
void add_learn(CliCommand& program);
void add_eval(CliCommand& program);
void add_audition(CliCommand& program);
void add_glossary(CliCommand& program);
void add_export(CliCommand& program);
void add_review(CliCommand& program);
void add_import(CliCommand& program);
void add_prompts(CliCommand& program);
void add_rig(CliCommand& program);

}  // namespace tomeglot
