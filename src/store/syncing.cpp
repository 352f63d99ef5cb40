#include <algorithm>
#include <unordered_map>

#include "book/carrying.hpp"
#include "book/tags.hpp"
#include "book/wording.hpp"
#include "store/matching.hpp"
#include "store/store.hpp"
#include "store/units.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

// Takes in a version of the book. A unit keeps its id, and so its history, if its wording is the same or a person has
// edited it. Any other that has changed is retired with its translation, which returns if the old text does.
namespace tomeglot {
namespace {

/// The units that a new version is compared with: those in the book, and those with an edit that lacks its paragraph.
struct KnownUnits {
  std::vector<StoredUnit> units;
  std::set<UnitId> retired;
  std::vector<MatchedParagraphs> matches;
};

KnownUnits match_known_units(Database& database, const Book& book) {
  KnownUnits known;
  std::set<UnitId> displaced;
  for (const DisplacedEdit& edit : displaced_edits(database)) {
    displaced.insert(edit.unit);
  }
  database.query("SELECT id FROM units WHERE retired",
                 [&](Database::Row& row) { known.retired.insert(row.getColumn(0).getInt64()); });
  database.query(std::string(k_select_units) + "ORDER BY position, NOT retired, units.id", [&](Database::Row& row) {
    if (const UnitId id = row.getColumn(0); !known.retired.contains(id) || displaced.contains(id)) {
      known.units.push_back(unit_in(database, row));
    }
  });
  known.matches = match_paragraphs(transformed(known.units, &StoredUnit::source), transformed(book.units, &Unit::text));
  return known;
}

/// The words from the first difference to the last.
std::string describe_change(const std::string& before, const std::string& after) {
  constexpr size_t k_excerpt = 120;
  const std::vector<std::string_view> old_words = split(before, ' ');
  const std::vector<std::string_view> new_words = split(after, ' ');
  const auto is_same = [](std::string_view a, std::string_view b) { return a == b || wording_of(a) == wording_of(b); };
  const auto head = std::ranges::mismatch(old_words, new_words, is_same).in1 - old_words.begin();
  const auto tail =
      std::mismatch(old_words.rbegin(), old_words.rend() - head, new_words.rbegin(), new_words.rend() - head, is_same)
          .first -
      old_words.rbegin();
  const auto middle = [&](const std::vector<std::string_view>& words) {
    const std::vector<std::string> changed(words.begin() + std::max<ptrdiff_t>(head - 1, 0),
                                           words.end() - std::max<ptrdiff_t>(tail - 1, 0));
    return keep_start(join(changed, " "), k_excerpt);
  };
  return fmt::format("the source has changed since this was edited: “{}” is now “{}”", middle(old_words),
                     middle(new_words));
}

class UnitSyncer {
 public:
  UnitSyncer(Store& store, Database& file, const Book& book, SourceChange change)
      : m_store(store),
        m_file(file),
        m_book(book),
        m_change(change),
        m_sync{.ids = std::vector<UnitId>(book.units.size())} {}

  UnitSync run() {
    const KnownUnits known = match_known_units(m_file, m_book);
    for (const MatchedParagraphs& match : known.matches) {
      follow(std::span(known.units).subspan(match.known, match.known_count), match);
    }
    retire_the_rest(known);
    add_the_rest();
    m_store.set_property(Property::checked_against, "");
    return std::move(m_sync);
  }

 private:
  UnitId insert_unit(size_t position) {
    m_file.execute("INSERT INTO units (source, role, position, chapter, place, skipped) VALUES (?, '', 0, 0, '', '')",
                   m_book.units[position].text);
    return m_sync.ids[position] = m_file.last_id();
  }

