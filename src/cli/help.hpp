#pragma once

#include <string_view>

namespace tomeglot {

constexpr std::string_view k_main_help =
    R"(To start, point it at a llama-server, Ollama or any OpenAI-compatible server:

  tomeglot translate book.epub --to ru --translator http://localhost:8080

'tomeglot translate --help' explains the rest.)";

constexpr std::string_view k_translate_help =
    R"(One model drafts. The other summarises the story ahead of it, and reviews and proofreads behind
it. Every reply is saved, so you can stop at any time: the same command goes on from there.

Examples:
  See the chapters and what they will cost:
    tomeglot translate book.epub --to ru --dry-run
  Try one chapter, with your spellings of the names:
    tomeglot translate book.epub --to ru --chapters 3 --glossary names.csv --translator localhost:8080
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

}  // namespace tomeglot
