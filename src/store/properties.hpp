#pragma once

#include "util/names.hpp"

namespace tomeglot {

/// The single values that a project or a series keeps, in its table `facts`.
enum class Property {
  source_name,
  source_path,  ///< where the user keeps the book
  source_copy,  ///< the name of the project's own copy
  source_hash,
  source_encoding,
  source_language,
  target_language,
  length_ratio,
  chunk_tokens,      ///< the size that the chunks were cut to
  typography,        ///< of the last run
  review_engine,     ///< the servers and the models that were chosen on the page
  review_options,    ///< the style, the chapters and so on that were set there
  scanned,           ///< it is there once the book has been scanned for names
  names_due_from,    ///< the first chapter whose summaries may name people whom the glossary has yet to get
  glossary,          ///< the file beside the store, as we last saw it
  given_glossary,    ///< the path that --glossary gave
  overruled_rows,    ///< of that file, by their hashes: those that a person has since changed on the page
  applied_glossary,  ///< what the translation was last brought in line with
  checked_against,   ///< a hash of all that the stored findings of the checks depend on
  series,            ///< its folder
  series_from_here,  ///< the same, relative to the project
  volume,
  languages,  ///< of a series
  output,     ///< one for each file that we wrote, by its hash
  exported,   ///< one for each file that can be imported, by its stamp
  cost,       ///< the sum of what services have reported for the project's requests
  settings,   ///< those that shape the translation, as the last run had them
  ledger,     ///< the visible text of the source that is in no unit
  dropped,    ///< one for each lesson from edits that a person does not want, by its id
  handed_on,  ///< one for each volume of a series: a hash of the edits that the series has of it
  authors,    ///< their names in the target language, by those in the source
};

constexpr Names<Property, 31> k_properties{
    {"source_name",     "source_path",    "source_copy",      "source_hash",    "source_encoding", "source_language",
     "target_language", "length_ratio",   "chunk_tokens",     "typography",     "review_engine",   "review_options",
     "scanned",         "names_due_from", "glossary",         "given_glossary", "overruled_rows",  "applied_glossary",
     "checked_against", "series",         "series_from_here", "volume",         "languages",       "output",
     "export",          "cost",           "settings",         "ledger",         "dropped",         "handed_on",
     "authors"}};

}  // namespace tomeglot
