/// @file
/// CSV and JUnit XML.
#include "grade/gradebook.hpp"

#include <fmt/format.h>

#include <array>

#include "support/text.hpp"

namespace streams::grade {
namespace {

constexpr std::array<Stage, 5> all_stages{Stage::build, Stage::results, Stage::races,
                                          Stage::structure, Stage::speed};

/// Quotes do not stop a spreadsheet from evaluating `=...`; a leading apostrophe does.
std::string text_cell(std::string_view text) {
  const std::string shown = support::printable(text);
  const std::string_view start = support::trim(shown).substr(0, 1);
  const bool formula = start.find_first_of("=+-@") != std::string_view::npos;
  return fmt::format("\"{}{}\"", formula ? "'" : "", support::replace_all(shown, "\"", "\"\""));
}

std::string csv_line(const GradebookRow& row) {
  std::vector<std::string> cells{text_cell(row.student)};
  if (!row.report) {
    cells.insert(cells.end(), {"", "not graded"});
    cells.resize(cells.size() + all_stages.size() + 5);
    return support::join(cells, ",");
  }
  const Report& report = *row.report;
  cells.push_back(report.inconclusive() ? "" : std::to_string(report.score()));
  cells.emplace_back(report.inconclusive() ? "inconclusive" : "graded");
  for (const Stage stage : all_stages) {
    const bool undecided = stage == Stage::speed && report.inconclusive();
    cells.push_back(undecided ? "" : std::to_string(report.score(stage)));
  }
  cells.insert(cells.end(), {report.ratio ? fmt::format("{:.3f}", *report.ratio) : "",
                             text_cell(report.timed_on), text_cell(report.summary()),
                             text_cell(report.file), text_cell(row.feedback_page)});
  return support::join(cells, ",");
}

std::string attribute(std::string_view text) {
  return support::escape_markup(support::printable(text));
}

std::string junit_suite(const GradebookRow& row) {
  const std::vector<Check> unmarked{{Stage::build, "It has been graded"}};
  const std::vector<Check>& checks = row.report ? row.report->checks : unmarked;
  std::string cases;
  int failures = 0;
  int skipped = 0;
  for (const Check& check : checks) {
    std::string body;
    if (check.verdict == Verdict::failed || check.verdict == Verdict::partial) {
      ++failures;
      body = fmt::format("<failure message=\"{} of {} marks\">{}</failure>", check.marks,
                         check.out_of, attribute(support::join(check.notes, " ")));
    } else if (check.verdict != Verdict::passed) {
      ++skipped;
      body = fmt::format("<skipped message=\"{}\"/>", name(check.verdict));
    }
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                         attribute(row.student), attribute(check.goal), body);
  }
  return fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n{}"
      "  </testsuite>\n",
      attribute(row.student), checks.size(), failures, skipped, cases);
}

}  // namespace

std::string to_csv(const std::vector<GradebookRow>& rows) {
  std::string text =
      "\xEF\xBB\xBF"
      "student,score,status,build,results,races,structure,speed,time_ratio,timed_on,problem,file,"
      "feedback\r\n";
  for (const GradebookRow& row : rows) text += csv_line(row) + "\r\n";
  return text;
}

std::string to_junit(const std::vector<GradebookRow>& rows) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (const GradebookRow& row : rows) text += junit_suite(row);
  return text + "</testsuites>\n";
}

}  // namespace streams::grade
