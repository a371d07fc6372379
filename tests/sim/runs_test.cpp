/// @file
/// Whole runs of the scenarios in behaviour.cu: their traces, their repeatability and their cost.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <algorithm>
#include <set>

#include "support/files.hpp"
#include "support/process.hpp"
#include "trace/reader.hpp"

namespace streams::sim {
namespace {

using Environment = std::map<std::string, std::string>;
using testing::Contains;
using testing::Field;

support::ProcessResult run_scenario(const std::string& name, const Environment& environment) {
  const auto program = support::install_root() / "test-bin" / "sim_behaviour";
  return support::run({{program, name}, support::Output::capture, environment});
}

trace::Trace trace_of(const std::string& name, const std::string& seed = "0", int status = 0) {
  const support::TemporaryFolder folder;
  const std::string path = folder.path() / "a trace.json";
  const auto result = run_scenario(
      name, {{"STREAMSCOPE_TRACE", path}, {"STREAMSCOPE_SEED", seed}, {"STREAMSCOPE_DEVICE", ""}});
  EXPECT_EQ(result.status, status) << result.errors;
  EXPECT_EQ(result.output, "");
  return trace::merge_parts(path).value();
}

/// Every time in a trace, with what it belongs to.
std::vector<std::string> timeline_of(const trace::Trace& trace) {
  std::vector<std::string> lines;
  const auto add = [&](const std::string& what, trace::Interval time) {
    lines.push_back(what + " " + std::to_string(time.start.count()) + " " +
                    std::to_string(time.end.count()));
  };
  for (const trace::Call& call : trace.calls)
    add(call.name.str() + std::to_string(trace::index(call.thread)), call.time);
  for (const trace::Operation& operation : trace.operations) add(label(operation), operation.time);
  return lines;
}

TEST(SimulatedTrace, SaysWhatItIs) {
  const trace::Trace trace = trace_of("use_everything");
  EXPECT_TRUE(trace.complete() && trace.origin.simulated && trace.origin.host_accesses);
  EXPECT_EQ(trace.origin.profile, "reference");
  EXPECT_EQ(trace.devices.at(0).name, "Simulated reference");
  EXPECT_THAT(trace.ranges, testing::ElementsAre(Field(&trace::Range::name, "the job")));
}

TEST(SimulatedTrace, HoldsEveryOperationWithItsBytesEvenThoseLeftAtTheExit) {
  const trace::Trace trace = trace_of("use_everything");
  std::vector<std::string> labels;
  for (const trace::Operation& operation : trace.operations) {
    labels.push_back(label(operation));
    EXPECT_THAT(operation.accesses,
                Contains(Field(&trace::Access::mode, trace::AccessMode::Write)));
    EXPECT_GE(operation.time.start, trace[operation.call.value()].time.start);
  }
  const auto kernel = testing::HasSubstr("append_digit");
  EXPECT_THAT(labels, testing::ElementsAre("memset", kernel, kernel, kernel, "download", testing::_,
                                           kernel));
  EXPECT_THAT(location(trace, trace[*trace.operations.back().call].site),
              testing::HasSubstr("cases.cuh:"));
}

TEST(SimulatedTrace, FoldsAPollingLoopAndKeepsFailures) {
  const trace::Trace trace = trace_of("use_everything");
  EXPECT_THAT(trace.calls,
              Contains(Field(&trace::Call::outcome, trace::Outcome::NotReady)).Times(1));
  EXPECT_THAT(trace.calls,
              Contains(Field(&trace::Call::error, trace::Name("cudaErrorInvalidDevice"))));
}

TEST(SimulatedTrace, HoldsEachThreadsAccessesAndLocks) {
  std::map<trace::HostActionKind, std::set<trace::ThreadId>> threads;
  for (const trace::HostAction& action : trace_of("use_everything").host_actions)
    threads[action.kind].insert(action.thread);
  EXPECT_EQ(threads[trace::HostActionKind::Access].size(), 4);
  EXPECT_EQ(threads[trace::HostActionKind::Release].size(), 4);
  EXPECT_EQ(threads[trace::HostActionKind::Acquire].size(), 4);
}

TEST(SimulatedTrace, IsKeptAndMarkedWhenTheSimulatorStopsTheProgram) {
  const trace::Trace trace = trace_of("read_device_pointer", "0", 1);
  EXPECT_EQ(trace.operations.size(), 1);
  EXPECT_THAT(trace.gaps,
              Contains(Field(&trace::Gap::detail, testing::HasSubstr("device memory"))));
}

TEST(SimulatedTrace, IsMarkedWhenTheProgramEndsDuringAHostFunction) {
  EXPECT_FALSE(trace_of("end_during_a_host_function").complete());
}

TEST(SimulatedTrace, ShowsAFreeOfRegisteredMemoryWhichTheCopySurvives) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer has its own free";
#endif
  const auto frees = Contains(Field(&trace::Access::mode, trace::AccessMode::Free));
  EXPECT_THAT(trace_of("free_registered_memory_in_flight").host_actions,
              Contains(Field(&trace::HostAction::accesses, frees)));
}

TEST(SimulatedRuns, TenAreIdenticalToTheNanosecond) {
  for (const char* seed : {"0", "5"}) {
    const std::vector<std::string> first = timeline_of(trace_of("use_everything", seed));
    for (int run = 1; run < 10; ++run)
      EXPECT_EQ(timeline_of(trace_of("use_everything", seed)), first);
  }
}

TEST(SimulatedRuns, SeedsReachEveryOrderOfUnorderedWork) {
  std::set<std::string> orders;
  for (int seed = 0; seed < 100 && orders.size() < 6; ++seed) {
    orders.insert(
        run_scenario("print_order_of_unordered_work", {{"STREAMSCOPE_SEED", std::to_string(seed)}})
            .output);
  }
  EXPECT_THAT(orders, testing::ElementsAre("123\n", "132\n", "213\n", "231\n", "312\n", "321\n"));
}

double seconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
         ((usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
}

/// CPU seconds, added up over several runs, since a busy machine disturbs a short one.
double cpu_seconds_for(int operations, int runs) {
  const double before = seconds_of_children();
  for (int run = 0; run < runs; ++run) {
    EXPECT_TRUE(run_scenario("issue_many_operations", {{"OPERATIONS", std::to_string(operations)}})
                    .succeeded());
  }
  return seconds_of_children() - before;
}

TEST(SlowSimulatedRuns, CostLittleAndGrowLinearly) {
  std::vector<double> ratios;
  for (int round = 0; round < 5; ++round) {
    // The short runs lie on both sides of the long one, so that a change of load meets both.
    const double before = cpu_seconds_for(100'000, 5);
    const double large = cpu_seconds_for(1'000'000, 1);
    const double small = (before + cpu_seconds_for(100'000, 5)) / 10;
    std::printf("100,000 operations: %.2f s; 1,000,000: %.2f s\n", small, large);
    EXPECT_LT(small, 5);
    ratios.push_back(large / small);
  }
  std::sort(ratios.begin(), ratios.end());
  EXPECT_LE(ratios[2], 12);
}

}  // namespace
}  // namespace streams::sim
