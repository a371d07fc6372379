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

using Assumptions = std::vector<std::pair<const char*, std::function<bool()>>>;

Run record_subject(const char* subject, const char* what) {
  Run run{record::record_program({{subject, what}, support::Output::capture})};
  std::fputs(run.recording.result.errors.c_str(), stdout);
  for (const std::string& failure : run.recording.failures) std::puts(failure.c_str());
  if (run.recording.trace) {
    for (const trace::Gap& gap : run.trace().gaps)
      std::printf("gap in %s: %s\n", what, gap.detail.c_str());
  }
  return run;
}

bool follows_updates(const Run& run) {
  const auto address = [&](std::size_t operation) {
    const trace::Operation& work = run.trace().operations.at(operation);
    const trace::Graph& graph = run.trace()[run.trace()[work.call.value()].graph.value()];
    return graph.nodes.at(work.node.value()).accesses.at(0).address;
  };
  return run.trace().complete() && address(2) == address(0) + 4 && address(3) == address(1) + 4;
}

bool tells_contexts_apart(const Run& run) {
  const trace::Stream& second = run.trace()[run.call(CallKind::Launch, 1).stream.value()];
  return run.trace().complete() && second.kind == trace::StreamKind::Legacy &&
         second.context == 1 && !run.call(CallKind::DeviceSync).stream &&
         run.call(CallKind::DeviceSync, 1).stream == second.id;
}

/// Both processes' waits come down to the parent's record.
bool follows_shared_events(const Run& run) {
  const auto first = run.call(CallKind::StreamWait).event;
  return run.trace().complete() && run.trace().processes.size() == 2 &&
         run.call(CallKind::StreamWait, 1).event == first &&
         (run.call(CallKind::EventRecord).event == first ||
          run.call(CallKind::EventRecord, 1).event == first);
}

Assumptions assumptions(const Run& run, const Run& crash, const Run& loop) {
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
  const auto record = [&](const char* what) { return record_subject(argv[1], what); };
  const Run run = record("everything");
  const Run crash = record("crash");
  const Run loop = record("loop");
  Assumptions all = assumptions(run, crash, loop);
  all.insert(
      all.end(),
      {{"a child graph's update is followed", [&] { return follows_updates(record("updates")); }},
       {"contexts are told apart", [&] { return tells_contexts_apart(record("contexts")); }},
       {"an event is followed through another process",
        [&] { return follows_shared_events(record("relayed")); }}});
  bool all_held = true;
  for (const auto& [what, test] : all) all_held = holds(what, test) && all_held;
  return all_held ? 0 : 1;
}
