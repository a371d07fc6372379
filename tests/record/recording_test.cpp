/// @file
/// What the recorder makes of each kind of call, from end to end on the mock driver.
#include <algorithm>
#include <array>
#include <set>

#include "recorded.hpp"
#include "support/text.hpp"

namespace streams::record::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using trace::AccessMode;
using trace::CallKind;
using trace::MemoryKind;
using trace::StreamKind;

TEST(Recording, JoinsEachCallToItsWork) {
  const Recorded run("pipeline", {{"CUDA_DEVICE_MAX_CONNECTIONS", "2"}});
  EXPECT_EQ(run.gaps(), "");
  EXPECT_FALSE(run.trace.origin.simulated);
  EXPECT_EQ(run.trace.processes.at(0).connections, 2U);
  EXPECT_EQ(run.trace.processes.at(0).command, scenarios() + " pipeline");
  EXPECT_EQ(run.trace.devices.at(0).name, "Mock GPU");
  EXPECT_EQ(run.trace.operations.size(), 6U);

  const trace::Call launch = run.calls(CallKind::Launch).at(1);
  const trace::Operation kernel = run.work_of(launch).at(0);
  EXPECT_EQ(launch.name.view(), "cudaLaunchKernel");
  EXPECT_EQ(kernel.name.view(), "add(float const*, float*, unsigned long)");
  EXPECT_EQ(kernel.time.duration(), 100us);
  EXPECT_EQ(kernel.channel, 2U);
  EXPECT_EQ(kernel.shape.block.x, 256U);
  EXPECT_EQ(kernel.shape.resident_blocks, 60U) << "40 registers allow 6 blocks on each of 10";

  const trace::Call upload = run.calls(CallKind::Copy).at(2);
  EXPECT_EQ(upload.stream, launch.stream);
  EXPECT_EQ(upload.transfer.from, MemoryKind::Pinned);
  EXPECT_EQ(upload.accesses.at(1).address, launch.accesses.at(0).address);
  EXPECT_EQ(upload.accesses.at(1).bytes, 512U << 10U);
  EXPECT_LE(kernel.time.end, run.calls(CallKind::DeviceSync).at(0).time.end) << "one clock";
  EXPECT_EQ(run.result.output, "the driver was asked 1 time(s)\n");
}

TEST(Recording, FindsPointersAmongKernelArguments) {
  const Recorded run("arguments");
  const auto launches = run.calls(CallKind::Launch);
  const std::uint64_t a = run.trace.allocations.at(0).address;
  const std::uint64_t b = run.trace.allocations.at(1).address;
  const auto handed = [](std::uint64_t address, std::uint64_t bytes, AccessMode mode) {
    return ::testing::FieldsAre(address, bytes, mode, trace::Certainty::Possible, false,
                                trace::Manner::Usual, 1, 0, 0);
  };
  constexpr std::uint64_t whole = 1U << 20U;
  EXPECT_EQ(run.gaps(), "");
  EXPECT_THAT(launches.at(0).accesses,
              ElementsAre(handed(a + 64, whole - 64, AccessMode::Unknown)));
  EXPECT_THAT(launches.at(1).accesses, ElementsAre(handed(a, whole, AccessMode::Read),
                                                   handed(b, whole, AccessMode::Unknown)));
  EXPECT_NE(launches.at(1).argument_hash, launches.at(2).argument_hash);
  EXPECT_EQ(launches.at(3).name.view(), "cuLaunchKernel");
  EXPECT_THAT(launches.at(3).accesses, ElementsAre(handed(b, whole, AccessMode::Unknown)));
}

TEST(Recording, GivesEachCallItsOwnLine) {
  const std::vector<std::string> source = support::lines_of(support::read_file(SCENARIOS_SOURCE));
  const Recorded run("sites");
  std::vector<std::string> marks;
  for (const trace::Call& call : run.calls(CallKind::StreamSync)) {
    const trace::Site& site = run.trace[call.site.value()];
    EXPECT_THAT(site.file, ::testing::EndsWith("scenarios.cpp"));
    const std::string& line = source.at(site.line - 1);
    marks.push_back(line.substr(line.rfind(' ') + 1));
  }
  EXPECT_THAT(marks, ElementsAre("first", "second", "first", "second", "first", "second"));
}

