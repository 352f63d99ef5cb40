#pragma once

#include "exchange/handout.hpp"

namespace tomeglot {

/// Something that a user should know about one place of a file.
struct ImportRemark {
  enum class Kind {
    // It was left out.
    added,
    deleted,
    unmatched,
    fixed,
    conflict,
    outdated,
    refused,
    // It was taken, as far as the book allows.
    moved,
    merged,
    markup,
    combined,
    inserted,
    omitted,
  };

  Kind kind;
  std::optional<size_t> unit;  ///< the one that it is about, or else the one before it
  std::string text;            ///< as the file has it, or had it
  std::string message;

  bool is_left_out() const { return kind < Kind::moved; }
};
constexpr Names<ImportRemark::Kind, 13> k_import_remarks{{"added", "deleted", "unmatched", "fixed", "conflict",
                                                          "outdated", "refused", "moved", "merged", "markup",
                                                          "combined", "inserted", "omitted"}};

struct ReturnedText {
  size_t unit;
  std::string text;  ///< tagged; with no words if it is left out
  std::string note;  ///< what the editor had to say
};

struct ReturnedComment {
  size_t unit;
  Comment comment;
};

/// How a file differs from what went out.
struct Returns {
  std::vector<ReturnedText> changed;
  std::vector<size_t> approved;  ///< unchanged, and signed off with all their findings in view
  size_t unchanged = 0;
  std::vector<ImportRemark> remarks;
  std::vector<ReturnedComment> comments;  ///< the new ones
  double likeness = 0;                    ///< the share of the file that is recognisably this book, from 0 to 1
};

/// A file that is back from another tool.
class ReturnedFile : public NonCopyable {
 public:
  virtual ~ReturnedFile() = default;

  /// Those of the handouts that it was made from, as far as the tool has kept them. It may repeat them.
  virtual std::vector<std::string> stamps() const = 0;

  /// Whether it can hold a person's own marks.
  virtual bool shows_own_marks() const { return false; }

  /// `layout` is that of the export, if it is known.
  virtual Returns compare_with(const Handout& handout, std::optional<WordLayout> layout) const = 0;
};

std::unique_ptr<ReturnedFile> read_returned_xliff(std::string bytes, const std::string& name);
std::unique_ptr<ReturnedFile> read_returned_docx(std::string_view bytes, const std::string& name);

}  // namespace tomeglot
