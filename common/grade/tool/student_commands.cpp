/// @file
/// streams-grade grade, hint and progress.
#include <fmt/format.h>
#include <unistd.h>

#include <memory>

#include "grade/feedback.hpp"
#include "grade/progress.hpp"
#include "options.hpp"
#include "support/error.hpp"
#include "support/replacing.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

Submission own_submission(const Options& options, const Assignment& assignment) {
  const std::filesystem::path file =
      options.input.empty() ? assignment.starter() : std::filesystem::path(options.input);
  if (!is_regular_file(file) || !is_source(file)) {
    throw support::UsageError(support::printable(file.string()) +
                              (exists(file) ? " is not a .cu file" : " does not exist"));
  }
  return load_submission(canonical(file), assignment);
}

int grade_own(const Options& options) {
  if (options.seed.empty() != options.student.empty())
    throw support::UsageError("a student's edition needs both SEED and STUDENT");
  const Assignment assignment =
      options.seed.empty() ? options.assignment()
                           : draw_edition(options.assignment(), options.seed, options.student);
  const Submission submission = own_submission(options, assignment);
  Settings settings = options.settings();
  if (!options.trace.empty()) {
    support::require_replaceable(options.trace, support::FileKind::Trace);
    settings.trace = options.trace;
    // A file that does not compile must not seem to have left the last one's trace.
    if (is_regular_file(settings.trace)) remove(settings.trace);
  }
  const Report report = Grader(assignment, settings).grade(submission);
  try {
    if (!report.inconclusive()) record_score(options.progress_folder(), assignment, report.score());
  } catch (const support::Error& error) {
    fmt::print(stderr, "This attempt was not counted: {}\n", error.what());
  }
  fmt::print("{}", options.json ? to_json(report)
                                : to_text(report, render::detect_terminal(STDOUT_FILENO)));
  return report.inconclusive() ? inconclusive_status : 0;
}

cli::Parameter progress_option(Options& options) {
  return cli::option("--progress", "DIR", &options.progress,
                     "where attempts and hints are counted (default: .progress)");
}

cli::Command grade_command() {
  const auto options = std::make_shared<Options>();
  return {"grade", "grade one file, and say how to improve it",
          options->with_settings(
              {cli::optional_positional("LESSON", &options->lesson, "such as 06"),
               cli::optional_positional("FILE", &options->input, "default: its starter.cu"),
               cli::flag("--json", options->json, "print the report as JSON"),
               cli::option("--trace", "FILE", &options->trace, "keep the simulated run's trace"),
               cli::option("--seed", "TEXT", &options->seed, "the secret that chooses editions"),
               cli::option("--student", "ID", &options->student, "whose edition it is"),
               progress_option(*options)}),
          [options] { return grade_own(*options); }};
}

cli::Command hint_command() {
  const auto options = std::make_shared<Options>();
  return {"hint", "show an assignment's next hint",
          options->with_course({cli::optional_positional("LESSON", &options->lesson, "such as 06"),
                                progress_option(*options)}),
          [options] {
            fmt::print("{}", reveal_hint(options->progress_folder(), options->assignment()));
            return 0;
          }};
}

cli::Command progress_command() {
  const auto options = std::make_shared<Options>();
  return {"progress", "show your scores so far", options->with_course({progress_option(*options)}),
          [options] {
            fmt::print("{}", progress_table(options->progress_folder(),
                                            list_assignments(options->course)));
            return 0;
          }};
}

const cli::Registration grade_registration{grade_command};
const cli::Registration hint_registration{hint_command};
const cli::Registration progress_registration{progress_command};

}  // namespace
}  // namespace streams::grade
