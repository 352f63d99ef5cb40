#pragma once

#include "formats/edition.hpp"
#include "formats/units/block_shapes.hpp"
#include "formats/units/change_set.hpp"
#include "util/non_copyable.hpp"

namespace tomeglot {

/// The translator's notes of a file, in its own syntax.
struct OwnNotes {
  int first_number = 1;
  std::vector<std::string> written;

  int next_number() const { return first_number + static_cast<int>(written.size()); }
};

/// A file while it is being written.
struct Writing {
  Splicer& file;
  const Edition& edition;
  const ChangeSet& change_set;
  const BlockShapes& shapes;
  OwnNotes& notes;

  bool shows_source_of(const Passage& passage) const {
    return edition.bilingual && passage.unit.role != UnitRole::label && !passage.is_inset;
  }
};

/// How one kind of file spells its text.
class Syntax : public NonCopyable {
 public:
  virtual ~Syntax() = default;

  /// A tree with the names in manuscript/elements.hpp. Errors call the file `name`.
  virtual XmlNode parse(std::string_view bytes, std::string_view name) const = 0;

  virtual void write(const Change& change, const Writing& writing) const = 0;

  /// Gives the notes, of which there are some, their place in the file.
  virtual void add_notes(const XmlNode& root, const Writing& writing) const = 0;
};

}  // namespace tomeglot