TEST(Recording, TellsStreamsApartWhenAHandleIsReused) {
  const Recorded run("handles");
  const auto launches = run.calls(CallKind::Launch);
  const auto stream = [&](std::size_t i) { return run.trace[launches.at(i).stream.value()]; };
  EXPECT_EQ(stream(0).kind, StreamKind::NonBlocking);
  EXPECT_EQ(stream(0).priority, -2);
  EXPECT_EQ(stream(1).kind, StreamKind::Blocking);
  EXPECT_EQ(stream(2).kind, StreamKind::Legacy);
  EXPECT_EQ(stream(3).kind, StreamKind::Legacy);
  EXPECT_EQ(stream(3).device, trace::DeviceId{1});

  const trace::Call wait = run.calls(CallKind::StreamWait).at(0);
  EXPECT_EQ(wait.stream, stream(1).id);
  EXPECT_EQ(wait.event, run.calls(CallKind::EventRecord).at(0).event);
  EXPECT_FALSE(run.trace[wait.event.value()].timing);
}

TEST(Recording, GivesEachThreadItsOwnDefaultStream) {
  const Recorded run("threads");
  std::map<trace::StreamId, int> launches;
  for (const trace::Call& call : run.calls(CallKind::Launch)) ++launches[call.stream.value()];
  std::multiset<std::pair<StreamKind, int>> counts;
  for (const auto& [stream, count] : launches) counts.emplace(run.trace[stream].kind, count);
  EXPECT_THAT(counts,
              ElementsAre(std::pair(StreamKind::Legacy, 3), std::pair(StreamKind::PerThread, 5001),
                          std::pair(StreamKind::PerThread, 5001)));
  EXPECT_EQ(run.trace.operations.size(), 10005U);
  EXPECT_EQ(run.gaps(), "");
}

TEST(Recording, KnowsTheBytesOfCopiesAndMemsets) {
  const Recorded run("memory");
  const std::uint64_t base = run.trace.allocations.at(0).address;
  const trace::Call blocking = run.calls(CallKind::Copy).at(0);
  EXPECT_TRUE(blocking.synchronous);
  EXPECT_EQ(blocking.transfer.from, MemoryKind::Pageable);
  EXPECT_EQ(run.calls(CallKind::Memset).at(0).accesses.at(0).bytes, 400U);

  const trace::Call box = run.calls(CallKind::Copy).at(1);
  const auto rows = [](std::uint64_t address, AccessMode mode) {
    return ::testing::FieldsAre(address, 32, mode, trace::Certainty::Exact, false,
                                trace::Manner::Usual, 4, 256, 0);
  };
  EXPECT_FALSE(box.synchronous);
  EXPECT_EQ(box.transfer.bytes, 256U);
  EXPECT_THAT(
      box.accesses,
      ElementsAre(rows(base + 2320, AccessMode::Read), rows(base + 4368, AccessMode::Read),
                  rows(base + 65536, AccessMode::Write), rows(base + 67584, AccessMode::Write)));
}

TEST(Recording, StartsANewGenerationAtAReusedAddress) {
  const Recorded run("memory");
  ASSERT_EQ(run.calls(CallKind::Free).size(), 1U) << "cudaFree(0) frees nothing";
  const trace::Allocation first = run.trace[run.calls(CallKind::Free)[0].allocation.value()];
  const trace::Allocation second =
      run.trace[run.calls(CallKind::FreeAsync).at(0).allocation.value()];
  EXPECT_EQ(first.address, second.address);
  EXPECT_FALSE(first.pooled);
  EXPECT_TRUE(second.pooled);
}

TEST(Recording, TellsPrefetchesFromPageFaults) {
  const Recorded run("managed");
  const auto prefetch = run.work_of(run.calls(CallKind::Prefetch).at(0));
  EXPECT_EQ(trace::direction(prefetch.at(0).transfer), trace::Direction::Upload);
  ASSERT_EQ(run.trace.page_faults.size(), 1U);
  EXPECT_EQ(run.trace.page_faults[0].bytes, 4096U);
  EXPECT_THAT(Recorded("managed", {{"MOCK_CUPTI", "no-migrations"}}).gaps(),
              HasSubstr("page migrations"));
}

TEST(Recording, MarksTheLaunchThatLoadedItsKernel) {
  const auto launches = Recorded("lazy-load").calls(CallKind::Launch);
  EXPECT_TRUE(launches.at(0).loads_module);
  EXPECT_FALSE(launches.at(1).loads_module);
}

