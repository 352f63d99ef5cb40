#include "exchange/word/comparison.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "book/text_edits.hpp"
#include "exchange/inline_codes.hpp"
#include "exchange/word/alignment.hpp"
#include "exchange/word/dividing.hpp"
#include "exchange/word/own_notes.hpp"
#include "text/alphabet.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using RemarkKind = ImportRemark::Kind;

/// A stretch that went out, and what has become of it.
struct Fate {
  const UnitStretch* stretch;
  const WordParagraph* paragraph;
  bool opens_paragraph;
  std::optional<EditedShare> share;  ///< nothing if it stays as it is
  bool is_missing = false;
  bool is_moved = false;
};

/// LibreOffice writes the bold of a table's style into each run of a cell, which is no one's edit.
void undo_table_style(StyledText& edited, const StyledText& sent) {
  const auto look_of_all = [](const StyledText& styled) {
    int look = k_italic_look | k_bold_look;
    for (size_t at = 0; at < styled.text.size(); ++at) {
      look &= static_cast<unsigned char>(styled.text[at]) > ' ' ? static_cast<unsigned char>(styled.looks[at]) : look;
    }
    return look;
  };
  const int added = look_of_all(edited) & ~look_of_all(sent);
  for (size_t at = 0; at < edited.looks.size(); ++at) {
    edited.looks[at] =
        static_cast<char>((edited.looks[at] & ~added) | (edited.text == sent.text ? sent.looks[at] & added : 0));
  }
}

class WordComparison {
 public:
  WordComparison(const Handout& handout, const SentText& sent, const WordText& returned, bool is_known)
      : m_handout(handout),
        m_sent(sent),
        m_returned(returned),
        m_is_known(is_known),
        m_places(returned.paragraphs.size()) {
    for (size_t index = 0; index < sent.paragraphs.size(); ++index) {
      m_first_fates.push_back(m_fates.size());
      for (const UnitStretch& stretch : sent.stretches[index]) {
        m_fates.push_back({&stretch, &sent.paragraphs[index], &stretch == sent.stretches[index].data()});
      }
    }
    m_first_fates.push_back(m_fates.size());
  }

  Returns compare() {
    for (const ParagraphMatch& match : align_paragraphs(m_sent.paragraphs, m_returned.paragraphs)) {
      if (!match.before.empty()) {
        deal_out(match);
      }
    }
    settle_missing();
    place_new_paragraphs();
    compare_units();
    take_comments();
    m_returns.likeness = static_cast<double>(m_shared_weight) / static_cast<double>(m_weight + 1);
    return std::move(m_returns);
  }

 private:
  void remark(RemarkKind kind, std::optional<size_t> unit, const StyledText& text, std::string message) {
    m_returns.remarks.push_back({kind, unit, text.words(), std::move(message)});
  }

  /// Its own, or else the last before it.
  std::optional<size_t> unit_near(const Fate* fate) const {
    while (fate != m_fates.data() && !fate->stretch->unit) {
      --fate;
    }
    return fate->stretch->unit;
  }

  bool is_prose(const Fate& fate) const {
    const std::optional<size_t> unit = fate.stretch->unit;
    return unit && m_handout.units()[*unit].role == UnitRole::paragraph;
  }

  void deal_out(const ParagraphMatch& match) {
    std::vector<Fate*> fates;
    for (const size_t paragraph : match.before) {
      for (size_t index = m_first_fates[paragraph]; index < m_first_fates[paragraph + 1]; ++index) {
        fates.push_back(&m_fates[index]);
        m_fates[index].is_missing = match.after.empty();
        m_fates[index].is_moved = match.is_moved;
      }
    }
    if (match.after.empty()) {
      return;
    }
    StyledText edited =
        as_paragraphs(transformed(match.after, [&](size_t index) { return m_returned.paragraphs[index].styled; }));
    if (fates[0]->paragraph->is_in_cell) {
      undo_table_style(edited, fates[0]->paragraph->styled);
    }
    const auto shown = transformed(fates, [](const Fate* fate) { return fate->stretch->shown; });
    const bool is_same = match.before.size() == 1 && m_sent.paragraphs[match.before[0]].styled == edited;
    const std::vector<EditedShare> shares =
        is_same ? std::vector<EditedShare>() : divide(shown, edited, fates.size() == match.before.size());
    for (size_t index = 0; index < fates.size(); ++index) {
      Fate& fate = *fates[index];
      fate.share = is_same ? EditedShare{shown[index], fate.stretch->is_joined} : shares[index];
      weigh(fate, fate.share->text);
    }
    if (match.is_moved && fates[0]->stretch->unit) {
      remark(RemarkKind::moved, fates[0]->stretch->unit, edited,
             "this paragraph was moved; the book keeps the order of its source");
    }
    std::ranges::for_each(match.after, [&](size_t index) { m_places[index] = fates; });
  }

