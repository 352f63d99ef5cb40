#include "pipeline/replies/cleaning.hpp"

#include <algorithm>
#include <map>

#include "book/quotes.hpp"
#include "book/reserved.hpp"
#include "book/tags.hpp"
#include "container/entities.hpp"
#include "pipeline/replies/respelled_tags.hpp"
#include "text/sentences.hpp"
#include "text/stray_characters.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

// Each step gets what is `known`: the words of the source and of the text before.
namespace tomeglot {
namespace {

constexpr size_t k_nowhere = std::string_view::npos;

std::string without_escapes(std::string text, std::string_view known) {
  if (contains(text, ";") && !contains_any(known, {"&amp;", "&lt;", "&#", "&nbsp;"})) {
    text = EntityDecoder().decode(replace_all(text, "&amp;", "&"));
  }
  if (contains(text, "\\") && !contains(known, "\\")) {
    text = replace_all(text, "\\n", " ");
    for (const char mark : std::string_view("\"'*_`#.!-()[]")) {
      text = replace_all(text, std::string{'\\', mark}, {&mark, 1});
    }
  }
  return text;
}

/// Whether an unseen character belongs to the word that it stands in.
bool is_spelling(std::string_view text, size_t start, size_t end) {
  const char32_t before = character_before(text, start);
  const char32_t character = character_at(text, start);
  const bool picks_a_shape = (character >= U'\uFE00' && character <= U'\uFE0F') || character >= U'\U000E0100';
  const bool joins_or_directs = character > U'\u00AD' && character <= U'\u200F';
  return (picks_a_shape && is_han(before)) ||
         (joins_or_directs && (is_spelled_with_unseen(before) || is_spelled_with_unseen(character_at(text, end))));
}

/// An emoji among words may stand for one, so it goes only where no sentence is under way.
std::string without_strays(std::string_view text, std::string_view known) {
  std::string kept;
  char32_t last_seen = '.';
  for (size_t at = 0, next = 0; at < text.size(); at = next) {
    const char32_t character = next_character(text, next);
    const std::string_view spelled = text.substr(at, next - at);
    const Stray kind = stray_kind_of(character);
    const bool is_stray = (kind == Stray::unseen && !is_spelling(text, at, next)) ||
                          (kind == Stray::picture && is_any_of(last_seen, U".!?…。！？"));
    if (!is_stray || contains(known, spelled)) {
      kept += spelled;
      last_seen = is_space(character) || is_any_of(character, U"\"»”“」)") ? last_seen : character;
    }
  }
  return kept;
}

/// What stands in place of an HTML tag, if this is one that the repair of tags would leave or misread.
std::optional<std::string_view> in_place_of_html(std::string_view spelled) {
  constexpr std::string_view k_inline = "a sup sub small big mark font ruby del ins strike cite abbr tt center";
  constexpr std::string_view k_parting = "br hr li ul ol blockquote section paragraph h1 h2 h3 h4 h5 h6";
  const std::string inside = ascii_lower(trim(spelled, "<>/"));
  const std::string name = inside.substr(0, inside.find_first_of(" /"));
  const bool has_attributes = !name.empty() && is_ascii_letter(name[0]) && contains_any(inside, {"=\"", "='"});
  const bool is_bare = trim(inside, " /") == name;
  if (is_bare && is_one_of(name, k_parting)) {
    return " ";
  }
  const bool is_html =
      has_attributes || inside.starts_with("!--") || (is_bare && is_one_of(name, k_inline) && !find_reserved(spelled));
  return is_html ? std::optional<std::string_view>("") : std::nullopt;
}

std::string without_html(std::string_view text, std::string_view known) {
  std::string kept;
  for (size_t start = text.find('<'); start != k_nowhere; start = text.find('<')) {
    const size_t end = std::min(text.find_first_of("<>", start + 1), text.size() - 1);
    const std::string_view spelled = text.substr(start, text[end] == '>' ? end + 1 - start : 1);
    const auto filler = spelled.size() > 2 ? in_place_of_html(spelled) : std::nullopt;
    kept.append(text.substr(0, start)).append(filler && !contains(known, spelled) ? *filler : spelled);
    text.remove_prefix(start + spelled.size());
  }
  return kept.append(text);
}

/// The first emphasis of the source that the text lacks, if possible one with that letter.
std::optional<Tag> missing_emphasis(std::string_view text, std::string_view source, char letter) {
  std::optional<Tag> found;
  for (const Piece& piece : split_tags(source)) {
    if (piece.tag && piece.tag->shape == Tag::Shape::opening &&
        (piece.tag->letter == 'i' || piece.tag->letter == 'b') && !contains(text, piece.text) &&
        !contains(text, piece.tag->closing().spelling())) {
      found = !found || (found->letter != letter && piece.tag->letter == letter) ? piece.tag : found;
    }
  }
  return found;
}

/// Where a `mark` that opens at `start` is closed. Within a word, asterisks are a censor's.
size_t end_of_emphasis(std::string_view text, std::string_view mark, size_t start) {
  const char32_t before = character_before(text, start);
  const char32_t first = character_at(text, start + mark.size());
  const auto is_edge = [&](char32_t inner) { return !is_space(inner) && inner != static_cast<char32_t>(mark[0]); };
  if (!is_edge(first) || before == static_cast<char32_t>(mark[0]) || (is_letter(before) && !is_unspaced(before))) {
    return k_nowhere;
  }
  const size_t end = text.find(mark, start + mark.size());
  return end != k_nowhere && is_edge(character_before(text, end)) ? end : k_nowhere;
}

/// A model that writes `*word*` for `<i1>word</i1>` has still shown where the emphasis belongs.
std::string without_emphasis(std::string text, std::string_view mark, std::string_view source) {
  for (size_t start = text.find(mark); start != k_nowhere; start = text.find(mark, start + 1)) {
    if (const size_t end = end_of_emphasis(text, mark, start); end != k_nowhere) {
      const auto tag = missing_emphasis(text, source, mark.size() == 1 ? 'i' : 'b');
      text.replace(end, mark.size(), tag ? tag->closing().spelling() : "");
      text.replace(start, mark.size(), tag ? tag->spelling() : "");
    }
  }
  return text;
}

std::string without_markdown(std::string text, std::string_view source, std::string_view known) {
  for (const std::string_view mark : {"***", "**", "*", "___", "__", "_", "~~", "```", "`"}) {
    if (contains(text, mark) && !contains(known, mark)) {
      text = without_emphasis(std::move(text), mark, source);
    }
  }
  for (const char mark : {'#', '>'}) {
    const size_t end = text.find_first_not_of(mark);
    if (end > 0 && end != k_nowhere && text[end] == ' ' && known.find(mark) == k_nowhere) {
      text.erase(0, end + 1);
    }
  }
  return text;
}

/// If the first quote mark closes what nothing has opened.
std::optional<std::string> lost_opening_mark(std::string_view words) {
  const std::u32string text = to_utf32(words);
  const std::vector<QuoteMark> marks = find_quote_marks(text);
  if (marks.empty() || marks[0].opens || !is_letter(text[0])) {
    return std::nullopt;
  }
  const std::map<char32_t, std::string> openings{{U'"', "\""}, {U'»', "«"}, {U'”', "“"}, {U'“', "„"}, {U'」', "「"}};
  return look_up(openings, text[marks[0].at]);
}

/// Among speeches, a model may quote the narration too. A paragraph in italics may be a thought, which earns its marks.
std::string without_outer_quotes(const std::string& text, std::string_view source) {
  const std::u32string characters = to_utf32(text);
  const std::vector<QuoteMark> marks = find_quote_marks(characters);
  if (marks.size() != 2 || marks[0].at != 0 || marks[1].at + 2 < characters.size() || sentences_in(source).size() < 2 ||
      source.starts_with('<') || has_speech_marks(plain_text(source))) {
    return text;
  }
  std::string bare;
  for (size_t at = 1; at < characters.size(); ++at) {
    if (at != marks[1].at) {
      append_character(bare, characters[at]);
    }
  }
  return bare;
}

/// Straight marks are nobody's own, so the typesetter makes of them what the language has for speech.
std::string with_speech_marked(const std::string& text, std::string_view source, std::string_view before) {
  const std::string said = plain_text(source);
  if (const auto opening = lost_opening_mark(plain_text(text)); opening && speech_in(said) != Speech::none) {
    return *opening + text;
  }
  if (speech_in(said) != Speech::bare || !(before.empty() || has_speech_marks(plain_text(before)))) {
    return text;
  }
  const std::string words = tidy_line(plain_text(text));
  const std::vector<QuoteMark> marks = find_quote_marks(to_utf32(words));
  const size_t in_source = find_quote_marks(to_utf32(said)).size();
  const bool has_only_inner_marks = !marks.empty() && marks[0].at > 0 && marks.size() + 2 == in_source &&
                                    !is_any_of(character_at(words, 0), U"-—–―−");
  return has_letters(words) && (!has_speech_marks(words) || has_only_inner_marks) ? "\"" + text + "\"" : text;
}

}  // namespace

std::string clean_reply(std::string_view reply, std::string_view source, std::string_view before) {
  const std::string known = plain_text(source) + "\n" + plain_text(before);
  std::string text = without_strays(without_escapes(std::string(reply), known), known);
  text = without_html(with_tags_respelled(text, source), known);
  text = tidy_line(without_markdown(tidy_line(text), source, known));
  return with_speech_marked(without_outer_quotes(text, source), source, before);
}

}  // namespace tomeglot