void expect_graph_launches(const Recorded& run) {
  EXPECT_EQ(run.gaps(), "");
  EXPECT_EQ(run.trace.operations.size(), 7U) << "captured work does not run";
  const auto launches = run.calls(CallKind::Launch);
  EXPECT_TRUE(launches.at(0).captured) << "its stream joined the capture through an event";
  EXPECT_FALSE(launches.back().captured);

  std::uint64_t output = run.trace.allocations.at(0).address;
  ASSERT_EQ(run.calls(CallKind::GraphLaunch).size(), 2U);
  for (const trace::Call& call : run.calls(CallKind::GraphLaunch)) {
    const trace::Graph& graph = run.trace[call.graph.value()];
    const auto work = run.work_of(call);
    const trace::GraphNode& adds = graph.nodes.at(work.at(1).node.value());
    EXPECT_EQ(trace::label(work.at(1)), "add");
    EXPECT_THAT(adds.dependencies, ElementsAre(work.at(0).node.value()));
    EXPECT_EQ(adds.accesses.at(0).mode, AccessMode::Read);
    EXPECT_EQ(adds.accesses.at(1).address, output += 4096) << "the update moved its output";
  }
}

TEST(Recording, FollowsGraphsThroughCaptureAndUpdate) { expect_graph_launches(Recorded("graphs")); }

TEST(Recording, MatchesGraphNodesByPositionIfClonesAreNotAnnounced) {
  expect_graph_launches(Recorded("graphs-without-clones"));
}

TEST(Recording, FlattensChildGraphs) {
  const Recorded run("nested-graph");
  const trace::Call launch = run.calls(CallKind::GraphLaunch).at(0);
  const auto work = run.work_of(launch);
  const auto& nodes = run.trace[launch.graph.value()].nodes;
  EXPECT_EQ(run.gaps(), "");
  const std::uint32_t closing = nodes.at(work.at(3).node.value()).dependencies.at(0);
  EXPECT_THAT(nodes.at(closing).dependencies,
              ::testing::IsSupersetOf({*work.at(0).node, *work.at(1).node, *work.at(2).node}));
}

TEST(Recording, FollowsAChildGraphsUpdate) {
  const Recorded run("nested-graph");
  const trace::Call launch = run.calls(CallKind::GraphLaunch).at(1);
  const auto& nodes = run.trace[launch.graph.value()].nodes;
  EXPECT_EQ(nodes.at(run.work_of(launch).at(1).node.value()).accesses.at(1).address,
            run.trace.allocations.at(0).address + 4096);
}

void expect_race_only_if_racing(const std::string& scenario, const std::string& words) {
  EXPECT_THAT(streamscope({"run", "--", scenarios(), scenario}).errors,
              HasSubstr("0 errors, 0 warnings, 0 notes."));
  EXPECT_THAT(
      streamscope({"run", "--", scenarios(), scenario + "-racing"}, {{"COLUMNS", "1000"}}).errors,
      AllOf(HasSubstr("error: race"), HasSubstr(words)));
}

TEST(Recording, TellsContextsApart) {
  expect_race_only_if_racing("two-contexts", "default stream of context 2");
}

TEST(Recording, FollowsEventsThroughOtherProcesses) {
  expect_race_only_if_racing("shared-events", "Nothing orders them");
}

TEST(Recording, WritesOutTheRoundsOfAConditionalNode) {
  const Recorded run("looping-graph");
  EXPECT_EQ(run.gaps(), "");
  const auto launches = run.calls(CallKind::GraphLaunch);
  EXPECT_EQ(run.trace[launches.at(1).graph.value()].original, launches.at(0).graph);
  std::uint64_t output = run.trace.allocations.at(0).address;
  for (const trace::Call& launch : launches) {
    const auto& nodes = run.trace[launch.graph.value()].nodes;
    const auto rounds = run.work_of(launch);
    const trace::GraphNode& last = nodes.at(rounds.at(2).node.value());
    EXPECT_THAT(last.dependencies, ElementsAre(rounds.at(1).node.value()));
    EXPECT_EQ(last.accesses.at(0).address, run.trace[nodes.at(0).allocates.value()].address);
    EXPECT_EQ(last.accesses.at(1).address, std::exchange(output, output + 64));
    EXPECT_THAT(nodes.at(3).dependencies, ::testing::Contains(rounds.at(2).node.value()));
    EXPECT_EQ(nodes.at(4).frees, nodes.at(0).allocates);
    EXPECT_TRUE(nodes.at(5).records);
  }
  EXPECT_THAT(streamscope({"run", "--", scenarios(), "looping-graph"}).errors,
              HasSubstr("0 errors, 0 warnings, 0 notes"));
}

