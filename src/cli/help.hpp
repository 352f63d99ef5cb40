#pragma once

#include <string_view>

namespace tomeglot {

constexpr std::string_view k_main_help =
    R"(To start, let it pick models for your cards and run them:

  tomeglot translate book.epub --to ru

Or point it at a llama-server, Ollama or any OpenAI-compatible server:

  tomeglot translate book.epub --to ru --translator http://localhost:8080

'tomeglot translate --help' explains the rest.)";

constexpr std::string_view k_translate_help =
    R"(One model drafts. The other summarises the story ahead of it, and reviews and proofreads behind
it. Every reply is saved, so you can stop at any time: the same command goes on from there.

With no server given, it starts llama-servers itself: with your --model files, or else with models
that suit the machine, which it offers to download.

Examples:
  See the chapters and what they will cost:
    tomeglot translate book.epub --to ru --dry-run
  Try one chapter, with your spellings of the names:
    tomeglot translate book.epub --to ru --chapters 3 --glossary names.csv
  A queue for the night, on two servers:
    tomeglot translate one.epub two.epub --to ru --translator gpu:8080 --proofreader gpu:8081
  With Ollama:
    tomeglot translate book.txt --to pt-BR --translator localhost:11434 --translator-model NAME

Modes:
  full     Summary, draft, review, correction and proofreading.
  draft    Stops after the draft. A later full run goes on from there.
  classic  One request at a time, with whole rewrites. Slow; the baseline for comparisons.

A glossary is CSV with the header source,target,category,gender,aliases.
API keys go in TOMEGLOT_TRANSLATOR_KEY and TOMEGLOT_PROOFREADER_KEY.

Exit codes: 0 done, 1 failed, 2 bad usage or input, 3 written but incomplete.)";

constexpr std::string_view k_up_help =
    R"(The servers listen on ports 8080 and 8081, are restarted when they crash, stall or slow down, and
end with this command. 'translate' does the same by itself; this is for other machines and programs.

Example:
  TOMEGLOT_RIG_KEY=secret tomeglot rig up --host 0.0.0.0)";

constexpr std::string_view k_tune_help =
    R"(It tries MTP depths and gates, no MTP, --n-cpu-moe, micro-batches and cache types, and keeps a change
only if it beats the noise. Stop it at any time: the same command goes on from there.

Example:
  tomeglot rig tune book.epub --to ru --minutes 120)";

constexpr std::string_view k_bench_help =
    R"(With no URL it starts the rig's servers. With no book it reads a built-in page.

Examples:
  tomeglot rig bench book.epub --model qwen.gguf --compare-mtp --chart speed.svg
  tomeglot rig bench gpu:8080 --depths 0,8192,32768 --json)";

}  // namespace tomeglot
