/// @file
/// Times, sizes and counts as text.
#include "support/quantities.hpp"

#include <gmock/gmock.h>

namespace streams::support {
namespace {

TEST(Quantities, TimesHaveThreeDigits) {
  EXPECT_EQ(duration_text(Nanoseconds{0}), "0 ns");
  EXPECT_EQ(duration_text(Nanoseconds{999}), "999 ns");
  EXPECT_EQ(duration_text(Nanoseconds{3'504'000}), "3.50 ms");
  EXPECT_EQ(duration_text(Nanoseconds{32'840'000}), "32.8 ms");
  EXPECT_EQ(duration_text(Nanoseconds{820'400}), "820 us");
  EXPECT_EQ(duration_text(std::chrono::hours(2)), "7200 s");
  EXPECT_EQ(duration_text(std::chrono::microseconds(-3500)), "-3.50 ms");
}

TEST(Quantities, RoundingCarriesIntoTheNextDigitAndUnit) {
  EXPECT_EQ(duration_text(Nanoseconds{9'999}), "10.0 us");
  EXPECT_EQ(duration_text(Nanoseconds{99'990}), "100 us");
  EXPECT_EQ(duration_text(Nanoseconds{999'900}), "1.00 ms");
}

TEST(Quantities, Bytes) {
  EXPECT_EQ(bytes_text(12), "12 bytes");
  EXPECT_EQ(bytes_text(4U << 20U), "4 MiB");
  EXPECT_EQ(bytes_text(1536), "1.5 KiB");
  EXPECT_EQ(bytes_text(1), "1 byte");
}

}  // namespace
}  // namespace streams::support
