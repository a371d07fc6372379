/// @file
/// The command-line table: what reaches a command, and what becomes of its errors.
#include "cli/command.hpp"

#include <gmock/gmock.h>

#include "support/error.hpp"

namespace streams::cli {
namespace {

class CommandLine : public testing::Test {
 protected:
  int call(std::vector<const char*> words) {
    const Program program{
        "tool",
        "",
        {{"show", "", {positional("TRACE", &path, ""), flag("--json", json, "")}, action},
         {"sim",
          "",
          {option("-o,--output", "FILE", &path, ""), leftovers("FLAGS", flags, ""),
           after_dashes("ARGS", arguments, "")},
          action}}};
    words.insert(words.begin(), "tool");
    testing::internal::CaptureStderr();
    const int status = run(program, static_cast<int>(words.size()), words.data());
    errors = testing::internal::GetCapturedStderr();
    return status;
  }

  std::function<int()> action = [] { return 4; };
  std::string path;
  bool json = false;
  std::vector<std::string> flags;
  std::vector<std::string> arguments;
  std::string errors;
};

TEST_F(CommandLine, ValuesAndStatusPassThrough) {
  EXPECT_EQ(call({"show", "--json", "my trace.json"}), 4);
  EXPECT_EQ(path, "my trace.json");
  EXPECT_TRUE(json);
}

TEST_F(CommandLine, AFileMayBeNamedLikeACommand) {
  EXPECT_EQ(call({"sim", "show", "sim"}), 4);
  EXPECT_THAT(flags, testing::ElementsAre("show", "sim"));
}

TEST_F(CommandLine, UnknownWordsKeepTheirOrder) {
  EXPECT_EQ(call({"sim", "-I", "inc", "a.cu", "-o", "t", "-arch=sm_90", "--", "-o", "--"}), 4);
  EXPECT_EQ(path, "t");
  EXPECT_THAT(flags, testing::ElementsAre("-I", "inc", "a.cu", "-arch=sm_90"));
  EXPECT_THAT(arguments, testing::ElementsAre("-o", "--"));
}

TEST_F(CommandLine, BadUsageIsOneLineAndStatus2) {
  EXPECT_EQ(call({"shew"}), 2);
  EXPECT_EQ(errors, "tool: unknown command 'shew'; the commands are show, sim\n");
  EXPECT_EQ(call({"show"}), 2);
  EXPECT_EQ(errors, "tool: TRACE is required (see tool show --help)\n");
  EXPECT_EQ(call({"show", "t", "--jsn"}), 2);
  EXPECT_THAT(errors, testing::HasSubstr("--jsn"));
}

TEST_F(CommandLine, AnErrorsKindGivesTheStatus) {
  action = []() -> int { throw support::Unavailable("no GPU"); };
  EXPECT_EQ(call({"sim"}), 77);
  action = []() -> int { throw support::Error("disk\nfull"); };
  EXPECT_EQ(call({"sim"}), 1);
  EXPECT_EQ(errors, "tool: disk?full\n");
}

}  // namespace
}  // namespace streams::cli
