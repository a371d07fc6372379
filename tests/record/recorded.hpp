/// @file
/// Runs `streamscope run` on a scenario for the mock driver, and picks things out of its trace.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/process.hpp"
#include "trace/reader.hpp"

namespace streams::record::testing {

/// Variables to add to the environment.
using Environment = std::map<std::string, std::string>;

/// The folder of the mock libcuda and libcupti.
inline std::string mock_folder() { return support::install_root() / "test-lib/mock-cuda"; }

/// The program that holds the scenarios.
inline std::string scenarios() { return support::install_root() / "test-bin/record_scenarios"; }

/// Runs streamscope with the mock in the place of the driver and CUPTI.
inline support::ProcessResult streamscope(std::vector<std::string> arguments,
                                          Environment environment = {}) {
  arguments.insert(arguments.begin(), support::install_root() / "bin/streamscope");
  environment.emplace("LD_LIBRARY_PATH", mock_folder());
  return support::run({arguments, support::Output::capture, environment});
}

/// One recorded scenario.
struct Recorded {
  support::ProcessResult result;
  trace::Trace trace;

  explicit Recorded(const std::string& scenario, const Environment& environment = {},
                    const std::string& flag = "--quiet")
      : Recorded({scenarios(), scenario}, environment, flag) {}

  Recorded(std::initializer_list<std::string> command, const Environment& environment,
           const std::string& flag) {
    const support::TemporaryFolder folder;
    const std::string path = folder.path() / "größe 1.json";
    std::vector<std::string> arguments{"run", flag, "-o", path, "--"};
    arguments.insert(arguments.end(), command);
    result = streamscope(arguments, environment);
    EXPECT_TRUE(std::filesystem::exists(path)) << result.errors;
    trace = trace::read_trace(path);
  }

  /// The calls of one kind, in order.
  [[nodiscard]] std::vector<trace::Call> calls(trace::CallKind kind) const {
    std::vector<trace::Call> found;
    for (const trace::Call& call : trace.calls) {
      if (call.kind == kind) found.push_back(call);
    }
    return found;
  }

  /// The operations that one call issued.
  [[nodiscard]] std::vector<trace::Operation> work_of(const trace::Call& call) const {
    std::vector<trace::Operation> found;
    for (const trace::Operation& operation : trace.operations) {
      if (operation.call == call.id) found.push_back(operation);
    }
    return found;
  }

  /// What the trace lacks, a line each.
  [[nodiscard]] std::string gaps() const {
    std::string text;
    for (const trace::Gap& gap : trace.gaps) text += gap.detail + "\n";
    return text;
  }
};

}  // namespace streams::record::testing
