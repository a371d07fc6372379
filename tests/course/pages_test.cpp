/// @file
/// Whole pages, in a small repository.
#include "course/pages.hpp"

#include <gmock/gmock.h>

#include "results_json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace streams::course {
namespace {

using testing::HasSubstr;
using testing::Not;

class Pages : public testing::Test {
 protected:
  Pages() {
    write("README.md", "<!-- lessons -->\n<!-- end -->\n<!-- timeline: 06 -->\n<!-- end -->\n");
    write("docs/results.md", "<!-- results -->\n<!-- end -->\n");
    write("lessons/06_demo/main.cu", "//! [step]\nstep();\n//! [step]\n");
    write(lesson_page,
          "# 06 A demo\n\nIs it\nfast?\n\n<!-- code: step -->\n<!-- end -->\n"
          "<!-- output -->\n<!-- end -->\n");
    store_run("simulated");
  }

  void write(const std::string& path, const std::string& text) const {
    support::write_file(root.path() / path, text);
  }

  void store_run(const std::string& set) const {
    const std::string folder = "docs/results/" + set + "/06_demo/";
    write(folder + "results.json", test::results_json(set == "simulated"));
    write(folder + "output.txt", set + " table\n");
    write(folder + "06_demo.svg", "<svg/>");
  }

  /// Updates every page, and returns the text of one.
  std::string updated(const std::string& page) const {
    for (const StalePage& stale : find_stale_pages(root.path())) write(stale.path, stale.text);
    return support::read_file(root.path() / page);
  }

  std::string error() const {
    try {
      return std::to_string(find_stale_pages(root.path()).size()) + " stale pages";
    } catch (const support::UsageError& problem) {
      return problem.what();
    }
  }

  const std::string lesson_page = "lessons/06_demo/README.md";
  support::TemporaryFolder root;
};

TEST_F(Pages, ALessonLeadsToItsAssignmentAndTheNextLesson) {
  write("lessons/06_demo/assignment/README.md", "");
  write("lessons/07_next/main.cu", "");
  write("lessons/07_next/README.md", "# 07 The next\n\nWhy?\n");
  write("docs/results.md", "");
  write(lesson_page, "# 06 A demo\n\nWhy?\n\n<!-- next -->\n<!-- end -->\n");
  const std::string page = updated(lesson_page);
  EXPECT_THAT(page, HasSubstr("[main.cu](main.cu).\n"));
  EXPECT_THAT(page, HasSubstr("(assignment/README.md)"));
  EXPECT_THAT(page, HasSubstr("Next: [07 The next](../07_next/README.md)"));
  EXPECT_THAT(page, Not(HasSubstr("Previous")));
}

TEST_F(Pages, ALessonGetsItsCodeAndItsLabelledSimulatedResults) {
  const std::string page = updated(lesson_page);
  EXPECT_THAT(page, HasSubstr("```cpp 2\nstep();\n```\n\nFrom `main.cu`, line [2](main.cu#L2).\n"));
  EXPECT_THAT(page, HasSubstr("**Simulated:**"));
  EXPECT_THAT(page, HasSubstr("```text\nsimulated table\n```\n"));
  EXPECT_THAT(page, HasSubstr(", simulated](../../docs/results/simulated/06_demo/06_demo.svg)"));
}

TEST_F(Pages, GpuResultsReplaceSimulatedOnes) {
  store_run("gpu");
  const std::string page = updated(lesson_page);
  EXPECT_THAT(page, HasSubstr("Measured on Some GPU.\n\n```text\ngpu table\n"));
  EXPECT_THAT(page, Not(HasSubstr("imulated")));
  EXPECT_THAT(updated("README.md"), HasSubstr("](docs/results/gpu/06_demo/06_demo.svg)"));
}

TEST_F(Pages, TablesListTheLessons) {
  EXPECT_THAT(updated("README.md"),
              HasSubstr("| 06 | [A demo](lessons/06_demo/README.md) | Is it fast? |\n"));
  EXPECT_THAT(updated("docs/results.md"),
              HasSubstr("(../lessons/06_demo/README.md) | Simulated reference | 1 of 3 |"));
}

TEST_F(Pages, AChangedSourceOrResultMakesItsPageStale) {
  (void)updated(lesson_page);
  EXPECT_EQ(error(), "0 stale pages");
  write("lessons/06_demo/main.cu", "//! [step]\nleap();\n//! [step]\n");
  EXPECT_EQ(error(), "1 stale pages");
  (void)updated(lesson_page);
  write("docs/results/simulated/06_demo/output.txt", "another table\n");
  EXPECT_EQ(error(), "1 stale pages");
}

TEST_F(Pages, CodeCanComeFromAnyFile) {
  write("docs/a.md",
        "\xEF\xBB\xBF<!-- code: step from lessons/06_demo/main.cu -->\r\n<!-- end -->");
  EXPECT_THAT(updated("docs/a.md"), HasSubstr("\nstep();\n"));
}

TEST_F(Pages, TheFidelityBlockIsLeftToItsOwnCommand) {
  const std::string page = "<!-- fidelity -->\nfigures\n<!-- end -->\n";
  write("docs/a.md", page);
  EXPECT_EQ(updated("docs/a.md"), page);
}

TEST_F(Pages, AnErrorNamesThePageAndTheLine) {
  write("docs/a.md", "\n<!-- outptu -->\n<!-- end -->\n");
  EXPECT_EQ(error(), "docs/a.md:3: <!-- end --> follows no known marker");
  write("docs/a.md", "<!-- table: 99 -->\n<!-- end -->\n");
  EXPECT_THAT(error(), HasSubstr("docs/a.md:1: this block needs a lesson's number"));
}

TEST_F(Pages, DamagedOrNewerResultsAreRefused) {
  write("docs/results/simulated/06_demo/results.json", test::results_json(true, 2));
  EXPECT_THAT(error(), HasSubstr("format version 2, which is newer"));
  write("docs/results/simulated/06_demo/results.json", "{\"version\": 1");
  EXPECT_THAT(error(), HasSubstr("results.json is not a lesson's results"));
}

}  // namespace
}  // namespace streams::course