  void follow(std::span<const StoredUnit> before, const MatchedParagraphs& match) {
    const auto after = transformed(std::span(m_book.units).subspan(match.fresh, match.fresh_count), &Unit::text);
    if (match.has_same_wording && before[0].source == after[0]) {
      m_sync.ids[match.fresh] = before[0].id;
      return;
    }
    // The unit that lives on is one with an edit, if there is any.
    const StoredUnit& heir = *std::ranges::max_element(
        before, {}, [](const StoredUnit& unit) { return std::pair(unit.is_edited, unit.translation.has_value()); });
    if (!heir.is_edited && !match.has_same_wording && (m_change == SourceChange::new_file || !heir.translation)) {
      return;
    }
    m_sync.ids[match.fresh] = heir.id;
    m_file.execute("UPDATE units SET source = ? WHERE id = ?", after[0], heir.id);
    ++(match.has_same_wording ? m_sync.restyled : m_sync.added);
    if (!heir.translation) {
      forget_work(heir.id);
      return;
    }
    const std::vector<RepairedText> texts = carry_translation(
        transformed(before,
                    [](const StoredUnit& unit) { return TranslatedText{unit.source, unit.translation.value_or("")}; }),
        after);
    if (heir.is_edited) {
      carry_edit(before, heir, match, texts);
    } else {
      carry_models_text(heir, match, texts);
    }
  }

  /// The next run drafts it anew. Until then it keeps the translation that it has.
  void forget_work(UnitId unit) {
    m_file.execute("DELETE FROM segments WHERE unit = ?", unit);
    m_file.execute("DELETE FROM findings WHERE unit = ? AND standing = 'open'", unit);
  }

  /// Returns the unit of that piece, or 0 if the piece is empty.
  UnitId store_piece(const StoredUnit& heir, const MatchedParagraphs& match, size_t piece, const std::string& text) {
    if (piece == 0 ? text == heir.translation : text.empty()) {
      return piece == 0 ? heir.id : 0;
    }
    const UnitId unit = piece == 0 ? heir.id : insert_unit(match.fresh + piece);
    m_file.execute(
        "INSERT INTO revisions (unit, parent, stage, model, text, reason) "
        "SELECT ?, id, stage, model, ?, 'fitted to a new version of the source' FROM revisions WHERE id = ?",
        unit, text, heir.revision);
    m_file.execute("UPDATE units SET revision = ? WHERE id = ?", m_file.last_id(), unit);
    return unit;
  }

  void carry_models_text(const StoredUnit& heir, const MatchedParagraphs& match,
                         const std::vector<RepairedText>& texts) {
    for (size_t piece = 0; piece < texts.size(); ++piece) {
      store_piece(heir, match, piece, texts[piece].text);
    }
    if (match.has_same_wording && texts[0].text == heir.translation) {
      return;
    }
    const bool is_split = m_file.number("SELECT count(part_source) FROM segments WHERE unit = ?", heir.id) > 0;
    if (!match.has_same_wording || !texts[0].guesses.empty() || is_split) {
      forget_work(heir.id);
    } else {
      m_file.execute(
          "UPDATE segments SET part_draft = '', part_text = '', (draft, latest) = "
          "(SELECT revision, revision FROM units WHERE id = ?1) WHERE unit = ?1 AND (latest OR part_text <> '')",
          heir.id);
    }
  }

  void carry_edit(std::span<const StoredUnit> before, const StoredUnit& heir, const MatchedParagraphs& match,
                  const std::vector<RepairedText>& texts) {
    const auto raise = [&](UnitId unit, FindingKind kind, const std::string& message) {
      m_file.execute("INSERT INTO findings VALUES (?, 0, ?, ?, 'open')", unit, row_of(kind).name, message);
    };
    const std::string old_source = join(before, " ", [](const StoredUnit& unit) { return plain_text(unit.source); });
    for (size_t piece = 0; piece < texts.size(); ++piece) {
      const UnitId unit = store_piece(heir, match, piece, texts[piece].text);
      if (unit != 0 && !match.has_same_wording) {
        raise(unit, FindingKind::source_changed,
              texts.size() > 1    ? "the source is now several paragraphs, and the edit was divided among them"
              : before.size() > 1 ? "the source of several paragraphs is now one, and their texts were joined"
                                  : describe_change(old_source, plain_text(m_book.units[match.fresh].text)));
      }
      if (unit != 0 && !texts[piece].guesses.empty()) {
        raise(unit, FindingKind::tags, "the source has new markup, whose place is a guess: " + texts[piece].guesses);
      }
    }
    for (const StoredUnit& unit : before) {
      if (!match.has_same_wording) {
        m_store.set_approved(unit.id, false);
      }
      (match.has_same_wording ? m_sync.edits.restyled : m_sync.edits.changed) += unit.is_edited ? 1 : 0;
      if (unit.is_edited && unit.id != heir.id) {
        dismiss_displaced_edit(m_file, unit);
        m_joined.insert(unit.id);
      }
    }
  }

