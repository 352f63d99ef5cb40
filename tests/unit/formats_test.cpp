#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "book/carrying.hpp"
#include "book/own_marks.hpp"
#include "book/tag_repair.hpp"
#include "book/tags.hpp"
#include "book/typesetting.hpp"
#include "container/codecs.hpp"
#include "container/tag_soup.hpp"
#include "container/xml_entry.hpp"
#include "formats/book_files.hpp"
#include "formats/recognition.hpp"
#include "properties.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

/// One paragraph with each kind of inline markup that the format has.
struct Specimen {
  std::string name;
  std::string bytes;
};

std::string word_file(const std::string& runs) {
  return pack_zip(std::vector<ZipEntry>{
      {"[Content_Types].xml", "<Types/>"},
      {"word/document.xml", "<w:document xmlns:w='w'><w:body><w:p>" + runs + "</w:p></w:body></w:document>"}});
}

std::vector<Specimen> specimens() {
  return {
      {"a.html",
       "<p>One <i id='i'>two <b>three</b></i> <a href='#a'>four</a>,<a href='#n'>1</a> <a href='#b'>five</a> six.</p>"},
      {"a.fb2",
       "<FictionBook><body><p>One <emphasis>two <strong>three</strong></emphasis> <a href='#a'>four</a>,"
       "<a type='note' href='#n'>1</a> <a href='#b'>five</a> six.</p></body></FictionBook>"},
      {"a.md", "One *two **three** and* [four](#a), `x` [five](#b) six."},
      {"a.docx",
       word_file("<w:r><w:t>One </w:t></w:r><w:r><w:rPr><w:i/></w:rPr><w:t>two</w:t></w:r><w:r><w:t>, </w:t></w:r>"
                 "<w:r><w:rPr><w:b/></w:rPr><w:t>three</w:t></w:r><w:hyperlink w:anchor='a'><w:r><w:t>four</w:t></w:r>"
                 "</w:hyperlink><w:r><w:footnoteReference w:id='1'/><w:t> six.</w:t></w:r>")},
  };
}

Edition edition_with(Translations translations) {
  return {std::move(translations), {*Language::parse("en"), *Language::parse("en")}, false, "Title"};
}

std::string visible_words(const Book& book) {
  std::string words;
  for (const Unit& unit : book.units) {
    words += replace_all(text_with_literals(unit.text, unit.codes), " ", "");
  }
  return words;
}

/// Each symbol comes with a word, as a link of symbols alone is read back as a note mark.
std::string damaged_reply() {
  return "Да " + made_of({"слово", " ",    "字字", "да. ",  "<i1>",   "</i1>", "<b2>", "</b2>",   "<a3>", "</a3>",
                          "<x4/>", "<x4>", "<a5>", "</a5>", "</i>",   "<a>",   "<i9>", "< /B2 >", "&да",  "*да",
                          "да*",   "_да_", "да!",  "[да",   "да](да", "<b2/>", "`да",  "да\\"}) +
         " да";
}

TEST(Formats, AnyOrderOrDamageOfTagsKeepsTheWordsAndNestsNoLink) {
  for (const Specimen& specimen : specimens()) {
    const auto document = open_document(specimen.bytes, specimen.name, "");
    const Unit& unit = document->book().units.at(0);
    EXPECT_TRUE(rc::check(specimen.name, [&] {
      const std::string repaired = repair_tags(unit.text, damaged_reply()).text;
      RC_ASSERT(sorted_tags(repaired) == sorted_tags(unit.text));
      const std::string written = document->write(edition_with({repaired}));
      RC_LOG() << repaired << " is written as " << written;
      RC_ASSERT(visible_words(open_document(written, specimen.name, "")->book()) ==
                replace_all(plain_text(repaired), " ", ""));
      if (document->format() == Format::html || document->format() == Format::fb2) {
        const XmlNode root = parse_xml("<r>" + written + "</r>", "test");
        RC_ASSERT(!root.find_all("a").empty());
        RC_ASSERT(
            std::ranges::none_of(root.find_all("a"), [](const XmlNode* link) { return link->find("a").exists(); }));
      }
    }));
  }
}

