/// @file
/// Figures, and the measuring, clipping and wrapping of text.
#include "render/format.hpp"

#include <gmock/gmock.h>

namespace streams::render {
namespace {

using testing::ElementsAre;

TEST(Format, TimesHaveThreeDigits) {
  EXPECT_EQ(format_time(trace::Time{0}), "0 ns");
  EXPECT_EQ(format_time(trace::Time{999}), "999 ns");
  EXPECT_EQ(format_time(trace::Time{3'504'000}), "3.50 ms");
  EXPECT_EQ(format_time(trace::Time{32'840'000}), "32.8 ms");
  EXPECT_EQ(format_time(trace::Time{820'400}), "820 us");
  EXPECT_EQ(format_time(std::chrono::hours(2)), "7200 s");
}

TEST(Format, RoundingCarriesIntoTheNextDigitAndUnit) {
  EXPECT_EQ(format_time(trace::Time{9'999}), "10.0 us");
  EXPECT_EQ(format_time(trace::Time{99'990}), "100 us");
  EXPECT_EQ(format_time(trace::Time{999'900}), "1.00 ms");
}

TEST(Format, Bytes) {
  EXPECT_EQ(format_bytes(12), "12 bytes");
  EXPECT_EQ(format_bytes(4U << 20U), "4.00 MiB");
}

TEST(Format, WideAndCombiningCharactersAreMeasured) {
  EXPECT_EQ(columns_of("größe"), 5U);
  EXPECT_EQ(columns_of("核函数"), 6U);
  EXPECT_EQ(columns_of("e\xCC\x81"), 1U);
}

TEST(Format, ClippingKeepsWholeCharacters) {
  EXPECT_EQ(clip("stream", 6), "stream");
  EXPECT_EQ(clip("streams", 6), "stre..");
  EXPECT_EQ(clip("核函数名", 7), "核函..");
  EXPECT_EQ(clip("a\x1b[31m", 10), "a?[31m");
}

TEST(Format, WrappingBreaksAtSpacesOrElseInsideAWord) {
  EXPECT_THAT(wrap("one two three", 7), ElementsAre("one two", "three"));
  EXPECT_THAT(wrap("abcdefgh i", 5), ElementsAre("abcde", "fgh i"));
  EXPECT_THAT(wrap("核函", 1), ElementsAre("核", "函"));
  EXPECT_THAT(wrap("  ", 5), ElementsAre());
}

}  // namespace
}  // namespace streams::render
