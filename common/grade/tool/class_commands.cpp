/// @file
/// streams-grade grade-all, gradebook and prepare.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "grade/batch.hpp"
#include "options.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

using Entries = std::vector<std::filesystem::path>;

/// A folder of submissions, and where its grades go.
struct Class {
  explicit Class(const Options& options)
      : entries(list_entries(options.input)),
        assignment(find_assignment(
            options.course, options.lesson.empty() ? infer_lesson(entries) : options.lesson)),
        out(options.out_or(std::filesystem::path("grades") / assignment.lesson)) {
    const auto inside = weakly_canonical(absolute(out))
                            .lexically_relative(std::filesystem::canonical(options.input));
    if (*inside.begin() != "..") {
      throw support::UsageError("the grades must go outside the folder of submissions");
    }
  }

  Entries entries;
  Assignment assignment;
  std::filesystem::path out;
};

/// Every Nth entry from the Ith, for `shard` = "I/N".
Entries select_shard(const Entries& entries, const std::string& shard) {
  const std::vector<std::string> parts = support::split(shard, '/');
  const auto index = support::whole_number(parts.front());
  const auto count = support::whole_number(parts.back());
  if (parts.size() != 2 || !index || !count || *index >= *count) {
    throw support::UsageError("--shard must be I/N with I from 0 to N - 1, such as 0/8");
  }
  Entries selected;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i % *count == *index) selected.push_back(entries[i]);
  }
  return selected;
}

int publish_gradebook(const Grader& grader, const Class& students) {
  std::size_t missing = 0;
  std::size_t inconclusive = 0;
  for (const GradebookRow& row : write_gradebook(grader, students.entries, students.out)) {
    missing += row.report ? 0 : 1;
    inconclusive += row.report && row.report->inconclusive() ? 1 : 0;
  }
  fmt::print("{} of {} graded: {}\n", students.entries.size() - missing - inconclusive,
             students.entries.size(),
             support::printable((students.out / "gradebook.csv").string()));
  if (missing + inconclusive == 0) return 0;
  fmt::print("{} not graded and {} inconclusive; grade again to finish those.\n", missing,
             inconclusive);
  return missing > 0 ? 1 : inconclusive_status;
}

int grade_class(const Options& options) {
  const Class students(options);
  const Entries entries =
      options.shard.empty() ? students.entries : select_shard(students.entries, options.shard);
  const Settings settings = options.settings();
  // Compilers at work beside a timed run would be noise.
  const std::size_t jobs = settings.backend == Backend::gpu ? 1 : options.job_count();
  fmt::print("{}\n", students.assignment.heading());
  const Grader grader(students.assignment, settings);
  std::size_t done = 0;
  grade_entries(grader, entries, students.out, jobs, [&](const Report& report, bool kept) {
    fmt::print("[{}/{}] {:>3}  {}{}\n", ++done, entries.size(),
               report.inconclusive() ? "?" : std::to_string(report.score()),
               support::printable(report.student), kept ? " (graded before)" : "");
    std::fflush(stdout);
  });
  return options.shard.empty() ? publish_gradebook(grader, students) : 0;
}

std::vector<cli::Parameter> class_parameters(Options& options) {
  return options.with_settings(
      {cli::optional_positional("DIR", &options.input, "a file or a folder for each student"),
       cli::option("--lesson", "LESSON", &options.lesson, "default: what the files' comments say"),
       cli::option("-o,--out", "DIR", &options.out, "default: grades/NN_name")});
}

cli::Command grade_all_command() {
  const auto options = std::make_shared<Options>();
  std::vector<cli::Parameter> parameters = class_parameters(*options);
  parameters.insert(parameters.end(), {cli::option("-j,--jobs", "N", &options->jobs,
                                                   "how many at once (default: one a core)"),
                                       cli::option("--shard", "I/N", &options->shard,
                                                   "only every Nth from the Ith; no gradebook")});
  return {"grade-all", "grade a class, or go on where that stopped", parameters,
          [options] { return grade_class(*options); }};
}

cli::Command gradebook_command() {
  const auto options = std::make_shared<Options>();
  return {"gradebook", "write a class's gradebook from the reports that there are",
          class_parameters(*options), [options] {
            const Class students(*options);
            return publish_gradebook(Grader(students.assignment, options->settings()), students);
          }};
}

cli::Command prepare_command() {
  const auto options = std::make_shared<Options>();
  return {"prepare", "check a class's options and fill the cache; print where its grades will go",
          class_parameters(*options), [options] {
            const Class students(*options);
            const Grader grader(students.assignment, options->settings());
            fmt::print("{}\n", students.out.string());
            return 0;
          }};
}

const cli::Registration grade_all_registration{grade_all_command};
const cli::Registration gradebook_registration{gradebook_command};
const cli::Registration prepare_registration{prepare_command};

}  // namespace
}  // namespace streams::grade
