/// @file
/// Normalizing, joining, slicing and naming.
#include <gmock/gmock.h>

#include "sample.hpp"
#include "support/error.hpp"

namespace streams::trace {
namespace {

TEST(Normalize, TurnsIdsIntoIndicesAndCompletesRecords) {
  const Trace trace = normalized_sample();
  const Operation& kernel = trace.operations.at(0);
  const Call& launch = trace[*kernel.call];
  EXPECT_EQ(launch.name.view(), "cudaLaunchKernel");
  EXPECT_EQ(launch.id, CallId{0});
  EXPECT_EQ(trace[*kernel.stream].kind, StreamKind::NonBlocking);
  EXPECT_EQ(trace[launch.thread].name, "wörker");
  EXPECT_EQ(trace[launch.device].multiprocessors, 132U);
  EXPECT_TRUE(launch.loads_module);
  EXPECT_EQ(trace.operations.at(1).transfer.bytes, 512U);
  EXPECT_EQ(trace.page_faults.at(0).call, launch.id);
  EXPECT_EQ(trace.host_actions.at(0).after, launch.id);
}

TEST(Normalize, SortsAnyPermutationOfCalls) {
  std::vector<std::uint32_t> ids{1, 2, 3, 4, 5};
  while (std::next_permutation(ids.begin(), ids.end())) {
    Trace trace;
    for (const std::uint32_t id : ids)
      trace.calls.emplace_back(Call{CallId{id}}).argument_hash = id;
    normalize(trace);
    for (const Call& call : trace.calls) ASSERT_EQ(call.argument_hash, index(call.id) + 1);
  }
}

TEST(Normalize, RefusesContradictions) {
  const std::vector<std::pair<const char*, void (*)(Trace&)>> faults{
      {"never declared", [](Trace& t) { t.streams.pop_back(), t.calls[1].stream = StreamId{5}; }},
      {"same id", [](Trace& t) { t.calls[0].id = t.calls[1].id; }},
      {"has no stream", [](Trace& t) { t.calls[1].stream.reset(); }},
      {"impossible times", [](Trace& t) { t.operations[0].time.end = Time(0); }},
      {"end of memory",
       [](Trace& t) {
         static_cast<std::vector<Access>&>(t.calls[0].accesses)[0].stride = UINT64_MAX / 2;
       }},
      {"missing node", [](Trace& t) { t.graphs[0].nodes[0].dependencies = {2}; }},
      {"cannot exist", [](Trace& t) { t.calls[0].device = DeviceId{4'000'000'000}; }}};
  for (const auto& [message, spoil] : faults) {
    Trace trace = sample_trace();
    spoil(trace);
    EXPECT_THAT([&] { normalize(trace); },
                testing::ThrowsMessage<support::Error>(testing::HasSubstr(message)));
  }
}

TEST(Append, KeepsEachProcessWithItsOwnRecords) {
  Trace whole = normalized_sample();
  Trace part = normalized_sample();
  part.processes[0].pid = 7;
  append(whole, part);
  ASSERT_EQ(whole.operations.size(), 4U);
  EXPECT_EQ(whole.devices.size(), 2U);
  EXPECT_EQ(whole[whole[whole.calls.at(2).thread].process].pid, 7U);
  for (const Operation& operation : whole.operations) {
    EXPECT_EQ(whole[*operation.stream].process, whole[whole[*operation.call].thread].process);
  }
}

TEST(Slice, KeepsWhatAWindowIssuedEvenIfItRanLater) {
  const Trace trace = normalized_sample();
  EXPECT_FALSE(find_window(trace, "another"));
  const Trace part = slice(trace, {*find_window(trace, "variant")});
  ASSERT_EQ(part.operations.size(), 1U);
  EXPECT_EQ(part.calls.size(), 1U);
  EXPECT_EQ(location(part, part[*part.operations[0].call].site), "main.cu:42");
  EXPECT_TRUE(part.events.empty());
}

TEST(Labels, NameKernelsWithoutSignaturesAndNeverACreatedStreamZero) {
  const auto kernel = [](const char* name) {
    return label(Operation{OperationKind::Kernel, name});
  };
  EXPECT_EQ(kernel("void add<int>(int*, int)"), "add<int>");
  EXPECT_EQ(kernel("(anonymous namespace)::apply(void (*)(int))"), "apply");
  EXPECT_EQ(kernel("plain"), "plain");
  Trace trace;
  trace.streams = {{StreamId{0}}, {StreamId{1}, {}, DeviceId{1}, StreamKind::Legacy}};
  normalize(trace);
  EXPECT_EQ(label(trace.streams[0]), "stream 1");
  EXPECT_EQ(label(trace.streams[1]), "default stream of GPU 1");
}

}  // namespace
}  // namespace streams::trace
