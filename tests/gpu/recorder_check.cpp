/// @file
/// Checks on a real GPU each thing that the mock in tests/record only assumes of the driver.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <utility>

#include "record/session.hpp"

namespace {

using namespace streams;
using namespace std::chrono_literals;
using trace::CallKind;

/// Lookups throw if what they look for is missing.
struct Run {
  record::Recording recording;

  [[nodiscard]] const trace::Trace& trace() const { return recording.trace.value(); }

  [[nodiscard]] const trace::Call& call(CallKind kind, int skip = 0) const {
    const auto& calls = trace().calls;
    const auto found = std::find_if(calls.begin(), calls.end(), [&](const trace::Call& call) {
      return call.kind == kind && skip-- == 0;
    });
    return calls.at(found - calls.begin());
  }

  [[nodiscard]] const trace::Operation& work(CallKind kind, int skip = 0) const {
    const auto& all = trace().operations;
    const auto found = std::find_if(all.begin(), all.end(), [&](const trace::Operation& operation) {
      return operation.call == call(kind).id && skip-- == 0;
    });
    return all.at(found - all.begin());
  }
};

bool holds(const char* what, const std::function<bool()>& test) {
  bool held = false;
  try {
    held = test();
  } catch (const std::exception& error) {
    std::printf("       (%s)\n", error.what());
  }
  std::printf("%s %s\n", held ? "ok    " : "FAILED", what);
  return held;
}

std::vector<std::pair<const char*, std::function<bool()>>> assumptions(const Run& run,
                                                                       const Run& crash,
                                                                       const Run& loop) {
  const auto launch = [&](int skip) -> const trace::Call& {
    return run.call(CallKind::Launch, skip);
  };
  return {
      {"the program runs as usual", [&] { return run.recording.result.succeeded(); }},
      {"the trace is complete", [&] { return run.trace().complete(); }},
      {"the device is described", [&] { return run.trace().devices.at(0).multiprocessors > 0; }},
      {"calls have the runtime's names",
       [=] { return launch(0).name.view() == "cudaLaunchKernel"; }},
      {"a launch has its own line",
       [=, &run] {
         return run.trace()[launch(0).site.value()].line == std::stoul(run.recording.result.output);
       }},
      {"a const pointer is a read",
       [=] { return launch(0).accesses.at(0).mode == trace::AccessMode::Read; }},
      {"a pointer in a struct is found",
       [=] { return launch(1).accesses.at(0).address == launch(0).accesses.at(1).address + 32; }},
      {"a first launch loads its kernel", [=] { return launch(1).loads_module; }},
      {"the per-thread stream is told apart",
       [=, &run] {
         return run.trace()[launch(1).stream.value()].kind == trace::StreamKind::PerThread;
       }},
      {"a pinned copy is seen as such",
       [&] { return run.work(CallKind::Copy).transfer.from == trace::MemoryKind::Pinned; }},
      {"a wait names its event",
       [&] {
         return run.call(CallKind::StreamWait).event == run.call(CallKind::EventRecord).event;
       }},
      {"a host function is timed",
       [&] { return run.work(CallKind::HostFunction).time.duration() >= 2ms; }},
      {"host and device share one clock",
       [&] {
         const auto pause =
             run.work(CallKind::HostFunction).time.start - run.work(CallKind::Launch).time.end;
         return pause > -20us && pause < 20ms;
       }},
      {"a captured launch is not work", [=] { return launch(2).captured; }},
      {"a graph's kernel is matched to its node",
       [&] {
         const auto& nodes = run.trace()[run.call(CallKind::GraphLaunch).graph.value()].nodes;
         const trace::GraphNode& node = nodes.at(run.work(CallKind::GraphLaunch, 1).node.value());
         return node.accesses.size() == 2 && node.dependencies.size() == 1;
       }},
      {"a while node's rounds go to their launch",
       [&] {
         const trace::Operation& last = loop.work(CallKind::GraphLaunch, 3);
         return loop.trace().complete() && loop.trace().operations.size() == 8 && last.node &&
                label(last) == "count_to_three";
       }},
      {"a crash keeps all finished work",
       [&] {
         return !crash.trace().complete() &&
                crash.trace().operations.size() == run.trace().operations.size();
       }},
  };
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const Run run{record::record_program({{argv[1], "everything"}, support::Output::capture})};
  const Run crash{record::record_program({{argv[1], "crash"}, support::Output::capture})};
  const Run loop{record::record_program({{argv[1], "loop"}, support::Output::capture})};
  std::fputs(run.recording.result.errors.c_str(), stdout);
  for (const std::string& failure : run.recording.failures) std::puts(failure.c_str());
  if (run.recording.trace) {
    for (const trace::Gap& gap : run.trace().gaps) std::printf("gap: %s\n", gap.detail.c_str());
  }
  bool all_held = true;
  for (const auto& [what, test] : assumptions(run, crash, loop))
    all_held = holds(what, test) && all_held;
  return all_held ? 0 : 1;
}