  void weigh(const Fate& fate, const StyledText& share) {
    const StyledText& shown = fate.stretch->shown;
    if (fate.stretch->unit) {
      m_weight += weight_of(share.text);
      m_shared_weight += share == shown ? weight_of(share.text) : shared_weight(shown.text, share.text);
    } else if (share.words() != shown.words() || share.notes != shown.notes) {
      m_weight += weight_of(share.text);
      remark(RemarkKind::fixed, unit_near(&fate), share, "this is no translation, so it cannot be changed");
    }
  }

  /// An editor may send back some chapters, or half of one. So what is missing is left out of the book only if the file
  /// goes on after it, or if it is very little, and never if it takes a heading with it.
  void settle_missing() {
    constexpr size_t k_most_at_an_end = 3;
    std::vector<Fate*> shown;
    for (Fate& fate : m_fates) {
      if (fate.stretch->unit && (!fate.paragraph->is_inset || fate.is_missing)) {
        shown.push_back(&fate);
      }
    }
    const auto chapter_of = [&](const Fate* fate) {
      return m_handout.units()[fate->stretch->unit.value_or(0)].chapter;
    };
    std::set<int> present;
    std::ranges::for_each(shown, [&](const Fate* fate) { present.insert(fate->is_missing ? 0 : chapter_of(fate)); });
    for (auto next = shown.begin();
         (next = std::ranges::find_if(next, shown.end(), &Fate::is_missing)) != shown.end();) {
      const auto first =
          std::exchange(next, std::find_if(next, shown.end(), [&](const Fate* fate) {
                          return !fate->is_missing || fate->paragraph->is_inset != (*next)->paragraph->is_inset;
                        }));
      const std::span run(first, next);
      const bool is_within = first != shown.begin() && next != shown.end() && !(*next)->is_missing;
      const auto count = std::max<size_t>(std::ranges::count_if(run, &Fate::opens_paragraph), 1);
      const bool is_meant =
          m_is_known && (is_within || count <= k_most_at_an_end) && std::ranges::all_of(run, [&](const Fate* fate) {
            return is_prose(*fate) && !fate->paragraph->is_inset && present.contains(chapter_of(fate));
          });
      const UnitStretch& stretch = *run[0]->stretch;
      const std::string what = count == 1 ? "this paragraph is" : fmt::format("{} paragraphs from here on are", count);
      if (is_meant) {
        std::ranges::for_each(run, [](Fate* fate) { fate->share = EditedShare{}; });
        remark(RemarkKind::omitted, stretch.unit, stretch.shown,
               what + " missing from the file, and so left out of the book");
      } else {
        remark(RemarkKind::deleted, stretch.unit, stretch.shown,
               fmt::format("{} missing from the file, and {} in the book", what, count == 1 ? "stays" : "stay"));
      }
    }
  }

  /// The nearest unit before or after a returned paragraph, if it is prose of the same text or note.
  Fate* neighbour_of(size_t index, int step) const {
    const WordParagraph& added = m_returned.paragraphs[index];
    for (index += step; index < m_places.size(); index += step) {
      const WordParagraph& other = m_returned.paragraphs[index];
      if (m_places[index].empty() || other.flow != added.flow || other.is_inset != added.is_inset) {
        continue;
      }
      Fate* fate = step < 0 ? m_places[index].back() : m_places[index].front();
      if ((fate->stretch->unit || step < 0) && !fate->is_moved) {  // a source paragraph goes with the one after it
        return is_prose(*fate) && other.note == added.note ? fate : nullptr;
      }
    }
    return nullptr;
  }

