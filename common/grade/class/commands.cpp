/// @file
/// streams-grade grade-all, gradebook and prepare.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>

#include "grade/batch.hpp"
#include "options.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

namespace fs = std::filesystem;
using Entries = std::vector<Entry>;

/// A class's submissions, and where its grades go.
struct Class {
  explicit Class(const Options& options)
      : entries(read_inbox(options.input)),
        assignment(find_assignment(
            options.course, options.lesson.empty() ? infer_lesson(entries) : options.lesson)),
        out(options.out_or(fs::path("grades") / assignment.lesson)) {
    const auto inside =
        weakly_canonical(absolute(out)).lexically_relative(fs::canonical(options.input));
    if (*inside.begin() != "..") {
      throw support::UsageError("the grades must go outside the folder of submissions");
    }
    if (!options.seed.empty()) draw_edition(assignment, options.draw().seed, "");  // Only to check.
    if (options.roster.empty()) return;
    roster.emplace(options.roster, assignment, options.column);
    const auto is_listed = [&](const Entry& entry) { return !roster->owners_of(entry).empty(); };
    if (std::none_of(entries.begin(), entries.end(), is_listed)) {
      throw support::UsageError(
          "no submission is from a student of this roster; is it another course's, or is the "
          "grading anonymous?");
    }
    for (const char* name : {"upload.csv", "gradebook.csv"}) {
      if (std::error_code missing; fs::equivalent(options.roster, out / name, missing)) {
        throw support::UsageError(
            fmt::format("the roster would be overwritten as {}; give it another name", name));
      }
    }
  }

  Entries entries;
  Assignment assignment;
  fs::path out;
  std::optional<Roster> roster;
};

/// A line for each student and, on a terminal, a bar below them.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t total) : total_(total) { draw(); }

  void add(const Report& report, bool kept) {
    fmt::print("{}[{}/{}] {:>3}  {}{}\n", is_live_ ? "\r\x1b[K" : "", ++done_, total_,
               report.is_final() ? std::to_string(report.score()) : "?",
               support::printable(report.student), kept ? " (graded before)" : "");
    draw();
  }

 private:
  void draw() const {
    constexpr std::size_t cells = 30;
    if (is_live_ && done_ < total_)
      fmt::print("[{:<{}}] {} of {}", std::string(cells * done_ / total_, '#'), cells, done_,
                 total_);
    std::fflush(stdout);
  }

  bool is_live_ = isatty(STDOUT_FILENO) != 0;
  std::size_t total_;
  std::size_t done_ = 0;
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

void list(const char* heading, const std::vector<std::string>& lines) {
  if (!lines.empty()) fmt::print("\n{} ({}):\n", heading, lines.size());
  for (const std::string& line : lines) fmt::print("  {}\n", support::printable(line));
}

int publish_gradebook(const Grader& grader, const Class& students,
                      const std::vector<PickedEntry>& entries) {
  const Gradebook book = write_gradebook(grader, entries, students.roster, students.out);
  std::map<std::string, std::vector<std::string>> by_status;
  for (const GradebookRow& row : book.rows) {
    by_status[row.status()].push_back(
        row.student + (row.id.empty() ? "" : " (" + row.id + ")") +
        (row.status() == "needs a look" ? ": " + row.report->summary() : ""));
  }
  list("Nothing handed in", by_status["nothing handed in"]);
  list("Needs a look, and has no score", by_status["needs a look"]);
  list("Not matched to a student of the roster, and left out of upload.csv", book.unmatched);
  const auto shown = [&](const char* file) {
    return support::printable((students.out / file).string());
  };
  fmt::print("\n{} of {} graded: {}\nThe class at a glance: {}\n", by_status["graded"].size(),
             book.rows.size() - by_status["nothing handed in"].size(), shown("gradebook.csv"),
             shown("index.html"));
  if (students.roster)
    fmt::print("To import, with the scores in '{}': {}\n",
               support::printable(students.roster->column()), shown("upload.csv"));
  const std::size_t missing = by_status["not graded"].size();
  const std::size_t inconclusive = by_status["inconclusive"].size();
  if (missing + inconclusive > 0) {
    fmt::print("{} not graded and {} inconclusive; grade again to finish those.\n", missing,
               inconclusive);
  }
  if (missing > 0) return 1;
  return inconclusive + by_status["needs a look"].size() + book.unmatched.size() > 0
             ? inconclusive_status
             : 0;
}

int grade_class(const Options& options) {
  const Class students(options);
  const std::vector<PickedEntry> entries = pick_submissions(
      options.shard.empty() ? students.entries : select_shard(students.entries, options.shard),
      students.assignment, options.seed, students.roster);
  Settings settings = options.settings();
  if (!options.no_sandbox) {
    settings.sandbox =
        Sandbox::bubblewrap({options.course, options.input, students.out, settings.cache,
                             options.roster.empty() ? options.input : options.roster});
  }
  // Compilers at work beside a timed run would be noise.
  const std::size_t jobs = settings.backend == Backend::gpu ? 1 : options.job_count();
  fmt::print("{}\n", students.assignment.heading());
  if (options.seed.empty() && has_editions(students.assignment))
    fmt::print("Without SEED, everyone is graded on the public edition.\n");
  const Grader grader(students.assignment, settings);
  ProgressBar bar(entries.size());
  grade_entries(grader, entries, students.out, jobs,
                [&](const Report& report, bool kept) { bar.add(report, kept); });
  return options.shard.empty() ? publish_gradebook(grader, students, entries) : 0;
}

std::vector<cli::Parameter> class_parameters(Options& options) {
  return options.with_settings(
      {cli::optional_positional("DIR", &options.input, "the submissions: a folder or a zip file"),
       cli::option("--lesson", "LESSON", &options.lesson, "default: what the files' comments say"),
       cli::option("--roster", "CSV", &options.roster, "Canvas's gradebook or Moodle's worksheet"),
       cli::option("--column", "TEXT", &options.column, "a part of the heading of Canvas's column"),
       cli::option("--seed", "TEXT", &options.seed, "the secret that chose the students' editions"),
       cli::flag("--no-sandbox", options.no_sandbox, "run the students' code with your own rights"),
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
            Settings settings = options->settings();
            settings.only_reads = true;
            return publish_gradebook(Grader(students.assignment, settings), students,
                                     pick_submissions(students.entries, students.assignment,
                                                      options->seed, students.roster));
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
