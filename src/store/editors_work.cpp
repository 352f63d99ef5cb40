#include "store/database.hpp"
#include "store/store.hpp"

namespace tomeglot {

std::vector<EditedParagraph> Store::edited_paragraphs() const {
  std::vector<EditedParagraph> paragraphs;
  database().query(
      "SELECT unit, edits.source, coalesce((SELECT text FROM revisions WHERE unit = edits.unit AND stage <> 'edit' "
      "AND standing = 'taken' ORDER BY id DESC LIMIT 1), ''), text FROM edits JOIN units ON id = unit "
      "WHERE NOT retired AND skipped = '' AND (SELECT model FROM revisions WHERE id = edits.revision) <> ? "
      "ORDER BY edits.revision",
      [&](Database::Row& row) {
        paragraphs.push_back({row.getColumn(0), row.getColumn(1), row.getColumn(2), row.getColumn(3)});
      },
      k_choice_origin);
  return paragraphs;
}

void Store::set_approved(UnitId unit, bool is_approved) {
  database().execute(is_approved ? "REPLACE INTO approvals VALUES (?)" : "DELETE FROM approvals WHERE unit = ?", unit);
}

std::vector<ChapterApprovals> Store::approvals() const {
  std::vector<ChapterApprovals> chapters;
  database().query(
      "SELECT chapter, count(*), sum(id IN approvals) FROM units WHERE NOT retired AND skipped = '' GROUP BY chapter",
      [&](Database::Row& row) { chapters.push_back({row.getColumn(0), row.getColumn(1), row.getColumn(2)}); });
  return chapters;
}

std::vector<Comment> Store::comments() const {
  Database& file = database();
  std::vector<Comment> comments;
  file.query(
      "SELECT comments.id, shown.id, author, text, quote, created, standing, shown.chapter "
      "FROM comments JOIN units AS own ON own.id = unit JOIN units AS shown ON shown.id = iif(NOT own.retired, own.id, "
      "coalesce((SELECT id FROM units WHERE NOT retired AND position >= own.position ORDER BY position), "
      "(SELECT id FROM units WHERE NOT retired ORDER BY position DESC))) ORDER BY shown.position, comments.id",
      [&](Database::Row& row) {
        comments.push_back({row.getColumn(0), row.getColumn(1), row.getColumn(2), row.getColumn(3), row.getColumn(4),
                            row.getColumn(5), file.read_enum(k_comment_standings, row.getColumn(6)), row.getColumn(7)});
      });
  return comments;
}

int64_t Store::add_comment(const Comment& comment) {
  database().execute("INSERT INTO comments (unit, author, text, quote) VALUES (?, ?, ?, ?)", comment.unit,
                     comment.author, comment.text, comment.quote);
  return database().last_id();
}

bool Store::set_comment_standing(int64_t id, Comment::Standing standing) {
  database().execute("UPDATE comments SET standing = ? WHERE id = ?", k_comment_standings[standing], id);
  return database().changes() > 0;
}

}  // namespace tomeglot
