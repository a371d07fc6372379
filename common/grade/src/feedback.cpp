/// @file
/// The same mark sheet for a terminal, a browser and Gradescope.
#include "grade/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grade/rubric.hpp"
#include "render/svg.hpp"
#include "support/columns.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

constexpr std::string_view page_style = R"(
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
:root { color-scheme: light dark; }
table { border-collapse: collapse; width: 100%; }
td, th { border-top: 1px solid #8884; padding: .5rem .75rem; text-align: left; vertical-align: top; }
td p { margin: .25rem 0 0; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: #8881; padding: .75rem; }
svg { max-width: 100%; height: auto; }
.passed { color: #1a8a42; } .failed { color: #d33; } .partial, .inconclusive { color: #b70; }
.skipped { color: #888; }
td { overflow-wrap: break-word; }
.bars td { border: 0; padding: .15rem .75rem; } .bars td:last-child { width: 50%; }
.bars div { height: 1.25rem; background: #38d; }
)";

std::string_view label_of(Verdict verdict) {
  constexpr std::array<std::string_view, 5> labels{"pass", "part", "FAIL", "skip", "?"};
  return labels.at(static_cast<std::size_t>(verdict));
}

std::string score_text(const Report& report) {
  if (!report.inconclusive()) return fmt::format("{}/{}", report.score(), full_score);
  return fmt::format("inconclusive ({} marks so far; speed is undecided)", report.score());
}

std::string subtitle_of(const Report& report) {
  return report.student + (report.student.empty() || report.file.empty() ? "" : ", ") + report.file;
}

std::string next_step(const Report& report) {
  const Check* problem = report.first_problem();
  if (problem == nullptr) return "Full marks. Well done.";
  const std::string number = report.lesson.substr(0, report.lesson.find('_'));
  const std::string hint = fmt::format(" Stuck? make hint LESSON={}", number);
  if (problem->verdict == Verdict::inconclusive) return "Grade it again for the speed marks.";
  switch (problem->stage) {
    case Stage::build:
      return "Next: make it build. Nothing else could be checked.";
    case Stage::results:
      return "Next: get the results right. Until then, speed earns nothing." + hint;
    case Stage::races:
      return "Next: remove the race. Until then, speed earns nothing." + hint;
    case Stage::structure:
      return "Next: it is right, so compare your timeline with the target. What waits in yours "
             "that does not wait there?" +
             hint;
    case Stage::speed:
      break;
  }
  return "Next: the structure is right. Look for the gaps that the target lacks, at its start and "
         "end too." +
         hint;
}

/// A check's notes, then what was printed. The bar keeps that from passing for the grader's words.
std::string details_of(const Check& check, std::string_view indent, std::size_t width) {
  std::string text;
  for (const std::string& note : check.notes) text += support::paragraph(indent, note, width);
  for (const std::string& line : support::lines_of(check.transcript)) {
    // Scripts look for the score's line, and not all of them at the start of a line.
    const std::string quoted = support::replace_all(support::printable(line), "score:", "score;");
    text += fmt::format("{}| {}\n", indent, quoted);
  }
  return text;
}

std::string evidence_text(const Report& report, const render::TerminalStyle& style) {
  std::string text;
  if (!report.timelines.empty()) text += render::to_terminal(report.timelines, style) + '\n';
  for (const std::string& finding : report.findings) text += finding + '\n';
  return text;
}

std::string html_row(const Check& check) {
  std::string details;
  for (const std::string& note : check.notes) {
    details += fmt::format("<p>{}</p>", support::escape_markup(note));
  }
  if (!check.transcript.empty()) {
    details += fmt::format("<pre>{}</pre>", support::escape_markup(check.transcript));
  }
  return fmt::format("<tr><td class=\"{0}\">{0}</td><td>{1}/{2}</td><td><b>{3}</b>{4}</td></tr>\n",
                     name(check.verdict), check.marks, check.out_of,
                     support::escape_markup(check.goal), details);
}

}  // namespace

std::string to_text(const Report& report, const render::TerminalStyle& style) {
  const std::size_t width = std::clamp<std::size_t>(style.width, 40, 100);
  const std::string subtitle = subtitle_of(report);
  std::string text =
      support::printable(report.heading + (subtitle.empty() ? "" : " (" + subtitle + ")")) + "\n\n";
  for (const Check& check : report.checks) {
    text += fmt::format("  {:<4} {:>3}/{:<3} {}\n", label_of(check.verdict), check.marks,
                        check.out_of, support::printable(check.goal));
    text += details_of(check, std::string(15, ' '), width);
  }
  return fmt::format("{}\n{}{}\nscore: {}\n", text, evidence_text(report, style),
                     support::paragraph("", next_step(report), width), score_text(report));
}

std::string page_opening(const std::string& heading) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n<title>{0}</title>\n"
      "<style>{1}</style>\n<h1>{0}</h1>\n",
      support::escape_markup(heading), page_style);
}

std::string to_html(const Report& report) {
  using support::escape_markup;
  std::string page =
      page_opening(report.heading) +
      fmt::format(
          "<p>{}</p>\n<h2>Score: "
          "{}</h2>\n<p>{}</p>\n<table>\n<tr><th>Verdict</th><th>Marks</th><th>Check</th></tr>\n",
          escape_markup(subtitle_of(report)), report.needs_a_look ? "none yet" : score_text(report),
          escape_markup(next_step(report)));
  for (const Check& check : report.checks) page += html_row(check);
  page += "</table>\n";
  if (!report.timelines.empty()) {
    const std::string image = render::to_svg(report.timelines);
    page += "<h2>Your timeline and the target</h2>\n" + image.substr(image.find("<svg"));
  }
  if (!report.findings.empty()) page += "<h2>What streamscope found</h2>\n";
  for (const std::string& finding : report.findings) {
    page += fmt::format("<pre>{}</pre>\n", escape_markup(finding));
  }
  return page + "</html>\n";
}

std::string to_gradescope(const Report& report) {
  constexpr std::size_t width = 100;
  const auto test = [](const std::string& title, int marks, int out_of, const std::string& output) {
    return support::Json::Members{{"name", title},
                                  {"score", marks},
                                  {"max_score", out_of},
                                  {"output", output},
                                  {"output_format", "text"}};
  };
  std::vector<support::Json::Members> tests;
  for (const Check& check : report.checks) {
    const bool skipped = check.verdict == Verdict::skipped;
    tests.push_back(test(
        check.goal, check.marks, check.out_of,
        skipped ? "Skipped, because an earlier check failed.\n" : details_of(check, "", width)));
    tests.back().emplace_back("status", check.verdict == Verdict::passed ? "passed" : "failed");
  }
  // A test's output is set in a fixed-width font, which the timelines need.
  if (!report.timelines.empty())
    tests.push_back(test("Your timeline and the target", 0, 0, evidence_text(report, {})));
  return support::Json::object({{"score", report.score()},
                                {"output", next_step(report)},
                                {"output_format", "text"},
                                {"tests", support::Json::array(tests, support::Json::object)}})
      .indented();
}

}  // namespace streams::grade
