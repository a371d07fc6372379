/// @file
/// The measuring, clipping and wrapping of text.
#include "support/columns.hpp"

#include <gmock/gmock.h>

namespace streams::support {
namespace {

using testing::ElementsAre;

TEST(Columns, WideAndCombiningCharactersAreMeasured) {
  EXPECT_EQ(columns_of("größe"), 5U);
  EXPECT_EQ(columns_of("核函数"), 6U);
  EXPECT_EQ(columns_of("e\xCC\x81"), 1U);
}

TEST(Columns, ClippingKeepsWholeCharacters) {
  EXPECT_EQ(clip("stream", 6), "stream");
  EXPECT_EQ(clip("streams", 6), "stre..");
  EXPECT_EQ(clip("核函数名", 7), "核函..");
  EXPECT_EQ(clip("a\x1b[31m", 10), "a?[31m");
}

TEST(Columns, WrappingBreaksAtSpacesOrElseInsideAWord) {
  EXPECT_THAT(wrap("one two three", 7), ElementsAre("one two", "three"));
  EXPECT_THAT(wrap("abcdefgh i", 5), ElementsAre("abcde", "fgh i"));
  EXPECT_THAT(wrap("核函", 1), ElementsAre("核", "函"));
  EXPECT_THAT(wrap("  ", 5), ElementsAre());
}

TEST(Columns, ANumberStaysWithItsUnitUnlessTheyCannotFit) {
  EXPECT_THAT(wrap("costs 3.50 ms", 11), ElementsAre("costs", "3.50 ms"));
  EXPECT_THAT(wrap("stream 3. Then", 11), ElementsAre("stream 3.", "Then"));
  EXPECT_THAT(wrap("3.50 ms", 6), ElementsAre("3.50", "ms"));
}

TEST(Columns, AParagraphHangsFromItsLeadAndKeepsPathsWhole) {
  EXPECT_EQ(paragraph("Fix: ", "see lessons/06/README.md or größe 核", 16),
            "Fix: see\n     lessons/06/README.md\n     or größe 核\n");
  EXPECT_EQ(paragraph("Fix: ", "a b", 2), "Fix: a\n     b\n");
}

}  // namespace
}  // namespace streams::support
