#include "editing/exchange_in.hpp"

#include <algorithm>
#include <set>

#include "book/own_marks.hpp"
#include "book/typesetting.hpp"
#include "editing/editing.hpp"
#include "editing/exchange_record.hpp"
#include "exchange/reconciling.hpp"
#include "project/source.hpp"
#include "project/teaching.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

std::unique_ptr<ReturnedFile> read_returned_file(const fs::path& path) {
  std::string bytes = read_file(path, k_largest_book);
  if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError("{}: this is an old .doc file, or has a password. Save it as a plain .docx", path_text(path));
  }
  if (bytes.starts_with("PK")) {
    return read_returned_docx(bytes, path_text(path));
  }
  return read_returned_xliff(std::move(bytes), path_text(path));
}

class FileImporter {
 public:
  FileImporter(Project& project, const ImportOrder& order)
      : m_project(project),
        m_order(order),
        m_file(read_returned_file(order.file)),
        m_source(project.read_source_copy()),
        m_texts(project, m_source),
        m_editor(project) {}

  Imported run() {
    identify();
    const Handout sent = m_texts.handout(m_record.value_or(m_texts.today()));
    Handout shown = sent;
    if (!m_file->shows_own_marks()) {
      shown.drop_own_marks();
    }
    Returns returns = m_file->compare_with(shown, m_record ? std::optional(m_record->layout) : std::nullopt);
    if (!m_record && !m_order.is_same_book && returns.likeness < 0.5) {
      refuse("less than half of its text is that of");
    }
    m_result.unchanged = returns.unchanged;
    m_remarks = std::move(returns.remarks);
    for (const ReturnedText& returned : returns.changed) {
      plan(returned, sent);
    }
    store();
    approve(returns.approved, sent);
    add_comments(returns.comments, sent);

    std::ranges::stable_sort(m_remarks, {}, &ImportRemark::unit);
    for (ImportRemark& remark : m_remarks) {
      const Unit none;
      const Unit& unit = remark.unit ? sent.units()[*remark.unit] : none;
      (remark.is_left_out() ? m_result.left_out : m_result.remarks)
          .push_back({std::move(remark), unit.chapter, unit.place});
    }
    return std::move(m_result);
  }

 private:
  using Kind = ImportRemark::Kind;

  struct Planned {
    size_t unit;
    Reconciled::Outcome outcome;
  };

  [[noreturn]] void refuse(std::string_view reason) const {
    throw InputError("{}: {} {} in {}. Nothing was changed. If it is this book, add --same-book",
                     path_text(m_order.file), reason, m_project.book_name(), m_project.require_languages().target.name);
  }

  /// A file that is pieced together from several exports is treated as one without a stamp.
  void identify() {
    const std::vector<std::string> found = m_file->stamps();
    const std::set<std::string> stamps(found.begin(), found.end());
    size_t known = 0;
    for (const std::string& stamp : stamps) {
      if (auto record = recall_export(m_project, stamp)) {
        m_record = ++known == 1 ? std::move(record) : std::nullopt;
        m_origin = known == 1
                       ? fmt::format("{}, export {}", tidy_line(path_text(m_order.file.filename())), stamp.substr(8, 6))
                       : "";
      }
    }
    const auto is_of_book = [&](const std::string& stamp) { return is_stamp_of_book(m_project, stamp); };
    if (known == 0 && !stamps.empty() && !m_order.is_same_book && std::ranges::none_of(stamps, is_of_book)) {
      refuse("it was exported from another book than");
    }
  }

  std::vector<PastText> history_of(size_t unit, const Handout& sent) const {
    const UnitInfo& info = sent.info[unit];
    std::vector<PastText> history{m_record ? PastText{info.revision, sent.text_of(unit)}
                                           : PastText{0, sent.units()[unit].text}};
    for (StoredRevision& revision : m_editor.history({.unit = info.id})) {
      if (revision.standing == Standing::taken && revision.id > history.front().revision) {
        const bool is_ours = !m_origin.empty() && revision.model == m_origin;
        const auto person = is_ours ? PastText::Author::this_file : PastText::Author::someone_else;
        history.push_back(
            {revision.id, std::move(revision.text), revision.is_edit() ? person : PastText::Author::model});
      }
    }
    return history;
  }

