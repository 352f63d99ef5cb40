// The libFuzzer target of the glossary readers, and of the scan and the checks, which take any text.
//
// Every entry that is read must come back from our own CSV.
#include <cstdlib>

#include "checks/checks.hpp"
#include "glossary/files.hpp"
#include "glossary/scan.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

void require_round_trip(const std::vector<GlossaryEntry>& entries) {
  const std::vector<GlossaryEntry> read = parse_csv_glossary(glossary_csv(entries), "the output");
  if (read.size() != entries.size()) {
    std::abort();
  }
}

void scan_and_check(const std::string& text, std::vector<GlossaryEntry> entries, size_t choice) {
  static const std::array languages{Language::parse("en").value(), Language::parse("ru").value(),
                                    Language::parse("de").value(), Language::parse("ja").value(),
                                    Language::parse("zh").value(), Language::parse("fi").value()};
  const LanguagePair pair{languages.at(choice % 6), languages.at(choice / 6 % 6)};
  scan_names({.units = {{.text = text}, {.text = text}}}, pair.source);
  const Glossary glossary(std::move(entries), pair.source);
  find_doubts({text, keep_end(text, 200), pair, 1.0, &glossary, Gender::female});
}

}  // namespace
}  // namespace tomeglot

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace tomeglot;
  const std::string bytes(data, size);
  std::vector<GlossaryEntry> entries;
  try {
    entries = parse_glossary(bytes, size % 2 == 0 ? "input.txt" : "input.dic").entries;
  } catch (const InputError&) {
    entries.clear();  // the right answer to most inputs
  }
  require_round_trip(entries);
  scan_and_check(tidy_line(bytes), std::move(entries), size / 2);
  return 0;
}
