/// @file
/// Calibration: the making of a profile, and finding a simulated device's known values again.
#include "calibrate/calibrate.hpp"

#include <gmock/gmock.h>

#include <map>
#include <sstream>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace streams::calibrate {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* card = "card = Example (R) X1 80GB\ndriver = 13.0\n";

TEST(Assemble, NamesTheCardAndSaysWhatWasMeasured) {
  const Calibration result = assemble(std::string(card) + "link.upload = 12.5 GB/s\n");
  const profile::Profile read_back = profile::parse(to_text(result), "the result");
  EXPECT_EQ(read_back.name, "example-r-x1-80gb");
  EXPECT_EQ(read_back.source, profile::Source::Measured);
  EXPECT_THAT(read_back.description, HasSubstr("Example (R) X1 80GB"));
  EXPECT_DOUBLE_EQ(read_back.link.upload.bytes_per_second, 12.5e9);
  EXPECT_THAT(result.assumed, Not(Contains("link.upload")));
  EXPECT_THAT(to_text(result), HasSubstr("#   link.download\n"));
}

TEST(Assemble, TakesTheMedianOfRepeatedFigures) {
  const Calibration result =
      assemble(std::string(card) + "link.upload = 100 GB/s\nlink.upload = 9 GB/s\n" + card +
               "link.upload = 20 GB/s\n");
  EXPECT_DOUBLE_EQ(result.profile.link.upload.bytes_per_second, 20e9);
}

TEST(Assemble, LeavesOutAnAbsurdFigureAndKeepsTheRest) {
  const Calibration result =
      assemble(std::string(card) + "link.upload = -3 GB/s\nhost.cores = 5\n");
  EXPECT_THAT(result.rejected, ::testing::ElementsAre(HasSubstr("link.upload")));
  EXPECT_THAT(result.assumed, Contains("link.upload"));
  EXPECT_EQ(result.profile.host.cores, 5);
}

TEST(Assemble, NeverCallsASimulatedCardMeasured) {
  EXPECT_EQ(assemble("card = Simulated reference\n").profile.source, profile::Source::Assumed);
}

TEST(Assemble, RefusesABadNameAndOutputWithoutACard) {
  EXPECT_THROW((void)assemble(card, "two words"), support::UsageError);
  EXPECT_THROW((void)assemble(card, "x\nhost.cores = 1"), support::UsageError);
  EXPECT_THROW((void)assemble("link.upload = 1 GB/s\n"), support::Error);
}

TEST(Merge, TakesEachKeysSecondBestOfFiveWhateverItsUnit) {
  const auto measured = [](const char* launch, const char* upload, const char* name = "earlier") {
    return assemble(
        std::string(card) + "call.launch = " + launch + "\nlink.upload = " + upload + "\n", name);
  };
  Calibration latest = measured("900 ns", "50 GB/s", "latest");
  merge(latest, {measured("2 us", "800 MB/s").profile, measured("5 us", "7 GB/s").profile,
                 measured("3 us", "4 GB/s").profile, measured("1 ms", "5 GB/s").profile});
  EXPECT_EQ(latest.profile.name, "latest");
  EXPECT_DOUBLE_EQ(latest.profile.call.launch.count(), 2000);
  EXPECT_DOUBLE_EQ(latest.profile.link.upload.bytes_per_second, 7e9);
}

TEST(Merge, RefusesAnotherCard) {
  Calibration latest = assemble(card);
  EXPECT_THAT([&] { merge(latest, {assemble("card = Other\ndriver = 13.0\n").profile}); },
              ::testing::ThrowsMessage<support::UsageError>(HasSubstr("describes 'Other")));
}

#ifdef UNUSUAL_PROFILE

/// The numbers in a profile's text, in bytes and nanoseconds.
std::map<std::string, double> numbers_of(const std::string& text) {
  const std::map<std::string, double> units{{"us", 1e3},     {"ms", 1e6},     {"s", 1e9},
                                            {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
                                            {"MB/s", 1e6},   {"GB/s", 1e9},   {"TB/s", 1e12}};
  std::map<std::string, double> numbers;
  for (const std::string& line : support::lines_of(text)) {
    std::istringstream words(line);
    std::string key;
    std::string equals;
    std::string unit;
    double number = 0;
    if (!(words >> key >> equals >> number) || key.find('.') == std::string::npos) continue;
    words >> unit;
    numbers[key] = number * (units.count(unit) > 0 ? units.at(unit) : 1);
  }
  return numbers;
}

TEST(Calibrate, FindsASimulatedDevicesValuesAgain) {
  const auto run = support::run({{support::install_root() / "bin/streamscope", "calibrate"},
                                 support::Output::capture,
                                 {{"STREAMSCOPE_DEVICE", UNUSUAL_PROFILE}}});
  ASSERT_EQ(run.status, 0) << run.errors;
  EXPECT_THAT(run.output, HasSubstr("name = simulated-unusual"));
  const auto found = numbers_of(run.output);
  const auto known = numbers_of(support::read_file(UNUSUAL_PROFILE));
  ASSERT_EQ(found.size(), numbers_of(profile::to_text(profile::reference())).size());
  for (const auto& [key, value] : found) {
    const bool measured = run.output.find("#   " + key + "\n") == std::string::npos;
    ASSERT_EQ(measured, known.count(key) > 0)
        << key << ": the test's profile sets all measured keys";
    if (measured) {
      EXPECT_NEAR(value, known.at(key), 0.05 * known.at(key)) << key;
    }
  }
}

#endif

}  // namespace
}  // namespace streams::calibrate