std::string edit_with_any_marks() {
  return "Да " + made_of({"слово",      " ",     "да. ",  "字",    "<i0>",  "</i0>", "<b0>", "</b0>",
                          "<n0>сноска", "</n0>", "<p0/>", "<j0/>", "<n0/>", "<x0/>", "<i1>", "</i1>",
                          "<b2>",       "</b2>", "<a3>",  "</a3>", "<x4/>", "&",     "<"});
}

TEST(Formats, AnyOwnMarksGetOneSpellingAndGiveWellFormedBooks) {
  for (const Specimen& specimen : specimens()) {
    const auto document = open_document(specimen.bytes, specimen.name, "");
    const std::string& source = document->book().units.at(0).text;
    EXPECT_TRUE(rc::check(specimen.name, [&] {
      const std::string typed = tidy_line(edit_with_any_marks());
      const std::string stored = with_sound_tags(source, typed).text;
      RC_LOG() << typed << " is stored as " << stored;
      RC_ASSERT(sorted_tags(without_own_marks(stored)) == sorted_tags(source));
      RC_ASSERT(with_sound_tags(source, stored).text == stored);
      const auto words = [](std::string_view text) {
        return join(split_words(plain_text(text)), "", [](auto word) { return std::string(word); });
      };
      RC_ASSERT(words(stored) == words(typed));

      const Edition edition = edition_with({stored});
      const std::string written = document->write(edition);
      if (document->format() == Format::docx) {
        parse_xml(read_entry(ZipArchive(written, "test"), "word/document.xml"), "test");
      } else if (document->format() != Format::markdown) {
        const XmlNode root = parse_xml("<r>" + written + "</r>", "test");
        RC_ASSERT(
            std::ranges::none_of(root.find_all("a"), [](const XmlNode* link) { return link->find("a").exists(); }));
      }
      RC_ASSERT(contains(write_document(*document, edition, Format::text).bytes, "сноска") ==
                contains(stored, "сноска"));
    }));
  }
}

TEST(Formats, ConversionKeepsTheWordsWhateverTheirTags) {
  const Specimen specimen = specimens()[2];
  const auto document = open_document(specimen.bytes, specimen.name, "");
  for (const Format format : {Format::epub, Format::fb2, Format::docx}) {
    EXPECT_TRUE(rc::check(std::string(k_extensions[format]), [&] {
      const std::string repaired = repair_tags(document->book().units.at(0).text, damaged_reply()).text;
      const std::string written = write_document(*document, edition_with({repaired}), format).bytes;
      Book book = open_document(written, "converted", "")->book();
      std::erase_if(book.units, [](const Unit& unit) { return unit.role == UnitRole::label; });
      RC_ASSERT(replace_all(visible_words(book), "x", "") == replace_all(plain_text(repaired), " ", ""));
    }));
  }
}

TEST(Formats, AnyTextComesBackByteForByteAndItsUnitsCanBeWrittenBack) {
  for (const std::string name : {"a.txt", "a.md", "a.html"}) {
    EXPECT_TRUE(rc::check(name, [&] {
      const std::string bytes =
          "<p>" + made_of({"word", "Слово", " ",    "\n",    "\r\n", "\n\n",       "_",  "*",  "**", "[", "](a)", "<i>",
                           "</i>", "<p>",   "<br>", "&amp;", "&",    "山《やま》", "# ", "> ", "- ", "`", "[^1]", "$"});
      const auto document = open_document(bytes, name, "");
      Translations same;
      Translations marked;
      for (const Unit& unit : document->book().units) {
        same.emplace_back(unit.text);
        marked.emplace_back(unit.skipped.empty() ? std::optional(unit.text + "Ж") : std::nullopt);
      }
      RC_ASSERT(document->write(edition_with(same)) == bytes);
      const auto wanted = std::ranges::count_if(marked, [](const auto& text) { return text.has_value(); });
      RC_ASSERT(std::ranges::count(to_utf32(document->write(edition_with(marked))), U'Ж') >= wanted);
    }));
  }
}

