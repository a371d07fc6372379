/// @file
/// Markers in Markdown, and excerpts of source.
#include "course/blocks.hpp"

#include <gmock/gmock.h>

#include "support/error.hpp"

namespace streams::course {
namespace {

std::string echo(const Marker& marker) {
  if (marker.argument == "broken") throw support::Error("it broke");
  return (marker.kind == BlockKind::Code ? "code/" : "output/") + marker.argument + '\n';
}

std::string error_of(std::string_view page) {
  try {
    return "no error: " + fill_blocks(page, echo);
  } catch (const support::UsageError& error) {
    return error.what();
  }
}

TEST(Blocks, AreReplacedAndTheRestIsKept) {
  EXPECT_EQ(
      fill_blocks("a\n<!-- code: x y -->\nold\n<!-- end -->\n\n<!-- output -->\n<!-- end -->\n",
                  echo),
      "a\n<!-- code: x y -->\ncode/x y\n<!-- end -->\n\n"
      "<!-- output -->\noutput/\n<!-- end -->\n");
}

TEST(Blocks, OtherCommentsAndFencedMarkersAreText) {
  const std::string page =
      "<!-- remark -->\n<!-- -->\nsee <!-- output -->\n````md\n```\n<!-- output -->\n````\n";
  EXPECT_EQ(fill_blocks(page, echo), page);
}

TEST(Blocks, AnEndInsideGeneratedCodeDoesNotCloseThem) {
  const auto tricky = [](const Marker&) { return fenced("```\n<!-- end -->\n", "text"); };
  const std::string once = fill_blocks("<!-- output -->\n<!-- end -->\nafter\n", tricky);
  EXPECT_EQ(fill_blocks(once, tricky), once);
}

TEST(Blocks, AMissingEndNeverSwallowsTheProse) {
  EXPECT_EQ(error_of("a\n<!-- output -->\nprose\n"), "2: this block has no <!-- end -->");
  EXPECT_EQ(error_of("<!-- output -->\nprose\n<!-- code: x -->\n<!-- end -->\n"),
            "1: this block has no <!-- end -->");
}

TEST(Blocks, OtherErrorsNameTheirLine) {
  EXPECT_EQ(error_of("a\n<!-- end -->\n"), "2: <!-- end --> follows no known marker");
  EXPECT_EQ(error_of("\n\n<!-- code: broken -->\n<!-- end -->\n"), "3: it broke");
}

TEST(Excerpt, LosesItsIndentAndInnerMarkers) {
  const std::string source =
      "x\r\n  //! [all]\r\n  if (a) {\r\n\r\n    //! [b]\r\n    b();\r\n    //! [b]\r\n  }\r\n"
      "  //! [all]\r\ny\r\n";
  EXPECT_EQ(excerpt(source, "all").text, "if (a) {\n\n  b();\n}\n");
  EXPECT_EQ(excerpt(source, "b").text, "b();\n");
  EXPECT_EQ(as_ranges(excerpt(source, "all").lines), "3-4,6,8");
}

TEST(Excerpt, IsAFunctionWithItsCommentWhereThereAreNoMarkers) {
  const std::string source = "int x;\n\n// Why.\nvoid f() {\n  g();\n}\n\nvoid g() {}\n";
  EXPECT_EQ(excerpt(source, "f").text, "// Why.\nvoid f() {\n  g();\n}\n");
  EXPECT_EQ(excerpt(source, "g").text, "void g() {}\n");
  EXPECT_EQ(as_ranges(excerpt(source, "f").lines), "3-6");
  EXPECT_EQ(as_ranges(excerpt(source, "g").lines), "8");
}

TEST(Excerpt, NeedsExactlyTwoMarkers) {
  EXPECT_THROW((void)excerpt("//! [a]\nx\n", "a"), support::Error);
  EXPECT_THROW((void)excerpt("//! [a]\n//! [a]\n//! [a]\n", "a"), support::Error);
  EXPECT_THROW((void)excerpt("//! [ab]\n//! [ab]\n", "a"), support::Error);
}

TEST(Excerpt, IsNeverEmpty) {
  EXPECT_THROW((void)excerpt("//! [a]\n//! [a]\n", "a"), support::Error);
}

TEST(Markdown, NamesStayText) { EXPECT_EQ(escape_markdown("<b>|[x]\n"), "\\<b\\>\\|\\[x\\]?"); }

}  // namespace
}  // namespace streams::course
