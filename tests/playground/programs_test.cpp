/// @file
/// The lessons' programs, the challenges, and texts that are no programs.
#include <gmock/gmock.h>

#include "playground/answer.hpp"
#include "playground/challenge.hpp"
#include "random_program.hpp"

namespace streams::playground {
namespace {

using testing::HasSubstr;

Verdict attempt(const std::string& challenge, const std::string& text) {
  const Program program = parse(text);
  const Run ran = run(program, to_source(program));
  return judge(parse(challenge), program, ran, analyze::explain(ran.trace));
}

TEST(Programs, EachLessonHasOneThatShowsItsFinding) {
  // By lesson. Those of 20 and 21 start clean.
  const std::vector<std::string> expected = support::split(
      "same-stream default-stream default-stream pageable-copy host-race same-stream device-full "
      "shared-queue launch-bound shared-queue host-sync host-function device-full implicit-sync "
      "host-sync race same-stream implicit-sync launch-bound   host-sync small-copies "
      "launch-bound host-sync same-stream device-full race",
      ' ');
  const auto programs = lesson_programs();
  ASSERT_GE(programs.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Program program = parse(support::read_file(programs.at(i)));
    const analyze::Report report = analyze::explain(run(program, to_source(program)).trace);
    EXPECT_EQ(report.findings.empty() ? "" : name(report.findings[0].id), expected[i])
        << programs[i];
  }
}

TEST(Challenges, StartUnsolvedAndCanBeSolved) {
  ASSERT_EQ(challenges().size(), 5U);
  for (const std::filesystem::path& file : challenges()) {
    const std::string start = support::read_file(file);
    const std::string solution =
        support::read_file(COURSE_FOLDER "/tests/playground/solutions" / file.filename());
    EXPECT_THAT(attempt(start, start).text, testing::StartsWith("Not yet")) << file;
    const Verdict verdict = attempt(start, solution);
    EXPECT_TRUE(verdict.met) << file << verdict.text;
  }
}

TEST(Challenges, AreNotSolvedByDoingLess) {
  const std::string start = "goal 5000. upload a 1. kernel a 2000 small 1. download a 1. work 500";
  ASSERT_TRUE(attempt(start, start).met);
  for (const auto& [from, to, reason] :
       std::vector<std::array<const char*, 3>>{{"kernel a 2000", "kernel a 1000", "Keep all"},
                                               {". work 500", "", "Keep all"},
                                               {"goal 5000", "buffer a 1 pinned", "Keep all"},
                                               {"kernel a 2000 small 1. download a 1",
                                                "download a 1. kernel a 2000 small 1", "Keep all"},
                                               {"goal 5000", "card h200", "Keep the card"},
                                               {"download a 1", "download a 2", "race"}}) {
    const Verdict verdict = attempt(start, support::replace_all(start, from, to));
    EXPECT_FALSE(verdict.met) << to;
    EXPECT_THAT(verdict.text, HasSubstr(reason));
  }
}

TEST(Texts, ThatAreNoProgramsAreRefusedWithTheCause) {
  std::string long_one;
  for (std::size_t i = 0; i <= most_calls; ++i) long_one += "sync-device.";
  for (const auto& [text, cause] :
       std::vector<std::pair<std::string, const char*>>{{"jump", "no such call"},
                                                        {"upload a", "takes 2 more words"},
                                                        {"chunks 3", "one of 1, 2, 4"},
                                                        {"goal -1", "whole number"},
                                                        {"for. for", "cannot hold"},
                                                        {"end", "has no `for`"},
                                                        {"for", "has no `end`"},
                                                        {long_one, "at most 40 calls"},
                                                        {std::string(9000, ' '), "at most 8192"}}) {
    EXPECT_THAT(answer(text, ""),
                testing::AllOf(testing::StartsWith(R"({"error")"), HasSubstr(cause)));
  }
}

TEST(Texts, AreTheSameAsWindowsSavesThem) {
  EXPECT_EQ(answer("\xEF\xBB\xBF# One. Two.\r\n\tupload  a\t1 \r\n\r\n", ""),
            answer("upload a 1", ""));
}

TEST(Texts, ThatReadersCanReachAllGetAnAnswer) {
  for (const char* text :
       {"", "for. end", "work 100", "read a", "wait 1 1", "sync-event 2. scratch"}) {
    EXPECT_THAT(answer(text, ""), HasSubstr(R"("timeline")")) << text;
  }
  for (unsigned seed = 1000; seed < 1500; ++seed) {
    EXPECT_THAT(answer(text_of(random_program(seed)), ""), HasSubstr(R"("timeline")")) << seed;
  }
}

}  // namespace
}  // namespace streams::playground