TEST(Formats, LostEmphasisIsReportedAndNotPutOnTheWrongWord) {
  const auto document = open_document("I said *no* twice.", "a.md", "");
  for (const char* reply : {"Я дважды отказался.", "Я дважды <i1></i1>отказался."}) {
    const RepairedText repaired = repair_tags(document->book().units.at(0).text, reply);
    EXPECT_EQ(repaired.guesses, "<i1>");
    EXPECT_EQ(document->write(edition_with({repaired.text})), "Я дважды отказался.");
  }
}

TEST(Formats, AMarkThatPairsWithOneInALinksTitleLosesNoWords) {
  for (const char* text : {"I*--**no*** sa [map](a \"td **\") no*", "**One [map](a \"two**\") no\n\nsa"}) {
    const std::string words = visible_words(open_document(text, "a.md", "")->book());
    EXPECT_TRUE(contains(words, "map") && contains(words, "no") && contains(words, "sa")) << words;
  }
}

TEST(Formats, RubyReadingsAreKeptForTheGlossary) {
  const std::map<std::string, std::string> readings{{"山", "やま"}};
  EXPECT_EQ(
      open_document("<p><ruby><rb>山</rb><rp>(</rp><rt>やま</rt><rp>)</rp></ruby>へ", "a.html", "")->book().readings,
      readings);
  EXPECT_EQ(open_document("あの山《やま》へ", "a.txt", "")->book().readings, readings);
}

TEST(Soup, AnyPageIsMendedWithAllItsText) {
  EXPECT_TRUE(rc::check([] {
    const std::string page =
        "<html><body>" + made_of({"text", " & ", " < ", "<p>", "</p>", "<I>", "</b>", "<br>", "<a href=a&b x x>",
                                  "<li>", "<td>", "</body>", "</html>", "&nbsp;", "<!-- c -->", "\x02"});
    const auto letters = [](std::string_view text) { return std::ranges::count(text, 'e'); };
    RC_ASSERT(letters(parse_xml(mend_xml(page, "test"), "test").inner_text()) ==
              letters(replace_all(page, "href", "")));
  }));
}

TEST(Soup, MendingLosesNoWord) {
  // Each "word" is text to a reader, whatever stands around it.
  const std::vector<std::string> pieces{"word ",
                                        "<word>",
                                        "<Word>",
                                        "<Word word>",
                                        "<I said word>",
                                        "<a word in a word>",
                                        "<Word, word.>",
                                        "</Word word>",
                                        "<WORD 2>",
                                        "<Word: word>",
                                        "<!Word>",
                                        "<?Word?>",
                                        "<Title word>",
                                        "<Word=3>",
                                        "<Word word/>",
                                        "<word 'word'>",
                                        "<",
                                        " > ",
                                        "& ",
                                        "<p>",
                                        "</p>",
                                        "<i>",
                                        "</b>",
                                        "<br>",
                                        "<p class='a>",
                                        "<style>",
                                        "</body>",
                                        "</html>",
                                        "</FictionBook>"};
  for (const std::string start : {"<html><body>", "<FictionBook xmlns='a'><body>"}) {
    EXPECT_TRUE(rc::check(start, [&] {
      const std::string page = start + made_of(pieces);
      const auto words = [](std::string_view text) {
        return split(replace_all(ascii_lower(text), "word", "\n"), '\n').size();
      };
      const std::string mended = mend_xml(page, "test");
      RC_LOG() << page << " is mended as " << mended;
      RC_ASSERT(words(parse_xml(mended, "test").inner_text()) == words(page));
    }));
  }
}

