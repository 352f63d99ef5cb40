#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "book/splitting.hpp"
#include "book/tag_repair.hpp"
#include "book/tags.hpp"
#include "container/xml.hpp"
#include "formats/xhtml.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::string made_of(const std::vector<std::string>& pieces) {
  return join(*rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)), "");
}

std::vector<std::string> sorted_tags(std::string_view tagged) {
  std::vector<std::string> tags;
  for (const Piece& piece : split_tags(tagged)) {
    if (piece.tag) {
      tags.emplace_back(piece.text);
    }
  }
  std::ranges::sort(tags);
  return tags;
}

Unit read_paragraph(const std::string& xhtml) {
  return find_passages(xhtml, parse_xml(xhtml, "test"), "test").at(0).unit;
}

TEST(TagRepair, AnyDamageGivesEachTagOnceAndWellFormedXhtml) {
  const Unit unit = read_paragraph(
      "<p>One <i id='i'>two <b>three</b></i> <a href='#a'>four</a>,<a href='#n'>1</a> <a href='#b'>five</a> six.</p>");
  EXPECT_TRUE(rc::check([&] {
    const std::string reply =
        made_of({"слово", " ",     "字",   ". ",  "<i1>", "</i1>",   "<b2>", "</b2>", "<a3>", "</a3>", "<x4/>", "<x4>",
                 "<a5>",  "</a5>", "</i>", "<a>", "<i9>", "< /B2 >", "<em>", "&",     "<",    "<b2/>", "i1",    ">"});
    const std::string repaired = repair_tags(unit.text, reply).text;
    RC_ASSERT(sorted_tags(repaired) == sorted_tags(unit.text));
    RC_ASSERT(!find_invalid_utf8(repaired));
    const XmlNode page = parse_xml("<p>" + render_xhtml(repaired, unit.codes) + "</p>", "test");
    RC_ASSERT(page.find_all("i").size() == 1U);
    for (const XmlNode* link : page.find_all("a")) {
      RC_ASSERT(link->find_all("a").empty());
    }
  }));
}

TEST(TagRepair, WordsAreNeverTouched) {
  EXPECT_TRUE(rc::check([] {
    const std::string reply = made_of({"слово", " ", "字", ". ", "<i1>", "</i1>", "<a2>", "</a2>", "<x3/>"});
    const std::string repaired = repair_tags("A <i1>b</i1> <a2>c</a2><x3/> d", reply).text;
    RC_ASSERT(tidy_line(plain_text(repaired)) == tidy_line(plain_text(reply)));
  }));
}

TEST(TagRepair, SlipsThatLeaveNoDoubtAreMendedSilently) {
  for (const char* reply : {"а <i1>б</i1> в<x2/>", "а <I1>б< /i1> в<x2>", "а <i>б</i> в<x2 />", "а <i1>б<i1> в",
                            "<p>а <i1>б</i1> <b7>в</b7><x2/><x2/></p>"}) {
    const RepairedText repaired = repair_tags("a <i1>b</i1> c<x2/>", reply);
    EXPECT_EQ(repaired.text, "а <i1>б</i1> в<x2/>") << reply;
    EXPECT_EQ(repaired.guesses, "") << reply;
  }
}

TEST(TagRepair, ALostPairFindsWordsThatWereNotTranslated) {
  EXPECT_EQ(repair_tags("He said <i1>adieu</i1> twice.", "Он дважды сказал adieu.").text,
            "Он дважды сказал <i1>adieu</i1>.");
}

TEST(TagRepair, LostEmphasisIsReportedAndNotPutOnTheWrongWord) {
  const Unit unit = read_paragraph("<p>I said <i>no</i> twice.</p>");
  for (const char* reply : {"Я дважды отказался.", "Я дважды <i1></i1>отказался."}) {
    const RepairedText repaired = repair_tags(unit.text, reply);
    EXPECT_EQ(repaired.guesses, "<i1>");
    EXPECT_EQ(render_xhtml(repaired.text, unit.codes), "Я дважды отказался.");
  }
}

TEST(TagRepair, OnlyAnAbbreviationMayLoseItsTagsUnreported) {
  const Unit unit = read_paragraph("<p>So <abbr>Mr.</abbr> Hyde said <span class='caps'>no</span> twice.</p>");
  EXPECT_EQ(repair_tags(unit.text, "И мистер Хайд дважды отказался.").guesses, "<s2>");
}

TEST(Literals, AnyTextComesBackAsItWas) {
  EXPECT_TRUE(rc::check([] {
    const std::string text =
        made_of({"a", " ", "<", ">", "/", "i1", "x2", "|", "[", "]", "3", "im_end", "<i1>", "[7]"});
    UnitBuilder builder;
    builder.add_text(text);
    const Unit unit = builder.finish();
    RC_ASSERT(sorted_tags(unit.text).size() == unit.codes.size());
    RC_ASSERT(text_with_literals(repair_tags(unit.text, unit.text).text, unit.codes) == tidy_line(text));
  }));
}

TEST(Literals, OrdinaryBracketsAreTranslated) {
  UnitBuilder builder;
  builder.add_text("<Level up> [sic] 2 < 3, a < b > c, <sigh>");
  EXPECT_TRUE(builder.finish().codes.empty());
}

TEST(Splitting, PartsAreSoundAndJoinToTheWhole) {
  EXPECT_TRUE(rc::check([] {
    const auto words = [] { return "w" + made_of({"word ", "Слово. ", "Mr. ", "字。", "x, "}) + "w"; };
    const std::string text = words() + " <i1>" + words() + "<b2>" + words() + "</b2><x3/></i1> " + words();
    const std::vector<std::string> parts = split_paragraph(text, *rc::gen::inRange<size_t>(1, 9));
    for (const std::string& part : parts) {
      RC_ASSERT(repair_tags(part, part).guesses.empty());
    }
    RC_ASSERT(replace_all(join_parts(parts, " "), " ", "") == replace_all(text, " ", ""));
  }));
}

TEST(Splitting, PrefersSentencesToAbbreviations) {
  EXPECT_EQ(split_paragraph("It was very late indeed. Then Mr. Hyde came to the door and knocked.", 2),
            (std::vector<std::string>{"It was very late indeed.", "Then Mr. Hyde came to the door and knocked."}));
}

TEST(Xml, EntitiesNeitherMultiplyNorReachOutside) {
  const std::string xml =
      "<!DOCTYPE p [<!ENTITY a 'ha'><!ENTITY b '&a;&a;'><!ENTITY f SYSTEM 'secret.txt'>]><p>&a; &b; &f;&mdash;</p>";
  EXPECT_EQ(parse_xml(xml, "test").inner_text(), "ha &a;&a; —");
}

}  // namespace
}  // namespace tomeglot
