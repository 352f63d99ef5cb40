#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "book/splitting.hpp"
#include "book/tag_repair.hpp"
#include "book/tags.hpp"
#include "container/xml.hpp"
#include "properties.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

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

TEST(TagRepair, OnlyAnAbbreviationMayLoseItsTagsUnreported) {
  EXPECT_EQ(repair_tags("So <w1>Mr.</w1> Hyde said <s2>no</s2> twice.", "И мистер Хайд дважды отказался.").guesses,
            "<s2>");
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
