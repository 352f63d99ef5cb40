#include "platform/files.hpp"
#include "platform/shell_words.hpp"
#include "project/ledger_record.hpp"
#include "project/project.hpp"
#include "project/set_aside.hpp"
#include "project/source.hpp"

// A project keeps a copy of its book, and in `backups/` the version before that one.
namespace tomeglot {
namespace {

bool has_fingerprint(const fs::path& file, const std::string& hash) {
  return fs::is_regular_file(file) && fs::file_size(file) <= k_largest_book &&
         fingerprint(read_file(file, k_largest_book)) == hash;
}

}  // namespace

fs::path Project::source_copy() const {
  return m_folder / to_path(m_store.property(Property::source_copy)).filename();
}

/// One beside the project comes first, so that a copy of both stands alone.
fs::path Project::book_file() const {
  const fs::path original = to_path(m_store.property(Property::source_path));
  for (const fs::path& book : {real_path(m_folder).parent_path() / original.filename(), original}) {
    if (fs::exists(book) && !is_project(book)) {
      return book;
    }
  }
  return source_copy();
}

void Project::replace_source_copy(const Source& source, const std::string& hash) {
  const fs::path copy = m_folder / to_path(source.name_of_copy());
  if (has_fingerprint(copy, hash)) {
    return;
  }
  if (copy == source_copy() && has_fingerprint(copy, m_store.property(Property::source_hash))) {
    fs::create_directories(m_folder / "backups");
    rename_file(copy, m_folder / "backups" / copy.filename());
  } else if (copy != source_copy() && fs::exists(copy)) {
    set_aside(copy);  // someone may have made a folder of their own the project
  }
  write_file_atomically(copy, source.bytes);
}

UnitSync Project::take_in(Source& source, const LanguagePair& languages, std::optional<double> length_ratio) {
  const std::string hash = fingerprint(source.bytes);
  const bool is_same_book = m_store.property(Property::source_hash) == hash;
  const bool is_our_copy = is_same_book && lies_within(source.path, m_folder);
  const bool is_read_alike = is_same_book && m_store.property(Property::source_encoding) == source.encoding;
  replace_source_copy(source, hash);
  const Ledger ledger = ledger_of(source);
  UnitSync sync;
  m_store.transaction([&] {
    if (!is_our_copy) {
      m_store.set_property(Property::source_name, path_text(source.path.filename()));
      m_store.set_property(Property::source_path, path_text(absolute_path(source.path)));
    }
    m_store.set_property(Property::source_copy, source.name_of_copy());
    m_store.set_property(Property::source_hash, hash);
    m_store.set_property(Property::source_encoding, source.encoding);
    m_store.set_property(Property::source_language, languages.source.tag);
    m_store.set_property(Property::target_language, languages.target.tag);
    m_store.set_property(Property::length_ratio, length_ratio ? fmt::format("{}", *length_ratio) : "");
    save_ledger(m_store, ledger);
    sync = m_store.sync_units(source.book(), is_read_alike ? SourceChange::new_reader : SourceChange::new_file);
  });
  source.unit_ids = sync.ids;
  return sync;
}

fs::path Project::find_source(const std::string& hash) const {
  const fs::path copy = source_copy();
  const fs::path original = to_path(m_store.property(Property::source_path));
  for (const fs::path& file : {copy, m_folder / "backups" / copy.filename(), original}) {
    if (has_fingerprint(file, hash)) {
      return file;
    }
  }
  throw InputError(
      "{}: the project's copy of the book is {}. Your work is safe. To make a new copy, run: tomeglot translate BOOK "
      "--to {} --project {}",
      path_text(copy), fs::exists(copy) ? "damaged or changed, as its hash shows" : "missing",
      require_languages().target.tag, shell_word(path_text(m_folder)));
}

Source Project::read_source_copy() {
  require_languages();
  const std::string hash = m_store.property(Property::source_hash);
  Source source = read_source(find_source(hash), m_store.property(Property::source_encoding));
  auto ids = m_store.identify_units(source.book());
  if (!ids) {
    m_store.transaction_to_read([&] {
      if (m_store.property(Property::source_hash) != hash) {
        throw Error("{}: a run has just taken in a new version of the book. Try again", path_text(m_folder));
      }
      ids = m_store.sync_units(source.book(), SourceChange::new_reader).ids;
    });
  }
  source.unit_ids = std::move(*ids);
  return source;
}

}  // namespace tomeglot