  /// A new paragraph becomes a part of its neighbour's translation.
  void place_new_paragraphs() {
    const Fate* last_placed = nullptr;
    for (size_t index = 0; index < m_places.size();) {
      if (!m_places[index].empty()) {
        last_placed = m_places[index++].back();
        continue;
      }
      const WordParagraph& first = m_returned.paragraphs[index];
      const size_t start = index;
      std::vector<StyledText> texts;
      for (; index < m_places.size() && m_places[index].empty() && m_returned.paragraphs[index].flow == first.flow &&
             m_returned.paragraphs[index].note == first.note;
           ++index) {
        m_weight += weight_of(texts.emplace_back(m_returned.paragraphs[index].styled).text);
      }
      Fate* before = m_is_known ? neighbour_of(start, -1) : nullptr;
      Fate* host = m_is_known && before == nullptr ? neighbour_of(index - 1, 1) : before;
      for (const StyledText& text : texts) {
        remark(host != nullptr ? RemarkKind::inserted : RemarkKind::added,
               last_placed != nullptr ? unit_near(last_placed) : std::nullopt, text,
               host != nullptr
                   ? "this paragraph is new, and is now in the book"
                   : "this paragraph is new, or too changed to be placed, and has no translation to go with");
      }
      if (host != nullptr && host->share) {
        texts.insert(before != nullptr ? texts.begin() : texts.end(), host->share->text);
        host->share->text = as_paragraphs(texts).trimmed();
        std::fill(m_places.begin() + static_cast<ptrdiff_t>(start), m_places.begin() + static_cast<ptrdiff_t>(index),
                  std::vector{host});
      }
    }
  }

  void compare_units() {
    std::map<size_t, std::string> changed;
    std::set<size_t> seen;
    for (auto next = m_fates.begin(); next != m_fates.end();) {
      const auto first = next;
      next = std::find_if(next + 1, m_fates.end(), [&](const Fate& fate) {
        return !fate.stretch->is_later_part || fate.stretch->unit != first->stretch->unit;
      });
      const std::optional<size_t> unit = first->stretch->unit;
      if (unit && std::any_of(first, next, [](const Fate& fate) { return fate.share.has_value(); })) {
        seen.insert(*unit);
        // A heading comes after the entry of the contents that repeats it, and has the last word.
        if (auto text = new_text_of(*unit, {first, next})) {
          changed[*unit] = std::move(*text);
        }
      }
    }
    for (auto& [unit, text] : changed) {
      m_returns.changed.push_back({unit, std::move(text)});
    }
    m_returns.unchanged = seen.size() - changed.size();
  }

  /// A joint that the file could not show stays.
  bool runs_on(const Fate& fate, bool was_joined) {
    if (!fate.share || (!fate.opens_paragraph && !fate.stretch->is_joined)) {
      return was_joined;
    }
    if (!fate.share->runs_on || fate.share->text.text.empty()) {
      return was_joined && !fate.stretch->is_joined;
    }
    const bool can_run_on = is_prose(fate) && is_prose(*(&fate - 1));
    if (!can_run_on) {
      remark(RemarkKind::merged, fate.stretch->unit, fate.share->text,
             "this was merged with a heading or with what is no translation; the book parts them again");
    }
    return can_run_on;
  }

