#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "checks/checks.hpp"
#include "glossary/glossary.hpp"
#include "text/plain_letters.hpp"
#include "text/repetition.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

Language language(std::string_view name) {
  return Language::parse(name).value();
}

std::string names_found(const std::vector<std::string>& terms, std::string_view code, std::string_view text) {
  std::vector<GlossaryEntry> entries(terms.size());
  for (size_t index = 0; index < terms.size(); ++index) {
    entries[index].source = terms[index];
  }
  const Glossary glossary(entries, language(code));
  std::vector<std::string> found;
  for (const GlossaryEntry* entry : glossary.find_in(text)) {
    found.push_back(entry->source);
  }
  return join(found, ",");
}

TEST(Language, TagsNamesAndScripts) {
  EXPECT_EQ(language("Russian").tag, "ru");
  EXPECT_EQ(language("zh_tw").tag, "zh-TW");
  for (const auto& [given, tag] :
       {std::pair("iw", "he"), {"ger", "de"}, {"rus", "ru"}, {"sh", "sr-Latn"}, {"en-UK", "en-GB"}}) {
    EXPECT_EQ(language(given).tag, tag);
  }
  EXPECT_TRUE(language("zh-TW").writes(U'山'));
  EXPECT_TRUE(language("ja").writes(U'へ'));
  EXPECT_TRUE(language("ko").writes(U'한'));
  EXPECT_TRUE(language("he").right_to_left);
  EXPECT_FALSE(language("uk").writes_latin());
  EXPECT_FALSE(language("sr-Latn").writes(U'ж'));
  for (const char* bad : {"", "xx", "und", "../ru", "ru\"><", "Elvish"}) {
    EXPECT_FALSE(Language::parse(bad)) << bad;
  }
}

TEST(Repetition, AgreesWithAPlainSearch) {
  EXPECT_TRUE(rc::check([] {
    const auto text = *rc::gen::container<std::string>(rc::gen::element('a', 'b'));
    size_t longest = 0;
    for (size_t period = 1; period < text.size(); ++period) {
      for (size_t at = period, run = 0; at < text.size(); ++at) {
        run = text[at] == text[at - period] ? run + 1 : 0;
        longest = run >= 3 * period ? std::max(longest, run + period) : longest;
      }
    }
    RC_ASSERT(longest_repetition(text) == longest);
  }));
}

TEST(Glossary, MatchesWholeWordsInTheirForms) {
  EXPECT_EQ(names_found({"Rose", "Ann", "Mr. Hyde"}, "en", "She rose. Anna saw MR. HYDE’s hat."), "Mr. Hyde");
  EXPECT_EQ(names_found({"Алиса", "Уильям", "Мария"}, "ru", "Уильяма видели с Алисой в марте."), "Уильям,Алиса");
  EXPECT_EQ(names_found({"Zoë"}, "en", "Zoe\u0308 left."), "Zoë");
  EXPECT_EQ(names_found({"那美", "東京"}, "ja", "那美さんが来た。"), "那美");
}

TEST(Checks, GoodTranslationsRaiseNothing) {
  const std::vector<std::array<std::string, 4>> samples{
      {"en", "ru", "“Eh bien, mon prince,” she said in the XIX century.",
       "— Eh bien, mon prince, — сказала она в XIX веке."},
      {"en", "de", "Mr. Utterson nodded.", "Mr. Utterson nickte."},
      {"en", "ja", "Tom opened the door of the server room.", "トムはサーバー室のドアを開けた。"},
      {"ja", "en", "山路を登りながら、こう考えた。", "Going up a mountain track, I fell to thinking."},
      {"en", "uk", "The family had five.", "Сімʼя мала пʼять."},
      {"en", "es", "No, no, no!", "¡No, no, no!"},
  };
  for (const auto& [from, to, source, translation] : samples) {
    const LanguagePair pair{language(from), language(to)};
    const Sample sample{source, translation, pair, pair.usual_length_ratio()};
    EXPECT_FALSE(find_defect(sample)) << translation;
    for (const Finding& doubt : find_doubts(sample)) {
      EXPECT_EQ(doubt.kind, FindingKind::unchanged) << translation;
    }
  }
}

TEST(PlainLetters, DropTypesettingAndKeepSpelling) {
  EXPECT_EQ(plain_letters("ﬂo\u00AD\n  wer\u200E ſong ⼭ 葛\U000E0100 ﻻ كتـاب"), "flower song 山 葛 لا كتاب");
  for (const char* spelled : {"می\u200Cخواهم", "क्\u200Dष", "👩\u200D🚀", "❤\uFE0F", "x² … ！ ½\u00A0هـ"}) {
    EXPECT_EQ(plain_letters(spelled), spelled);
  }
}

}  // namespace
}  // namespace tomeglot
