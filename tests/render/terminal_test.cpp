/// @file
/// Timelines drawn with characters.
#include "render/terminal.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "sketch.hpp"
#include "support/columns.hpp"
#include "support/text.hpp"

namespace streams::render {
namespace {

using test::Sketch;
using testing::HasSubstr;
using testing::Not;

/// With labels such as "stream 1" this leaves 40 cells.
constexpr TerminalStyle forty_cells{52};

Timeline one_kernel(const std::string& title, int length) {
  Sketch sketch(1);
  sketch.kernel(1, 0, length);
  return make_timeline(sketch.finish(), title);
}

TEST(Terminal, DrawsAPipeline) {
  Sketch sketch(2);
  sketch.upload(1, 0, 1000);
  sketch.kernel(1, 1000, 2000);
  sketch.download(1, 2000, 3000);
  sketch.upload(2, 1000, 2000);
  sketch.kernel(2, 2000, 3000);
  sketch.download(2, 3000, 4000);
  sketch.sync(4000);
  Timeline timeline = make_timeline(sketch.finish(), "two chunks");
  timeline.note = "A note.";
  EXPECT_EQ(to_terminal({timeline}, forty_cells),
            "two chunks: 4.00 ms\n"
            "  host     |o.......................................\n"
            "  stream 1 |>>>>>>>>>>##########<<<<<<<<<<\n"
            "  stream 2 |          >>>>>>>>>>##########<<<<<<<<<<\n"
            "           +---------+---------+---------+---------+\n"
            "           0         1 ms      2 ms      3 ms   4 ms\n"
            "  A note.\n"
            "  > upload  # kernel  < download  o host calls CUDA\n"
            "  . host waits  - host outside CUDA\n"
            "  [simulated, profile reference]\n");
}

TEST(Terminal, TheHostsOwnWorkShowsUpToTheEndOfItsRange) {
  Sketch sketch(1);
  sketch.range("a", 0, 2000);
  sketch.kernel(1, 0, 1000);
  sketch.sync(1000);
  EXPECT_THAT(
      to_terminal({make_range_timeline(sketch.finish(), "a"), one_kernel("b", 4000)}, forty_cells),
      HasSubstr("|o.........----------\n"));
}

TEST(Terminal, RowsOfEnginesGatherTheStreams) {
  Sketch sketch(2);
  sketch.upload(1, 0, 1000);
  sketch.kernel(1, 1000, 2000);
  sketch.upload(2, 2000, 3000);
  sketch.download(1, 2000, 4000);
  Timeline timeline = make_timeline(sketch.finish(), "");
  group_by_engine(timeline);
  EXPECT_THAT(to_terminal({timeline}, forty_cells),
              HasSubstr("  upload   |>>>>>>>>>>          >>>>>>>>>>\n"
                        "  kernels  |          ##########\n"
                        "  download |                    <<<<<<<<<<<<<<<<<<<<\n"));
}

TEST(Terminal, AChainDoesNotMergeIntoOneBar) {
  Sketch sketch(1);
  sketch.kernel(1, 0, 1000);
  sketch.kernel(1, 1000, 4000);
  EXPECT_THAT(to_terminal({make_timeline(sketch.finish(), "")}, forty_cells),
              HasSubstr("|##########[" + std::string(29, '#') + "\n"));
}

TEST(Terminal, ARaceShowsAtBothAccesses) {
  Sketch sketch(2);
  sketch.kernel(1, 0, 2050);
  sketch.kernel(2, 3000, 4000);
  sketch.sync(4000);
  Timeline timeline = make_timeline(sketch.finish(), "");
  mark_race(timeline, {OperationIndex{0}}, {Sketch::us(1050)});
  const std::string text = to_terminal({timeline}, forty_cells);
  EXPECT_THAT(text, HasSubstr("|o.........!."));
  EXPECT_THAT(text, HasSubstr("|" + std::string(20, '#') + "!\n"));
}

TEST(Terminal, ASlowTimelineOnItsOwnScaleSqueezesNoOther) {
  Timeline slow = one_kernel("slow", 40'000);
  slow.own_scale = true;
  const std::string text = to_terminal({slow, one_kernel("quick", 1000)}, forty_cells);
  EXPECT_THAT(text.substr(text.find("quick")), HasSubstr("|" + std::string(40, '#') + "\n"));
}

TEST(Terminal, TimelinesShareOneScale) {
  const std::string text = to_terminal({one_kernel("a", 4000), one_kernel("b", 1000)}, forty_cells);
  EXPECT_THAT(text, HasSubstr("|" + std::string(40, '#') + "\n"));
  EXPECT_THAT(text, HasSubstr("|" + std::string(10, '#') + "\n"));
  EXPECT_THAT(text, Not(HasSubstr("magnified")));
}

TEST(Terminal, AShortTimelineIsRepeatedMagnified) {
  const std::string text = to_terminal({one_kernel("a", 4000), one_kernel("b", 400)}, forty_cells);
  EXPECT_THAT(text, HasSubstr("b: 400 us (magnified 6x on the right)\n"));
  EXPECT_THAT(text, HasSubstr("|####       |" + std::string(24, '#') + "\n"));
}

TEST(Terminal, WorkThatOnlyFollowsOtherWorkDoesNotSeemToOverlapIt) {
  Sketch sketch(2);
  sketch.kernel(1, 0, 2030);
  sketch.kernel(2, 2030, 4000);
  const std::string text = to_terminal({make_timeline(sketch.finish(), "")}, forty_cells);
  EXPECT_THAT(text, HasSubstr("1 |" + std::string(20, '#') + "\n"));
  EXPECT_THAT(text, HasSubstr("2 |" + std::string(20, ' ') + std::string(20, '#') + "\n"));
}

TEST(Terminal, AKernelShorterThanACellStillShows) {
  Sketch sketch(1);
  sketch.upload(1, 0, 2010);
  sketch.kernel(1, 2010, 2010);
  sketch.download(1, 2010, 4000);
  EXPECT_THAT(to_terminal({make_timeline(sketch.finish(), "")}, forty_cells), HasSubstr(">>#<<"));
}

TEST(Terminal, ManyStreamsShareRowsButTheDefaultStreamKeepsItsOwn) {
  Sketch sketch(64);
  for (int stream = 0; stream <= 64; ++stream) sketch.kernel(stream, 100, 200);
  const std::string text = to_terminal({make_timeline(sketch.finish(), "")}, {100, 10});
  EXPECT_THAT(text, HasSubstr("64 streams, 7 to a row\n"));
  EXPECT_THAT(text, HasSubstr("\n  default stream |"));
  EXPECT_THAT(text, HasSubstr("\n  stream 57 +6   |"));
  EXPECT_THAT(text, HasSubstr("\n  stream 64      |"));
  EXPECT_EQ(std::count(text.begin(), text.end(), '|'), 12);
}

TEST(Terminal, SaysWhatIsMissing) {
  Sketch sketch(0);
  sketch.trace.gaps.emplace_back();
  EXPECT_EQ(to_terminal({make_timeline(sketch.finish(), "run")}),
            "run: no CUDA activity, incomplete trace\n  [simulated, profile reference]\n");
  EXPECT_EQ(to_terminal({}), "");
}

TEST(Terminal, TimelinesFromDifferentSourcesAreEachLabelled) {
  Timeline real = one_kernel("b", 1000);
  real.source = "recorded on Some GPU";
  const std::string text = to_terminal({one_kernel("a", 1000), real});
  EXPECT_THAT(text, HasSubstr("a: 1.00 ms, simulated, profile reference\n"));
  EXPECT_THAT(text, HasSubstr("b: 1.00 ms, recorded on Some GPU\n"));
}

TEST(Terminal, UsesColourAndUnicodeOnlyWhenAsked) {
  const std::vector<Timeline> timelines{one_kernel("a", 1000)};
  const std::string plain = to_terminal(timelines);
  EXPECT_TRUE(std::all_of(plain.begin(), plain.end(),
                          [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
  EXPECT_THAT(to_terminal(timelines, {100, 10, true, false}), HasSubstr("\x1b[32m###"));
  EXPECT_THAT(to_terminal(timelines, {100, 10, false, true}), HasSubstr("│■■■"));
}

Timeline random_timeline(std::mt19937& random) {
  const auto below = [&random](unsigned limit) { return static_cast<int>(random() % limit); };
  const int streams = 1 + below(30);
  const int length = 1 << below(28);
  Sketch sketch(streams);
  sketch.trace.origin.profile = test::awkward_name;
  sketch.trace.streams[1].name = test::awkward_name;
  for (int stream = 0; stream <= streams; ++stream) {
    const int start = stream + below(length);
    sketch.kernel(stream, start, start + below(length));
  }
  Timeline timeline = make_timeline(sketch.finish(), test::awkward_name);
  timeline.note = test::awkward_name + std::string(below(200), 'x');
  return timeline;
}

TEST(Terminal, NeverExceedsItsWidthOrPassesOnAControlCharacter) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const TerminalStyle style{40 + (random() % 120), 1 + (random() % 12), false, round % 2 == 0};
    const std::string text = to_terminal({random_timeline(random), random_timeline(random)}, style);
    ASSERT_THAT(text, Not(HasSubstr("\x1b")));
    for (const std::string& line : support::lines_of(text)) {
      ASSERT_LE(support::columns_of(line), style.width) << "round " << round << '\n' << text;
    }
  }
}

/// A pseudo-terminal of 123 columns, in a plain UTF-8 environment.
class DetectTerminal : public testing::Test {
 protected:
  void SetUp() override {
    if (terminal < 0) GTEST_SKIP() << "this machine has no pseudo-terminals";
    const winsize size{24, 123, 0, 0};
    ASSERT_EQ(ioctl(terminal, TIOCSWINSZ, &size), 0);
    unsetenv("NO_COLOR");
    unsetenv("COLUMNS");
    setenv("TERM", "xterm", 1);
    setenv("LC_ALL", "en_US.UTF-8", 1);
  }
  void TearDown() override { close(terminal); }

  int terminal = posix_openpt(O_RDWR | O_NOCTTY);
};

TEST_F(DetectTerminal, UsesWhatATerminalOffers) {
  const TerminalStyle style = detect_terminal(terminal);
  EXPECT_EQ(style.width, 123U);
  EXPECT_TRUE(style.colour);
  EXPECT_TRUE(style.unicode);
}

TEST_F(DetectTerminal, HonoursTheEnvironment) {
  setenv("NO_COLOR", "1", 1);
  setenv("LC_ALL", "C", 1);
  setenv("COLUMNS", "70", 1);
  const TerminalStyle style = detect_terminal(terminal);
  EXPECT_EQ(style.width, 70U);
  EXPECT_FALSE(style.colour);
  EXPECT_FALSE(style.unicode);
}

TEST_F(DetectTerminal, AnythingElseGetsPlainText) {
  setenv("COLUMNS", "-5", 1);
  const TerminalStyle style = detect_terminal(-1);
  EXPECT_EQ(style.width, 100U);
  EXPECT_FALSE(style.colour);
  EXPECT_FALSE(style.unicode);
}

}  // namespace
}  // namespace streams::render
