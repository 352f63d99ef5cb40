#pragma once

#include "container/xml_entry.hpp"
#include "formats/docx/styles.hpp"
#include "formats/syntax.hpp"

// A Word paragraph is a flat list of runs, cut wherever its author paused or a spelling was checked:
//
//     [I ] [italic: sa] [italic: id] [ no] [note 1] [.]   ->   <p>I <span>said</span> no<a/>.</p>
//
// Runs that look alike are joined, and the commonest look is the paragraph's own, so that the model sees few tags.
// A changed paragraph is then written anew from that tree, whose attributes say how:
namespace tomeglot {

constexpr const char* k_run_format = "data-format";  ///< the run properties of the text directly inside
constexpr const char* k_markup_before = "data-before";
constexpr const char* k_markup_after = "data-after";
constexpr const char* k_is_object = "data-object";  ///< its own bytes are copied
constexpr const char* k_is_framed = "data-framed";  ///< a drop cap, which Word keeps in a paragraph of its own
constexpr const char* k_paragraph_format = "data-layout";
constexpr const char* k_is_note = "data-in-note";
constexpr const char* k_field_border = "data-field";  ///< begin, separate or end
constexpr const char* k_field_instruction = "data-instruction";

// Only in a tree that shows tracked changes:
constexpr const char* k_change = "data-change";                ///< "inserted" or "deleted", on a span or a row
constexpr const char* k_runs_on = "data-runs-on";              ///< a paragraph whose end is deleted
constexpr const char* k_comment_start = "data-comment-start";  ///< its id
constexpr const char* k_comment_mark = "data-comment";
constexpr const char* k_look = "data-look";  ///< on all that a run shows: "i" and "b" for italic and bold

/// What all parts of a Word file share.
struct DocxContext {
  DocxStyles styles;
  std::string footnotes;  ///< the paths of those parts
  std::string endnotes;
};

/// A part with paragraphs: the document, its notes, a header.
class DocxSyntax : public Syntax {
 public:
  /// `targets` are the part's relationships, by id.
  DocxSyntax(std::shared_ptr<const DocxContext> context, std::map<std::string, std::string, std::less<>> targets)
      : m_context(std::move(context)), m_targets(std::move(targets)) {}

  XmlNode parse(std::string_view bytes, std::string_view name) const override;
  void write(const Change& change, const Writing& writing) const override;
  /// They go into another part.
  void add_notes(const XmlNode& /*root*/, const Writing& /*writing*/) const override {}

  /// A part as an editor has left it: what is deleted is still there, and runs and fields are not joined.
  /// A paragraph's `content` is its runs.
  XmlNode read_with_changes(const XmlEntry& part) const;

  const DocxContext& context() const { return *m_context; }
  std::string target_of(std::string_view id) const { return look_up(m_targets, id).value_or(""); }

 private:
  std::shared_ptr<const DocxContext> m_context;
  std::map<std::string, std::string, std::less<>> m_targets;
};

}  // namespace tomeglot
