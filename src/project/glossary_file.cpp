#include "project/glossary_file.hpp"

#include "util/error.hpp"

namespace tomeglot {

GlossaryFile update_glossary_file(const fs::path& path, const GlossaryLanguages& languages,
                                  const std::function<void(GlossaryState&)>& change) {
  const fs::path memory = path.parent_path() / to_path("." + path_text(path.filename()) + ".written.csv");
  GlossaryState state;
  if (fs::exists(path) && fs::file_size(path) > 0) {  // an empty one has been lost, not weeded
    GlossaryFile present = read_glossary_file(path, languages);
    if (!present.left_out.empty()) {
      throw InputError("{}. It would be lost, so write to another file", present.left_out[0]);
    }
    const GlossaryState remembered{fs::exists(memory) ? read_glossary(memory) : present.entries};
    state = notice_edits(remembered, std::move(present.entries));
  }
  change(state);
  GlossaryFile written{state.entries, write_glossary(path, state.entries, languages)};

  // A remembered row that is not in the file counts as deleted.
  std::vector<GlossaryEntry> rows = read_glossary(path, languages);
  for (const std::string& spelling : state.deleted) {
    rows.push_back({.source = spelling});
  }
  write_file_atomically(memory, glossary_csv(rows));
  return written;
}

}  // namespace tomeglot
