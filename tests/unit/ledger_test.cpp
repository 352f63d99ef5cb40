#include "ledger/ledger.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "book/tags.hpp"
#include "formats/recognition.hpp"
#include "ledger/letters.hpp"
#include "ledger_books.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

using ledger::count_letters;

/// A book as its reader gives it, for a test to damage as a faulty reader would.
struct Reading {
  explicit Reading(ledger_books::File given) : file(std::move(given)) {
    const auto document = open_document(file.bytes, file.name, "");
    extension = document->extension();
    book = document->book();
  }

  Ledger count() const { return make_ledger(file.bytes, extension, "", book); }

  /// "place: excerpt" of each.
  std::string unread() const {
    return join(count().unread, " | ", [](const UnreadText& each) { return each.place + ": " + each.excerpt; });
  }

  void drop(const std::function<bool(const Unit&)>& is_lost) {
    std::erase_if(book.units, is_lost);
    std::erase_if(book.repeats, is_lost);
  }

  ledger_books::File file;
  std::string extension;
  Book book;
};

size_t any_below(size_t end) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, end));
}

/// What the ledger says of a page of which only `units` were read.
std::string unread_of_page(const std::string& html, const std::vector<std::string>& units) {
  const Book book{.chapters = {""}, .units = transformed(units, [](const std::string& text) { return Unit{text}; })};
  return join(make_ledger(html, ".html", "", book).unread, " | ", [](const UnreadText& each) { return each.excerpt; });
}

TEST(Ledger, FindsNothingInASoundReading) {
  for (const auto& file : ledger_books::in_every_format()) {
    EXPECT_EQ(Reading(file).unread(), "") << file.name;
    EXPECT_GT(Reading(file).count().letters, count_letters(ledger_books::story("", ""))) << file.name;
  }
}

TEST(Ledger, NamesEachUnitThatIsDroppedWithItsPlace) {
  for (const auto& file : ledger_books::in_every_format()) {
    const Reading whole(file);
    for (size_t index = 0; index < whole.book.units.size(); ++index) {
      const Unit& unit = whole.book.units[index];
      if (!unit.skipped.empty()) {
        continue;
      }
      Reading reading = whole;
      reading.book.units.erase(reading.book.units.begin() + static_cast<long>(index));
      const Ledger found = reading.count();
      SCOPED_TRACE(file.name + ": " + unit.text + " gave " + reading.unread());
      ASSERT_EQ(found.unread.size(), 1U);
      EXPECT_EQ(found.unread[0].letters, count_letters(plain_text(unit.text)));
      if (unit.role == UnitRole::paragraph) {
        EXPECT_EQ(found.unread[0].place, unit.place);
        EXPECT_LE(found.unread[0].first_chapter, unit.chapter);
      }
    }
  }
}

TEST(Ledger, CountsEveryLetterThatIsCutFromUnits) {
  for (const auto& file : ledger_books::in_every_format()) {
    const Reading whole(file);
    EXPECT_TRUE(rc::check(file.name, [&] {
      Reading reading = whole;
      size_t lost = 0;
      for (size_t cuts = 1 + any_below(3); cuts > 0; --cuts) {
        Unit& unit = reading.book.units[any_below(reading.book.units.size())];
        const std::string text = plain_text(unit.text);
        const std::vector<size_t> starts = character_starts(text);
        const auto [from, to] = std::minmax({starts[any_below(starts.size())], starts[any_below(starts.size())]});
        if (unit.skipped.empty()) {
          lost += count_letters(text.substr(from, to - from));
          unit.text = text.substr(0, from) + text.substr(to);
        }
      }
      // A scrap that is left between two cuts may be counted with them.
      const size_t reported = reading.count().unread_letters();
      RC_ASSERT(reported >= lost);
      RC_ASSERT(reported <= (lost == 0 ? 0 : lost + 24));
    }));
  }
}

TEST(Ledger, IsIndifferentToWhereUnitsEndAndToTheirOrder) {
  for (const auto& file : ledger_books::in_every_format()) {
    const Reading whole(file);
    EXPECT_TRUE(rc::check(file.name, [&] {
      Reading reading = whole;
      std::vector<Unit>& units = reading.book.units;
      for (size_t changes = 1 + any_below(8); changes > 0; --changes) {
        const size_t index = any_below(units.size() - 1);
        Unit& unit = units[index];
        unit.text = plain_text(unit.text);
        if (any_below(2) == 0) {
          const std::vector<size_t> starts = character_starts(unit.text);
          const size_t cut = starts[any_below(starts.size())];
          if (count_letters(unit.text.substr(0, cut)) == 1 || count_letters(unit.text.substr(cut)) == 1) {
            continue;  // a lone letter cannot be told from a note's mark
          }
          Unit tail = unit;
          tail.text.erase(0, cut);
          unit.text.resize(cut);
          units.insert(units.begin() + static_cast<long>(any_below(units.size())), std::move(tail));
        } else if (Unit& next = units[index + 1]; split(next.place, ':')[0] == split(unit.place, ':')[0]) {
          unit.text += plain_text(std::exchange(next.text, ""));
        }
      }
      RC_ASSERT(reading.unread() == "");
    }));
  }
}