TEST(Formats, UnseenMarkupKeepsEveryWordAndTargetWhateverTheReply) {
  EXPECT_TRUE(rc::check([] {
    std::string page = "<p>So ";
    size_t targets = 0;
    for (const std::string& piece : *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
             "word", "Word", " ", ". ", "<i>wo</i>", "<b>a <span id=@>b</span></b>", "<span id=@>One. Two </span>",
             "<a id=@></a>", "<a href=#a>link</a>", "<font color=red id=@>red</font>", "<br>",
             "<span id=@>a <i>b. C</i></span>", "<span class=pagenum id=@>7</span>", "<small>x</small>"))) {
      page += contains(piece, "@") ? replace_all(piece, "@", fmt::format("'t{}'", targets++)) : piece;
    }
    const auto document = open_document(page + " end</p>", "a.html", "");
    const Translations replies = transformed(document->book().units, [](const Unit& unit) {
      return unit.skipped.empty() ? std::optional(repair_tags(unit.text, damaged_reply()).text) : std::nullopt;
    });
    const std::string written = document->write(edition_with(replies));
    RC_LOG() << page << " is written as " << written;
    for (size_t target = 0; target < targets; ++target) {
      const std::string id = fmt::format("'t{}'", target);
      RC_ASSERT(contains(written, id) && written.find(id) == written.rfind(id));
    }
    const auto letters = [](std::string_view text) { return std::ranges::count(to_utf32(text), U'а'); };
    RC_ASSERT(letters(written) == sum_of(replies, [&](const auto& reply) { return letters(reply.value_or("")); }));
    const std::string as_xml = replace_all(replace_all(written, "<br>", "<br/>"), "href=#a", "");
    RC_ASSERT(parse_xml("<r>" + replace_all(replace_all(as_xml, "color=red", ""), "class=pagenum", "") + "</r>", "test")
                  .exists());
  }));
}

TEST(Codecs, Base64ComesBackAsItWas) {
  EXPECT_EQ(to_base64("Tome"), "VG9tZQ==");
  EXPECT_TRUE(rc::check([](const std::string& bytes) { RC_ASSERT(from_base64(to_base64(bytes)) == bytes); }));
}

std::string typeset_in(const char* language, std::string_view text) {
  return typeset(text, "", UnitRole::paragraph, typography_of(*Language::parse(language)));
}

TEST(Typesetting, FollowsTheLanguage) {
  const std::vector<std::array<const char*, 3>> cases{
      {"ru", R"("Войдите," сказал он. "Прочтите 'Эмму'.")", "— Войдите, — сказал он. — Прочтите «Эмму»."},
      {"ru", R"(“Нет”, — сказал он.)", "— Нет, — сказал он."},
      {"ru", R"("<i1>Нет</i1>!" - сказал он.)", "— <i1>Нет</i1>! — сказал он."},
      {"ru", "«Надо идти», — подумал он.", "«Надо идти», — подумал он."},
      {"ru", R"("Титаник" затонул.)", "«Титаник» затонул."},
      {"ru", R"(Он читал "роман "Эмма"" в 1914–1918.)", "Он читал «роман „Эмма“» в 1914–1918."},
      {"ru", "- Да, кто-то - или что-то--там, д'Артаньян.", "— Да, кто-то — или что-то — там, д’Артаньян."},
      {"ru", "Было -5, рост 6'2\".", "Было -5, рост 6'2\"."},
      {"de", R"("Nein", sagte er - und ging.)", "„Nein“, sagte er – und ging."},
      {"fr", R"(Il dit: "Non!" à 10:30; bon?)", "Il dit\u00A0: «\u00A0Non\u202F!\u00A0» à 10:30\u202F; bon\u202F?"},
      {"fr", "Il dit : « Non ! »", "Il dit\u00A0: «\u00A0Non\u202F!\u00A0»"},
      {"es", "- Hola - dijo.", "—Hola - dijo."},
      {"en", "«'Tis a dog,» he said—twice, «the boys' dog.»", "“'Tis a dog,” he said—twice, “the boys' dog.”"},
      {"ja", R"(彼は"山"と言った。)", "彼は「山」と言った。"},
      {"zh", "他说「山」。", "他说“山”。"},
  };
  for (const auto& [language, written, set] : cases) {
    EXPECT_EQ(typeset_in(language, written), set);
  }
}

TEST(Typesetting, TouchesNoWordAndNoTag) {
  EXPECT_TRUE(rc::check([] {
    const std::string text =
        made_of({"да", "7", " ", "\"", "'", "«", "»", "“", "”", "-", "—", ",", ".", "!", "<i1>", "</i1>", "<x2/>"});
    const auto kept = [](std::string all) {
      std::erase_if(all, [](char c) { return !is_ascii_digit(c) && !contains("<>/\xD0", {&c, 1}); });
      return all;
    };
    RC_ASSERT(kept(typeset_in(*rc::gen::element("ru", "fr", "de", "ja"), text)) == kept(text));
  }));
}

}  // namespace
}  // namespace tomeglot
