/// @file
/// The grader's side of grade/protocol.hpp.
#include "grade/run.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "grade/protocol.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "trace/reader.hpp"

namespace streams::grade {
namespace {

namespace protocol = ::grade::protocol;

std::string shortened(std::string_view line) {
  constexpr std::size_t longest = 400;
  return support::printable(support::replace_all(line.substr(0, longest), "\t", "    ")) +
         (line.size() > longest ? "..." : "");
}

void parse_log(const std::string& log, RunResult& result) {
  TrialResult trial;
  for (const std::string& line : support::lines_of(log)) {
    const std::size_t space = line.find(' ');
    const std::string keyword = line.substr(0, space);
    const std::string text = space == std::string::npos ? "" : line.substr(space + 1);
    if (keyword == protocol::device) {
      result.device = shortened(text);
    } else if (keyword == protocol::no_device) {
      result.no_device = shortened(text);
    } else if (keyword == protocol::time) {
      trial.milliseconds = std::strtod(text.c_str(), nullptr);
    } else if (keyword == protocol::measure) {
      const std::string name = text.substr(0, text.find(' '));
      trial.measures[name] = std::strtod(text.c_str() + name.size(), nullptr);
    } else if (keyword == protocol::digest) {
      trial.digests += text + ' ';
    } else if (keyword == protocol::fault) {
      trial.faults.push_back(shortened(text));
    } else if (keyword == protocol::end) {
      result.trials.push_back(std::exchange(trial, {}));
    } else if (keyword == protocol::fatal && result.failure.empty()) {
      result.failure = shortened(text) + '.';
    }
  }
}

std::string describe_signal(int signal) {
  if (signal == SIGXFSZ)
    return "wrote too much to a file: look for a loop of CUDA calls that never ends";
  const char* cause = "";
  if (signal == SIGSEGV || signal == SIGBUS) {
    cause = ": look for an index out of range, or a device pointer that the host reads";
  } else if (signal == SIGFPE) {
    cause = ": look for a division by zero, as when a small input gives chunks of size 0";
  }
  return fmt::format("crashed ({}){}", strsignal(signal), cause);
}

}  // namespace

std::string describe_ending(const support::ProcessResult& result, const support::Limits& limits) {
  switch (result.ending) {
    case support::Ending::out_of_time:
      return fmt::format(
          "ran out of time ({} s of CPU, or {} s in all): look for a loop or a wait that never "
          "ends",
          limits.cpu_time.count(), limits.wall_time.count() / 1000);
    case support::Ending::out_of_memory:
      return fmt::format("used more than {} MiB of memory", limits.memory_bytes >> 20U);
    case support::Ending::too_much_output:
      return fmt::format("printed more than {} KiB", limits.output_bytes >> 10U);
    case support::Ending::too_many_threads:
      return fmt::format("started more than {} threads and processes", limits.threads);
    case support::Ending::signalled:
      return describe_signal(result.signal);
    case support::Ending::exited:
      break;
  }
  return fmt::format("exited with status {}", result.status);
}

std::string first_error(const support::ProcessResult& result, const support::Limits& limits) {
  if (result.ending == support::Ending::exited) {
    for (const std::string& line : support::lines_of(result.output)) {
      for (const char* sign : {"undefined reference", "multiple definition", "error", "fatal"}) {
        if (line.find(sign) != std::string::npos) return shortened(line);
      }
    }
  }
  return "the compiler " + describe_ending(result, limits);
}

std::string excerpt(const std::string& output) {
  constexpr std::size_t most_lines = 20;
  const std::vector<std::string> lines = support::lines_of(output);
  std::string text;
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i) {
    text += shortened(lines[i]) + '\n';
  }
  if (lines.size() > most_lines) text += "(and more)\n";
  return text;
}

std::string trace_path(const std::filesystem::path& program) { return program.string() + ".trace"; }

RunResult run_program(const RunPlan& plan) {
  // These two files are all that it can write in a sandbox, so their sizes cap its use of the disk.
  const std::filesystem::path log = plan.program.string() + ".log";
  const std::filesystem::path part =
      fmt::format("{}.{}", trace_path(plan.program), Sandbox::program_pid);
  trace::remove_parts(trace_path(plan.program));
  for (const auto& file : {log, part}) support::write_file(file, "");
  support::Process process{{plan.program, log},
                           support::Output::capture_merged,
                           plan.environment,
                           plan.program.parent_path(),
                           plan.limits};
  for (const TrialPlan& trial : plan.trials) {
    const char* const mode = trial.race ? protocol::race : protocol::check;
    process.arguments.insert(process.arguments.end(),
                             {trial.answers ? protocol::answers : mode,
                              trial.reference ? protocol::reference : protocol::submission,
                              std::to_string(trial.size), std::to_string(trial.seed)});
  }
  Access access{plan.libraries, {log, part}, plan.uses_gpu};
  access.readable.push_back(plan.program.parent_path());
  const support::ProcessResult ended = plan.sandbox.run(process, access);
  if (std::error_code gone; file_size(part, gone) == 0) remove(part);

  RunResult result;
  result.hit_a_limit = ended.ending > support::Ending::signalled || ended.signal == SIGXFSZ;
  result.output = ended.output;
  if (is_regular_file(symlink_status(log)) && file_size(log) <= plan.limits.output_bytes) {
    parse_log(support::read_file(log), result);
  }
  const bool complete = result.trials.size() == plan.trials.size() && !result.device.empty();
  result.trials.resize(std::min(result.trials.size(), plan.trials.size()));
  if (result.failure.empty() && !(ended.succeeded() && complete)) {
    result.failure = "Your program " + describe_ending(ended, plan.limits) +
                     (ended.succeeded() ? " before its results had been checked." : ".");
  }
  return result;
}

}  // namespace streams::grade
