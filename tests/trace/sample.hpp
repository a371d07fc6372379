/// @file
/// A small trace that uses every kind of record and every field.
#pragma once

#include "trace/trace.hpp"

namespace streams::trace {

inline Interval during(std::int64_t start, std::int64_t end) { return {Time(start), Time(end)}; }

/// Its ids are sparse, as a producer's may be. It is not normalized.
inline Trace sample_trace() {
  const Access strided{
      0x7f0000001000, 64, AccessMode::Unknown, Certainty::Possible, true, Manner::Usual, 3, 128};
  Trace trace;
  trace.origin = {true, "reference", true, true};
  trace.processes = {{ProcessId{}, 4242, "./app \"x\"", 2}};
  trace.threads = {{ThreadId{70}, {}, "wörker"}};
  trace.devices = {{DeviceId{1}, "Simulated reference", 132, 2048, 3, false, {55, 54, 49}}};
  trace.streams = {{StreamId{9}, {}, DeviceId{1}, StreamKind::NonBlocking, -2, ""},
                   {StreamId{5}, {}, DeviceId{1}, StreamKind::Legacy, 0, ""}};
  trace.events = {{EventId{3}, false, true, true}};
  trace.allocations = {{AllocationId{8}, {}, 0x7f0000001000, 4096, MemoryKind::Managed, true}};
  trace.graphs = {{GraphId{2}, {{{}, {strided}}, {{0}, {}}}}};
  trace.sites = {{SiteId{6}, "/src/main.cu", 42, {{"/bin/app", 0x1234}}}};

  Call launch{CallId{20}, CallKind::Launch};
  launch.name = "cudaLaunchKernel";
  launch.time = during(1000, 5001);
  launch.thread = ThreadId{70};
  launch.device = DeviceId{1};
  launch.stream = StreamId{9};
  launch.site = SiteId{6};
  launch.argument_hash = 77;
  launch.accesses = {strided};
  Call copy = launch;
  copy.id = CallId{30};
  copy.kind = CallKind::Copy;
  copy.name = "cudaMemcpyPeer";
  copy.error = "cudaErrorInvalidValue";
  copy.outcome = Outcome::Failed;
  copy.synchronous = copy.captured = true;
  copy.time = during(6000, 7000);
  copy.event = copy.end_event = EventId{3};
  copy.graph = GraphId{2};
  copy.allocation = AllocationId{8};
  copy.inside = CallId{20};
  copy.peers = Peers{DeviceId{0}, DeviceId{1}};
  copy.transfer = {512, MemoryKind::Pinned, MemoryKind::Device};
  trace.calls = {copy, launch};

  Operation kernel{OperationKind::Kernel, "void add<int>(int*, int)", during(8000, 9999),
                   CallId{20}};
  kernel.node = kernel.channel = 1;
  kernel.engine = 1;
  kernel.shape = {{2, 3, 4}, {32, 1, 1}, 1024, 40, 264};
  trace.operations = {{OperationKind::Copy, {}, during(10'000, 11'000), CallId{30}}, kernel};
  trace.host_actions = {{HostActionKind::Release,
                         ThreadId{70},
                         CallId{25},
                         CallId{20},
                         Time(5500),
                         99,
                         SiteId{6},
                         {strided}}};
  trace.ranges = {{"variant", during(500, 6000), ThreadId{70}}};
  trace.overheads = {{OverheadKind::ModuleLoad, during(2000, 3000), ThreadId{70}}};
  trace.page_faults = {{during(8500, 9000), {}, DeviceId{1}, 65536, true, std::nullopt}};
  return trace;
}

inline Trace normalized_sample() {
  Trace trace = sample_trace();
  normalize(trace);
  return trace;
}

}  // namespace streams::trace