  /// Each gets the position that it would have, after the last one before it that is still there.
  void retire_the_rest(const KnownUnits& known) {
    std::unordered_map<UnitId, size_t> positions;
    for (size_t position = 0; position < m_sync.ids.size(); ++position) {
      positions.emplace(m_sync.ids[position], position);
    }
    size_t next = 0;
    for (const StoredUnit& unit : known.units) {
      const bool was_retired = known.retired.contains(unit.id);
      if (const auto position = look_up(positions, unit.id)) {
        next = *position + 1;
        m_sync.added += was_retired ? 1 : 0;
        continue;
      }
      m_file.execute("UPDATE units SET retired = 1, position = ? WHERE id = ?", next, unit.id);
      m_sync.retired += was_retired ? 0 : 1;
      m_sync.edits.displaced += unit.is_edited && !was_retired && !m_joined.contains(unit.id) ? 1 : 0;
    }
  }

  /// A paragraph that is back gets the unit that it had.
  void add_the_rest() {
    const std::set<UnitId> taken(m_sync.ids.begin(), m_sync.ids.end());
    std::unordered_map<std::string, std::vector<UnitId>> retired;  // the earliest is last
    m_file.query("SELECT id, source FROM units WHERE retired ORDER BY position DESC, id", [&](Database::Row& row) {
      if (const UnitId id = row.getColumn(0); !taken.contains(id)) {
        retired[row.getColumn(1)].push_back(id);
      }
    });
    for (size_t position = 0; position < m_sync.ids.size(); ++position) {
      if (m_sync.ids[position] != 0) {
        continue;
      }
      ++m_sync.added;
      if (const auto same = retired.find(m_book.units[position].text); same != retired.end() && !same->second.empty()) {
        m_sync.ids[position] = same->second.back();
        same->second.pop_back();
      } else {
        insert_unit(position);
      }
    }
  }

  Store& m_store;
  Database& m_file;
  const Book& m_book;
  SourceChange m_change;
  UnitSync m_sync;
  std::set<UnitId> m_joined;  ///< edited units whose text has gone into another
};

}  // namespace

SourceOverlap Store::overlap_with(const Book& book) const {
  const KnownUnits known = match_known_units(database(), book);
  std::vector<bool> is_found(known.units.size());
  std::vector<bool> is_known(book.units.size());
  for (const MatchedParagraphs& match : known.matches) {
    std::fill_n(is_found.begin() + static_cast<ptrdiff_t>(match.known), match.known_count, true);
    std::fill_n(is_known.begin() + static_cast<ptrdiff_t>(match.fresh), match.fresh_count, true);
  }
  SourceOverlap overlap;
  for (size_t index = 0; index < known.units.size(); ++index) {
    if (const StoredUnit& unit = known.units[index]; unit.translation && !known.retired.contains(unit.id)) {
      overlap.translated.add(unit.source, is_found[index]);
      overlap.edits_gone += unit.is_edited && !is_found[index] ? 1 : 0;
    }
  }
  for (size_t index = 0; index < book.units.size(); ++index) {
    if (book.units[index].skipped.empty()) {
      overlap.book.add(book.units[index].text, is_known[index]);
    }
  }
  return overlap;
}

UnitSync Store::sync_units(const Book& book, SourceChange change) {
  const auto ids = identify_units(book);
  UnitSync sync = ids ? UnitSync{.ids = *ids} : UnitSyncer(*this, database(), book, change).run();
  for (size_t position = 0; position < book.units.size(); ++position) {
    const Unit& unit = book.units[position];
    database().execute(
        "UPDATE units SET (retired, role, position, chapter, place, skipped) = (0, ?1, ?2, ?3, ?4, ?5) "
        "WHERE id = ?6 AND (retired, role, position, chapter, place, skipped) <> (0, ?1, ?2, ?3, ?4, ?5)",
        k_unit_roles[unit.role], position, unit.chapter, unit.place, unit.skipped, sync.ids[position]);
  }
  raise_displaced_edits(database(), book, sync.ids);

  if (chapter_titles() != book.chapters) {
    database().execute("DELETE FROM chapters");
    for (size_t index = 0; index < book.chapters.size(); ++index) {
      database().execute("INSERT INTO chapters VALUES (?, ?)", index + 1, book.chapters[index]);
    }
  }
  return sync;
}

}  // namespace tomeglot