  std::optional<std::string> new_text_of(size_t unit, std::span<const Fate> parts) {
    StyledText shown;
    StyledText edited;
    for (const Fate& part : parts) {
      const EditedShare share = part.share.value_or(EditedShare{part.stretch->shown});
      const std::string_view glue = m_handout.edition.languages.target.spaces_between_sentences ? " " : "";
      shown.append({&k_paragraph_sign, shown.text.empty() ? 0U : 1U});
      shown.append(part.stretch->shown);
      if (!edited.text.empty() && !share.text.text.empty()) {
        edited.append(share.runs_on && part.opens_paragraph ? glue : std::string_view(&k_paragraph_sign, 1));
      }
      edited.append(share.text);
    }
    const std::string sent = compose_accents(m_handout.text_of(unit));
    const bool is_to_join = runs_on(parts[0], is_joined(sent));
    const std::string joint(is_to_join ? k_joint : "");
    if (edited == shown) {
      return is_to_join == is_joined(sent) ? std::nullopt
                                           : std::optional(joint + sent.substr(is_to_join ? 0 : k_joint.size()));
    }
    if (is_blank(edited.words())) {
      return "";
    }
    const auto retagged = retag(sent, shown, edited);
    if (!retagged) {
      remark(RemarkKind::unmatched, unit, edited,
             "the file shows this paragraph unlike the book. Edit it in 'review', or in a table");
      return std::nullopt;
    }
    if (!retagged->remark.empty()) {
      remark(RemarkKind::markup, unit, edited, retagged->remark);
    }
    const bool is_same =
        is_to_join == is_joined(sent) && retagged->text == retag(sent, shown, shown).value_or(Retagged()).text;
    return is_same ? std::nullopt : std::optional(joint + retagged->text);
  }

  /// One that went out has the words that it is about in quote marks before it.
  bool is_old(const WordComment& comment, std::span<Fate* const> fates) const {
    if (comment.author == k_tool_name || std::ranges::count(m_sent.comments, comment.text, &WordComment::text) > 0) {
      return true;
    }
    for (size_t unit = 0; unit < m_handout.info.size(); ++unit) {
      const auto is_here = [&](const Fate* fate) { return fate->stretch->unit == unit; };
      for (const Comment& known : m_handout.info[unit].comments) {
        const std::string text = tidy_line(known.text);
        if ((known.author == comment.author || known.author.empty()) &&
            (comment.text == text ? std::ranges::any_of(fates, is_here) : comment.text.ends_with("” " + text))) {
          return true;
        }
      }
    }
    return false;
  }

  void take_comments() {
    for (const WordComment& comment : m_places.empty() ? std::vector<WordComment>() : m_returned.comments) {
      size_t index = std::min(comment.paragraph, m_places.size() - 1);
      while (index > 0 && m_places[index].empty()) {
        --index;
      }
      std::vector<Fate*> fates = m_places[index].empty() ? std::vector{m_fates.data()} : m_places[index];
      const auto quoted = std::ranges::find_if(
          fates, [&](const Fate* fate) { return fate->share && contains(fate->share->text.words(), comment.quote); });
      // One on a source paragraph is about the translation after it.
      const auto owner = std::find_if(m_fates.begin() + ((quoted == fates.end() ? fates[0] : *quoted) - m_fates.data()),
                                      m_fates.end(), [](const Fate& fate) { return fate.stretch->unit.has_value(); });
      fates.push_back(owner == m_fates.end() ? &m_fates.back() : &*owner);
      const std::optional<size_t> unit = unit_near(fates.back());
      if (unit && !comment.text.empty() && !is_old(comment, fates)) {
        const bool is_of_all = comment.quote == m_returned.paragraphs[index].styled.words();
        m_returns.comments.push_back(
            {*unit, {.author = comment.author, .text = comment.text, .quote = is_of_all ? "" : comment.quote}});
      }
    }
  }

  const Handout& m_handout;
  const SentText& m_sent;
  const WordText& m_returned;
  bool m_is_known;
  std::vector<Fate> m_fates;                 ///< in the order in which they were sent
  std::vector<size_t> m_first_fates;         ///< by sent paragraph
  std::vector<std::vector<Fate*>> m_places;  ///< by returned paragraph: what it was made of
  Returns m_returns;
  size_t m_weight = 0;  ///< of the file, without what is known not to be a translation
  size_t m_shared_weight = 0;
};

}  // namespace

Returns compare_word_texts(const Handout& handout, const SentText& sent, WordText returned, bool is_known) {
  fold_notes_in(returned, new_notes(sent.notes, notes_of(returned)));
  if (sent.paragraphs.empty()) {
    returned.comments.clear();
  }
  return WordComparison(handout, sent, returned, is_known).compare();
}

}  // namespace tomeglot