TEST(Ledger, IsIndifferentToTypesetting) {
  EXPECT_EQ(unread_of_page("<p>The of\u00ADﬁ\u200Bce of Fran<span>c\u0327</span>oise</p>", {"The office of Françoise"}),
            "");
  EXPECT_EQ(unread_of_page("<p>Nobody remem-</p><p>bered it.</p>", {"Nobody remembered it."}), "");
  EXPECT_EQ(unread_of_page("<p>One.<br>Two.</p>", {"One.", "Two."}), "");
  EXPECT_EQ(unread_of_page("<p>朝、<img alt='𠮷'>田さん</p><p>كتـــاب ｶﾞｽ</p>", {"朝、𠮷田さん", "كتاب ガス"}), "");
  for (const std::string mark :
       {"<span class='pagenum'>[Pg 48]</span>", "<i epub:type='pagebreak' title='Page xii'>xii</i>"}) {
    EXPECT_EQ(unread_of_page(fmt::format("<p>remem{0}bered</p>{0}", mark), {"remembered"}), "") << mark;
  }
}

TEST(Ledger, TakesNoPhraseForAMark) {
  EXPECT_EQ(unread_of_page("<p>Walk <a epub:type='noteref'>to the old pier</a></p>", {"Walk"}), "to the old pier");
  EXPECT_EQ(unread_of_page("<div class='page'>Yes.</div>", {}), "Yes.");
  EXPECT_EQ(unread_of_page("<p><span role='doc-pagebreak'>The fog had lifted by then.</p>", {}),
            "The fog had lifted by then.");
}

TEST(Ledger, LetsNoExemptTextMakeUpForALoss) {
  EXPECT_EQ(unread_of_page("<pre><code>system yields easy</code></pre><p>Yes.</p>", {"system yields easy"}), "Yes.");
}

TEST(Ledger, SeesWordsInAngleBrackets) {
  EXPECT_EQ(unread_of_page("<p><You should go.></p>", {}), "<You should go.>");
  EXPECT_EQ(unread_of_page("<p><i>Oh.</i></p><p><I am here></p>", {"Oh."}), "<I am here>");
  EXPECT_EQ(unread_of_page("<p>He cast <Fireball></p>", {"He cast"}), "Fireball>");
  EXPECT_EQ(unread_of_page("<P><TABLE border><Td nowrap><o:p>Go</o:p><HR noshade><x-y z></x-y><!-- no -->", {"Go"}),
            "");
  EXPECT_EQ(unread_of_page("<!DOCTYPE a [<!ENTITY who 'a > b'>]><a>&who; went <![CDATA[<far>]]></a>", {"went"}),
            "far>");
}

TEST(Ledger, NamesASkippedFileAndTheChaptersAroundIt) {
  Reading reading({"a.epub", ledger_books::epub()});
  reading.drop([](const Unit& unit) { return unit.place.starts_with("b.xhtml"); });
  for (Unit& unit : reading.book.units) {
    unit.chapter -= unit.chapter > 2 ? 1 : 0;
  }
  EXPECT_EQ(reading.unread(), "b.xhtml:1: The Quay Morning The fog had lifted.");
  EXPECT_EQ(reading.count().unread.at(0).first_chapter, 1);
  EXPECT_EQ(reading.count().unread.at(0).last_chapter, 2);
}

TEST(Ledger, NamesSkippedContentsThoughAllTheirWordsAreInHeadings) {
  Reading reading({"a.epub", ledger_books::epub()});
  reading.drop([](const Unit& unit) { return unit.place.starts_with("nav.xhtml"); });
  EXPECT_EQ(reading.unread(), "nav.xhtml:1: The Quay I. The Quay Noon");
}

TEST(Ledger, KeepsALossWithinItsChapter) {
  Reading reading({"a.txt", "Chapter 1\n\nOne.\n\nChapter 2\n\nTwo.\n\nLost.\n\nChapter 3\n\nThree.\n"});
  reading.drop([](const Unit& unit) { return unit.text == "Lost."; });
  EXPECT_EQ(reading.count().unread.at(0).first_chapter, 2);
  EXPECT_EQ(reading.count().unread.at(0).last_chapter, 2);
}

TEST(Ledger, PlacesALossAmongLinesThatWereJoined) {
  const Book book{.chapters = {""},
                  .units = {{"The fog had lifted. The dog ran far."}, {"The cat sat down by the fire."}}};
  const Ledger found =
      make_ledger("The fog had\nlifted.\nThe cat sat\ndown.\nThe dog ran\nfar.\n\nThe cat sat down\nby the fire.",
                  ".txt", "", book);
  ASSERT_EQ(found.unread.size(), 1U);
  EXPECT_EQ(found.unread[0].place + ": " + found.unread[0].excerpt, "line 3: The cat sat down.");
}

TEST(Ledger, ListsAThousandPlacesAndStillCountsAll) {
  std::string text;
  for (int number = 0; number < 1200; ++number) {
    text += "Kept.\n\nGone.\n\n";
  }
  Reading reading({"a.txt", text});
  reading.drop([](const Unit& unit) { return unit.text == "Gone."; });
  EXPECT_LE(reading.count().unread.size(), 1000U);
  EXPECT_EQ(reading.count().unread_letters(), 1200U * 4);
}

}  // namespace
}  // namespace tomeglot
