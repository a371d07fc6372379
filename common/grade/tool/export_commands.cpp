/// @file
/// streams-grade handout, gradescope and autograde.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "grade/feedback.hpp"
#include "grade/handout.hpp"
#include "options.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

/// The assignments that were named, or else all that this machine has the libraries for.
std::vector<Assignment> exported(const Options& options, const Draw& draw) {
  std::vector<Assignment> usable;
  for (const Assignment& assignment : options.assignments()) {
    try {
      if (assignment.rubric.libraries && options.lesson.empty()) {
        Settings settings = options.settings();
        settings.backend = Backend::sim;
        const Grader trial(assignment, settings);
      }
      usable.push_back(assignment);
    } catch (const support::Unavailable& lack) {
      fmt::print(stderr, "Assignment {} is left out: {}\n", assignment.number(), lack.what());
    }
  }
  if (!draw.seed.empty() && std::none_of(usable.begin(), usable.end(), has_editions))
    throw support::UsageError("none of these assignments has editions, so none takes a SEED");
  return usable;
}

void note_public_edition(const Assignment& assignment) {
  if (!has_editions(assignment)) return;
  fmt::print("Assignment {} is the public edition; SEED and ROSTER give each student their own.\n",
             assignment.number());
}

int export_handout(const Options& options) {
  const std::filesystem::path out = options.out_or("build/handout");
  if (options.hints < 0) throw support::UsageError("--hints must be 0 or more");
  const auto hints = static_cast<std::size_t>(options.hints);
  const Draw draw = options.draw();
  std::vector<Assignment> shared;
  std::vector<Assignment> personal;
  for (const Assignment& assignment : exported(options, draw))
    (!draw.seed.empty() && has_editions(assignment) ? personal : shared).push_back(assignment);
  fmt::print("Simulating each assignment's reference and starter...\n");
  std::fflush(stdout);
  write_handout(options.course, shared, options.settings(), hints, out, options.job_count());
  fmt::print("The students' copy, with no solutions, is {}\n", support::printable(out.string()));
  std::for_each(shared.begin(), shared.end(), note_public_edition);
  for (const Assignment& assignment : personal) {
    // Beside the handout, since no student may see another's.
    const std::string folder = canonical(out).string() + '-' + assignment.lesson;
    fmt::print("Writing {} editions of assignment {}...\n", draw.recipients.size(),
               assignment.number());
    std::fflush(stdout);
    write_editions(assignment, draw, options.settings(), hints, folder, options.job_count());
    fmt::print("Send each student their own zip from {}\n", support::printable(folder));
  }
  return 0;
}

int export_autograder(const Options& options) {
  const Draw draw = options.draw();
  for (const Assignment& assignment : exported(options, draw)) {
    const auto zip = options.out_or("build/gradescope") / (assignment.lesson + ".zip");
    write_autograder(assignment, has_editions(assignment) ? draw : Draw{}, options.settings(), zip,
                     options.job_count());
    fmt::print("{}: upload {}\n", assignment.heading(), support::printable(zip.string()));
    if (draw.seed.empty()) note_public_edition(assignment);
    std::fflush(stdout);
  }
  return 0;
}

int autograde(const Options& options) {
  Settings settings = options.settings();
  if (!options.user.empty()) {
    settings.sandbox = Sandbox::as_user(options.user);
  } else if (!options.no_sandbox) {
    settings.sandbox = Sandbox::bubblewrap({options.course, options.input, settings.cache});
  }
  const Assignment common = options.assignment();
  const std::optional<Assignment> own =
      exists(stored_editions(common)) ? stored_edition_for(common, options.metadata) : common;
  const Grader grader(own.value_or(common), settings);
  Submission submission = load_submission(options.input, grader.assignment());
  if (!own) {
    submission.problem =
        "Your address does not lead to just one edition of this assignment. Hand in alone, or "
        "tell your instructor.";
  }
  submission.student = "student";
  fmt::print("{}", to_gradescope(grader.grade(submission)));
  return 0;
}

std::vector<cli::Parameter> export_parameters(Options& options, const char* default_out) {
  return options.with_settings(
      {cli::optional_positional("LESSON", &options.lesson, "only these, as in 02,06"),
       cli::option("-o,--out", "DIR", &options.out, default_out),
       cli::option("--seed", "TEXT", &options.seed, "the secret that chooses editions"),
       cli::option("--roster", "CSV", &options.roster, "the students who get one"),
       cli::option("-j,--jobs", "N", &options.jobs, "default: one a core")});
}

cli::Command handout_command() {
  const auto options = std::make_shared<Options>();
  std::vector<cli::Parameter> parameters = export_parameters(*options, "default: build/handout");
  parameters.push_back(
      cli::option("--hints", "N", &options->hints, "how many of each assignment's (default: 2)"));
  return {"handout", "write the students' copy of the course", parameters,
          [options] { return export_handout(*options); }};
}

cli::Command gradescope_command() {
  const auto options = std::make_shared<Options>();
  return {"gradescope", "write a Gradescope autograder for each assignment",
          export_parameters(*options, "default: build/gradescope"),
          [options] { return export_autograder(*options); }};
}

cli::Command autograde_command() {
  const auto options = std::make_shared<Options>();
  return {"autograde", "grade one student's folder, and print Gradescope's results.json",
          options->with_settings(
              {cli::positional("LESSON", &options->lesson, "such as 06"),
               cli::positional("DIR", &options->input, "what was handed in"),
               cli::option("--metadata", "JSON", &options->metadata,
                           "Gradescope's, which says whose edition it is"),
               cli::option("--as-user", "NAME", &options->user,
                           "for root: who runs it, in place of bubblewrap"),
               cli::flag("--no-sandbox", options->no_sandbox, "run it with your own rights")}),
          [options] { return autograde(*options); }};
}

const cli::Registration handout_registration{handout_command};
const cli::Registration gradescope_registration{gradescope_command};
const cli::Registration autograde_registration{autograde_command};

}  // namespace
}  // namespace streams::grade