TEST(Recording, FollowsValuesGreenContextsAndProgrammaticLaunches) {
  const Recorded run("newer-orderings");
  EXPECT_EQ(run.gaps(), "");
  const auto writes = run.calls(CallKind::EventRecord);
  EXPECT_EQ(run.calls(CallKind::StreamWait).at(0).event, writes.at(1).event);
  EXPECT_EQ(run.calls(CallKind::StreamWait).at(1).event, writes.at(2).event);
  const trace::Call launch = run.calls(CallKind::Launch).at(0);
  EXPECT_TRUE(launch.programmatic);
  EXPECT_THAT(run.trace[writes.at(0).stream.value()].partition, ::testing::FieldsAre(1, 2));
  EXPECT_THAT(run.trace[launch.stream.value()].partition, ::testing::FieldsAre(2, 8));
}

TEST(Recording, TimesHostFunctionsAndSeesCallsInsideThem) {
  const Recorded run("host-functions");
  EXPECT_EQ(run.result.output, "function ran\ncallback ran\n");
  EXPECT_EQ(run.gaps(), "");
  const auto queued = run.calls(CallKind::HostFunction);
  EXPECT_GE(run.work_of(queued.at(0)).at(0).time.duration(), 1ms);
  EXPECT_EQ(run.work_of(queued.at(1)).size(), 1U);
  const trace::Call inner = run.calls(CallKind::Other).at(0);
  EXPECT_EQ(inner.inside, queued[0].id);
  EXPECT_EQ(inner.error.view(), "cudaErrorNotPermitted");
}

TEST(Recording, NamesErrorsAndExcusesProbes) {
  std::vector<std::string> failures;
  for (const trace::Call& call : Recorded("errors").trace.calls) {
    const bool probe = call.outcome == trace::Outcome::Probe;
    failures.push_back(call.name.str() + " " + (probe ? "probe" : call.error.str()));
  }
  EXPECT_THAT(failures, ElementsAre("cudaLaunchKernel cudaErrorInvalidConfiguration",
                                    "cuLaunchKernel CUDA_ERROR_INVALID_VALUE",
                                    "cudaPointerGetAttributes probe"));
  EXPECT_EQ(Recorded("errors").calls(CallKind::Launch).size(), 2U);
}

TEST(Recording, CountsADeviceResetAsASync) {
  EXPECT_EQ(Recorded("reset").calls(CallKind::DeviceSync).size(), 1U);
}

TEST(Recording, FoldsAPollingLoop) {
  const auto queries = Recorded("polling").calls(CallKind::StreamQuery);
  EXPECT_EQ(queries.at(0).outcome, trace::Outcome::NotReady);
  EXPECT_LT(queries.size(), 2000U) << "of 20000";
}

TEST(Recording, KeepsNvtxRangesOfEveryKind) {
  const Recorded run("ranges");
  std::map<std::string, std::size_t> operations;
  for (const trace::Range& range : run.trace.ranges) {
    std::size_t& count = operations[range.name];
    for (const trace::Operation& operation : run.trace.operations) {
      count += trace::contains(run.trace, trace::window_of(run.trace, range), operation) ? 1 : 0;
    }
  }
  using ::testing::Pair;
  EXPECT_THAT(operations,
              ElementsAre(Pair("across threads", 6), Pair("before CUDA, never closed", 6),
                          Pair("größe 🚀", 0), Pair("registered", 6)));
}

TEST(Recording, MergesChildProcesses) {
  const Recorded run("children");
  EXPECT_EQ(run.gaps(), "");
  ASSERT_EQ(run.trace.processes.size(), 2U);
  EXPECT_EQ(run.trace.processes[1].command, "child race");
  EXPECT_EQ(run.trace.operations.size(), 8U);
}

/// The recorder's own share, on top of whatever the real CUPTI costs.
TEST(SlowRecording, AddsUnderTwoMicrosecondsToALaunch) {
  // One pair of runs can be off by a factor of two, so the median of several counts.
  std::array<int, 7> pairs{};
  for (int& difference : pairs) {
    const auto plain = support::run({{scenarios(), "launch-cost"}, support::Output::capture});
    const auto recorded = streamscope({"run", "--quiet", "--", scenarios(), "launch-cost"});
    difference = std::stoi(recorded.output) - std::stoi(plain.output);
  }
  std::sort(pairs.begin(), pairs.end());
  const int added = pairs[pairs.size() / 2];
  std::printf("recording adds %d ns of CPU time to a launch on the mock driver\n", added);
  EXPECT_LT(added, 2000);
}

}  // namespace
}  // namespace streams::record::testing
