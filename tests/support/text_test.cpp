/// @file
/// Users' text stays text in a terminal, a page, JSON and a shell.
#include "support/text.hpp"

#include <gmock/gmock.h>

#include "support/process.hpp"

namespace streams::support {
namespace {

using testing::ElementsAre;

TEST(Text, SplitsLinesWithEitherEnding) {
  EXPECT_THAT(lines_of("a\r\n\nb"), ElementsAre("a", "", "b"));
  EXPECT_THAT(lines_of("a\n"), ElementsAre("a"));
  EXPECT_THAT(lines_of(""), ElementsAre());
}

TEST(Text, JoinUndoesSplit) { EXPECT_EQ(join(split(",a,,b,", ','), ","), ",a,,b,"); }

TEST(Text, ReplacementsAreNotSearchedAgain) {
  EXPECT_EQ(replace_all("aba", "a", "aa"), "aabaa");
  EXPECT_EQ(replace_all("aba", "", "x"), "aba");
}

TEST(Text, AWholeNumberIsDigitsAlone) {
  EXPECT_EQ(whole_number("007"), 7U);
  EXPECT_EQ(whole_number("18446744073709551615"), UINT64_MAX);
  for (const char* const text : {"", "-1", "+1", " 1", "1 ", "1.0", "18446744073709551616"}) {
    EXPECT_EQ(whole_number(text), std::nullopt) << text;
  }
}

TEST(Text, TrimsBothEnds) {
  EXPECT_EQ(trim("\t a b\r\n"), "a b");
  EXPECT_EQ(trim("  "), "");
}

TEST(Text, PrintableKeepsLettersAndDropsControls) {
  EXPECT_EQ(printable("Zoë 流 🙂"), "Zoë 流 🙂");
  EXPECT_EQ(printable("\x1b[2J\n\xc2\x9b"), "?[2J??");
  EXPECT_EQ(printable("\xff\xc0\x80\xe6\xb5"), "?????");  // stray, overlong, cut short
}

TEST(Text, MarkupIsEscaped) {
  EXPECT_EQ(escape_markup("k<a & 'b'>\"\n\x01"), "k&lt;a &amp; &#39;b&#39;&gt;&quot;\n?");
}

TEST(Text, JsonCannotEndAScriptElement) {
  EXPECT_EQ(quote_json("</script>\"\\\né\xff"), R"("\u003c/script>\"\\\né�")");
}

TEST(Text, ShellWordsComeBackUnchanged) {
  for (const std::string word : {"", "plain", "a b", "it's", "$(false) `false` *", "\n"}) {
    const auto echoed = run({{"sh", "-c", "printf %s " + quote_shell(word)}, Output::capture});
    EXPECT_EQ(echoed.output, word);
  }
}

}  // namespace
}  // namespace streams::support
