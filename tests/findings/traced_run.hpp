/// @file
/// Runs a program and returns its trace.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "trace/reader.hpp"

namespace streams::tests {

/// Runs `command` on the simulator or, if the tests were built for a GPU, under `streamscope run`.
/// @param watched On a GPU, under `streamscope check` instead.
/// @throws support::Unavailable if the program says so, and support::Error if it fails.
inline trace::Trace traced_run(const std::vector<std::string>& command, bool watched = false) {
  constexpr int unavailable_status = 77;
  const support::TemporaryFolder folder;
  const std::string path = (folder.path() / "trace.json").string();
  support::Process process{command, support::Output::capture_merged};
  if (STREAMS_TESTS_RECORD) {
    const std::string streamscope = (support::install_root() / "bin/streamscope").string();
    process.arguments.insert(process.arguments.begin(),
                             {streamscope, watched ? "check" : "run", "-o", path, "--"});
  } else {
    process.environment["STREAMSCOPE_TRACE"] = path;
  }
  const support::ProcessResult result = support::run(process);
  if (result.status == unavailable_status) throw support::Unavailable(result.output);
  const bool found_an_error = watched && result.status == 1 &&
                              result.output.find("the program failed") == std::string::npos;
  if (!result.succeeded() && !found_an_error) {
    throw support::Error("the program ended with status " + std::to_string(result.status) + ":\n" +
                         result.output);
  }
  std::optional<trace::Trace> trace = trace::merge_parts(path);
  if (!trace) throw support::Error("the program wrote no trace");
  return std::move(*trace);
}

/// Runs a checker's body, and turns its verdict or its error into an exit status.
template <typename Check>
int exit_status_of(Check check) {
  try {
    return check() ? 0 : 1;
  } catch (const support::Error& error) {
    std::printf("%s\n", error.what());
    return dynamic_cast<const support::Unavailable*>(&error) != nullptr ? 77 : 2;
  }
}

}  // namespace streams::tests