  void plan(const ReturnedText& returned, const Handout& sent) {
    const UnitId id = sent.info[returned.unit].id;
    if (!(m_record ? *m_record : m_texts.today()).revisions.contains(id)) {
      remark(Kind::unmatched, returned.unit, returned.text, "the source has changed here since the export");
      return;
    }
    const std::string& earlier = sent.text_of(returned.unit);
    std::string text = m_file->shows_own_marks() ? returned.text : with_own_marks_of(earlier, returned.text);
    if (const auto& typography = m_editor.typography()) {
      text = typeset_changes(text, earlier, *typography);
    }
    Reconciled reconciled = reconcile(text, history_of(returned.unit, sent), m_record.has_value());
    if (reconciled.outcome == Reconciled::Outcome::known) {
      ++m_result.unchanged;
    } else if (reconciled.outcome == Reconciled::Outcome::outdated) {
      remark(Kind::outdated, returned.unit, returned.text, "the paragraph once read so, and has been changed since");
    } else {
      const std::string reason = fmt::format("imported from {}{}{}", path_text(m_order.file.filename()),
                                             returned.note.empty() ? "" : ": ", returned.note);
      m_planned.push_back({returned.unit, reconciled.outcome});
      m_edits.push_back({.unit = id,
                         .parent = reconciled.parent,
                         .text = std::move(reconciled.text),
                         .reason = tidy_line(reason),
                         .origin = m_origin,
                         .may_be_empty = true});
    }
  }

  void store() {
    using enum EditResult::Outcome;
    std::vector<EditResult> results = m_order.dry_run ? std::vector<EditResult>() : m_editor.store(m_edits);
    for (size_t index = 0; index < m_edits.size(); ++index) {
      const auto [unit, expected] = m_planned[index];
      const std::string& text = m_edits[index].text;
      const EditResult result =
          m_order.dry_run ? EditResult{expected == Reconciled::Outcome::conflict ? conflict : stored} : results[index];
      m_result.changed += result.outcome == stored ? 1 : 0;
      m_result.unchanged += result.outcome == unchanged ? 1 : 0;
      if (result.outcome == conflict) {
        remark(Kind::conflict, unit, text,
               "someone else has edited the same words since; this text is kept as a proposal for 'review'");
      } else if (!result.remark.empty()) {
        remark(result.outcome == stored ? Kind::markup : Kind::refused, unit, text, result.remark);
      } else if (result.outcome == stored && expected == Reconciled::Outcome::combined) {
        remark(Kind::combined, unit, text,
               "other words here have been changed since the export, and both changes are kept");
      }
    }
  }

  void approve(const std::vector<size_t>& units, const Handout& sent) {
    std::vector<UnitId> ids;
    for (const size_t unit : units) {
      if (const UnitInfo& info = sent.info[unit]; m_texts.today().revisions.at(info.id) == info.revision) {
        ids.push_back(info.id);
      }
    }
    m_result.approved = ids.size();
    if (!m_order.dry_run && !ids.empty()) {
      m_editor.accept_findings(ids);
    }
  }

  void add_comments(std::vector<ReturnedComment>& comments, const Handout& sent) {
    m_result.comments = comments.size();
    if (m_order.dry_run || comments.empty()) {
      return;
    }
    m_project.store().transaction([&] {
      for (auto& [unit, comment] : comments) {
        comment.unit = sent.info[unit].id;
        m_project.store().add_comment(comment);
      }
    });
  }

  void remark(Kind kind, size_t unit, std::string_view tagged, std::string message) {
    m_remarks.push_back(
        {kind, unit, text_with_literals(tagged, m_source.book().units[unit].codes), std::move(message)});
  }

  Project& m_project;
  const ImportOrder& m_order;
  std::unique_ptr<ReturnedFile> m_file;
  Source m_source;
  ProjectTexts m_texts;
  Editor m_editor;
  std::optional<ExportRecord> m_record;
  std::string m_origin;  ///< the file and its export, if that is known
  std::vector<PersonsEdit> m_edits;
  std::vector<Planned> m_planned;  ///< for each of them
  std::vector<ImportRemark> m_remarks;
  Imported m_result;
};

}  // namespace

Imported import_file(Project& project, const ImportOrder& order) {
  Imported imported = FileImporter(project, order).run();
  if (!order.dry_run) {
    hand_on_edits(project);
  }
  return imported;
}

Json imported_json(const Imported& imported) {
  const auto remark_json = [](const Imported::Remark& remark) -> Json {
    return {{"chapter", remark.unit ? Json(remark.chapter) : Json()},
            {"place", remark.unit ? Json(remark.place) : Json()},
            {"kind", k_import_remarks[remark.kind]},
            {"message", remark.message},
            {"text", remark.text}};
  };
  return {{"changed", imported.changed},
          {"unchanged", imported.unchanged},
          {"approved", imported.approved},
          {"comments", imported.comments},
          {"left_out", array_of(imported.left_out, remark_json)},
          {"remarks", array_of(imported.remarks, remark_json)}};
}

}  // namespace tomeglot
