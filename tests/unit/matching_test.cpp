#include "store/matching.hpp"

#include <gtest/gtest.h>

#include "book/carrying.hpp"
#include "book/wording.hpp"
#include "util/lists.hpp"

namespace tomeglot {
namespace {

using Texts = std::vector<std::string>;

/// For each fresh text, the known one that it starts from, or -1.
std::vector<int> origins_of(const Texts& known, const Texts& fresh) {
  std::vector<int> origins(fresh.size(), -1);
  for (const MatchedParagraphs& match : match_paragraphs(known, fresh)) {
    std::fill_n(origins.begin() + static_cast<ptrdiff_t>(match.fresh), match.fresh_count, match.known);
  }
  return origins;
}

Texts carried(const std::vector<TranslatedText>& before, const Texts& after) {
  return transformed(carry_translation(before, after), &RepairedText::text);
}

TEST(Wording, IgnoresLooksButNotSense) {
  EXPECT_EQ(wording_of("\"Wait -- it's <i1>fine</i1>...\""), wording_of("‘WAIT—it’s ﬁ\u00ADne…’"));
  EXPECT_NE(wording_of("He left."), wording_of("He left?"));
  EXPECT_NE(wording_of("now here"), wording_of("nowhere"));
  EXPECT_NE(wording_of("It cost 12."), wording_of("It cost 13."));
}

TEST(Matching, ARepeatedLineGoesWithItsNeighbours) {
  EXPECT_EQ(origins_of({"He asked.", "Yes.", "She asked.", "Yes.", "End."}, {"She asked.", "Yes.", "End.", "New."}),
            (std::vector{2, 3, 4, -1}));
}

TEST(Matching, ARepeatedLineWhoseNeighboursHaveChangedStaysInItsPlace) {
  const Texts known{"Will you come to the mill with me?",       "Yes.", "They went down the lane in silence.",
                    "Did you see the light in the tower then?", "Yes.", "Then we must tell the keeper at once."};
  const Texts fresh{"Did you see the lamp in the tower then?", "Yes.", "Then we must tell the keeper today."};
  EXPECT_EQ(origins_of(known, fresh), (std::vector{3, 4, 5}));
}

TEST(Matching, AChangedParagraphIsFoundWhereverItHasMovedAndAnotherInItsPlaceIsNot) {
  Texts known{"The miller had three sons, and the youngest of them was a fool."};
  for (int number = 0; number < 20; ++number) {
    known.push_back(std::to_string(number));
  }
  Texts fresh = known;
  fresh[0] = "Snow fell on the harbour all through the second week.";
  fresh.emplace_back("The miller had three sons, and the eldest of them was a fool.");
  EXPECT_EQ(origins_of(known, fresh).front(), -1);
  EXPECT_EQ(origins_of(known, fresh).back(), 0);
}

TEST(Matching, ShortLinesAndScriptsWithoutSpaces) {
  EXPECT_EQ(
      origins_of({"Teh end.", "吾輩は猫である。名前はまだ無い。"}, {"The end.", "吾輩は猫である。名前はまだない。"}),
      (std::vector{0, 1}));
}

TEST(Matching, ParagraphsThatAreJoinedOrSplit) {
  const Texts apart{"The wind rose in the night.", "No.", "It tore the sail from the mast.", "The end."};
  const Texts joined{"The wind rose in the night. No. It tore the sail from the mast.", "The end."};
  EXPECT_EQ(match_paragraphs(apart, joined), (std::vector<MatchedParagraphs>{{0, 0, 3, 1}, {3, 1, 1, 1, true}}));
  EXPECT_EQ(match_paragraphs(joined, apart), (std::vector<MatchedParagraphs>{{0, 0, 1, 3}, {1, 3, 1, 1, true}}));
}

TEST(Carrying, TagsFollowTheirWords) {
  EXPECT_EQ(carried({{"<s1>I <i2>said</i2> no.</s1><x3/>", "<s1>Я <i2>сказал</i2> нет.</s1><x3/>"}},
                    {"I <s1>said</s1> no.<x2/>"}),
            Texts{"Я <s1>сказал</s1> нет.<x2/>"});
  EXPECT_EQ(carried({{"<i1>One</i1> and <i2>two</i2>", "<i2>Два</i2> и <i1>один</i1>"}}, {"One and <i1>two</i1>"}),
            Texts{"<i1>Два</i1> и один"});
}

TEST(Carrying, TextsAreJoinedAndCutWithTheirTags) {
  const std::vector<TranslatedText> apart{{"It was <i1>late</i1>.", "Было <i1>поздно</i1>."},
                                          {"<i1>Nobody</i1> came to us.", "<i1>Никто</i1> к нам не шёл."}};
  const TranslatedText joined{"It was <i1>late</i1>. <i2>Nobody</i2> came to us.",
                              "Было <i1>поздно</i1>. <i2>Никто</i2> к нам не шёл."};
  EXPECT_EQ(carried(apart, {joined.source}), Texts{joined.text});
  EXPECT_EQ(carried({joined}, {apart[0].source, apart[1].source}), (Texts{apart[0].text, apart[1].text}));
}

}  // namespace
}  // namespace tomeglot
