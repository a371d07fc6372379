/// @file
/// The command line, good and bad.

#include "lab/harness/options.hpp"

#include <gtest/gtest.h>

#include "stop_reason.hpp"

namespace {

constexpr lab::Size arrays = lab::elements(100, 4, 4);

std::string refusal(const std::vector<std::string_view>& arguments, lab::Size size = arrays) {
  return stop_reason([&] { lab::parse_options(arguments, size); });
}

TEST(Options, Defaults) {
  const lab::Options options = lab::parse_options({}, arrays);
  EXPECT_EQ(options.size, 100U);
  EXPECT_EQ(options.repeat, std::nullopt);
  EXPECT_EQ(options.mode, lab::Mode::full);
  EXPECT_FALSE(options.json);
}

TEST(Options, ValuesFollowASpaceOrAnEqualsSign) {
  const lab::Options options = lab::parse_options(
      {"--size", "7", "--repeat=3", "--json", "--json-file=a=é b.json", "--once", "--no-claims"},
      arrays);
  EXPECT_EQ(options.size, 7U);
  EXPECT_EQ(options.repeat, 3U);
  EXPECT_TRUE(options.json);
  EXPECT_EQ(options.json_file, "a=é b.json");
  EXPECT_EQ(options.mode, lab::Mode::once);
}

TEST(Options, ASizeMustBeAPositiveWholeNumber) {
  for (const std::string bad : {"0", "-5", "abc", "", "1.5", "1e6", "12x", " 1", "0x10"}) {
    EXPECT_EQ(refusal({"--size", bad}),
              "2: --size needs a whole number from 1 up, not \"" + bad + '"');
  }
  EXPECT_EQ(refusal({"--size=99999999999999999999"}),
            "2: --size \"99999999999999999999\" is too large");
}

TEST(Options, LimitsAreNamed) {
  EXPECT_EQ(refusal({"--size=1"}, lab::kernel_microseconds(2000)),
            "2: --size needs a whole number from 500 to 100000, not \"1\"");
  EXPECT_EQ(refusal({"--repeat=0"}), "2: --repeat needs a whole number from 1 to 10000, not \"0\"");
  EXPECT_EQ(refusal({"--repeat"}), "2: --repeat needs a value");
}

TEST(Options, AnUnknownOptionCannotSteerTheTerminal) {
  EXPECT_EQ(refusal({"\033[2J\n\xc2\x9b"
                     "é"}),
            "2: unknown option \"?[2J??é\"; try --help");
}

TEST(Options, TooLittleMemoryIsTheUsersFaultOnlyIfTheyChoseTheSize) {
  const auto with = [](std::size_t count, std::size_t available) {
    return stop_reason([&] { lab::require_memory(arrays, count, 4, available, "device"); });
  };
  EXPECT_EQ(with(100, 400), "no stop");
  EXPECT_EQ(with(101, 400), "2: 101 elements do not fit in device memory; use a --size below 100");
  EXPECT_EQ(with(100, 399), "77: 100 elements do not fit in device memory; use a --size below 99");
  EXPECT_NE(with(std::size_t{1} << 62U, 400), "no stop");  // In bytes, that wraps round to 0.
}

}  // namespace
