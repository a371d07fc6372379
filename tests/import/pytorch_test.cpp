/// @file
/// What is read from the JSON of PyTorch's profiler.
#include <gmock/gmock.h>

#include "profiled.hpp"
#include "support/error.hpp"

namespace streams::pytorch_test {
namespace {

using namespace std::chrono_literals;
using profiled::open_text;
using testing::HasSubstr;
using trace::CallKind;

const trace::Call& first_call(const trace::Trace& trace, CallKind kind) {
  const auto is_it = [&](const trace::Call& call) { return call.kind == kind; };
  return trace.calls.at(std::find_if(trace.calls.begin(), trace.calls.end(), is_it) -
                        trace.calls.begin());
}

std::string refusal_of(const std::string& text, const trace::Limits& limits = {}) {
  try {
    static_cast<void>(open_text(text, limits));
  } catch (const support::UsageError& refusal) {
    return refusal.what();
  }
  return "accepted";
}

constexpr const char* old_events = R"x([
  {"ph":"X","cat":"Kernel","name":"add(int)","pid":0,"tid":"stream 7","ts":1606911006433300,"dur":4,"args":{"correlation":5,"grid":[2,3,1]}},
  {"ph":"X","cat":"Memcpy","name":"Memcpy HtoD (Pageable -> Device)","pid":0,"tid":"stream 7","ts":1606911006433400,"dur":0,
   "args":{"correlation":6,"bytes":64,"memory bandwidth (GB/s)":inf}},
  {"ph":"X","cat":"Operator","name":"aten::add","pid":9,"tid":"9","ts":1606911006433250,"dur":40,
   "args":{"External id":3,"Call stack":"/env/lib/python3.7/site-packages/torch/a.py(6): f;/home/someone/net.py(54): forward;run.py(9): <module>"}},
  {"ph":"X","cat":"Operator","name":"ProfilerStep#5","pid":9,"tid":"9","ts":1606911006433200,"dur":400},
  {"ph":"X","cat":"Runtime","name":"cudaLaunchKernel","pid":9,"tid":"3340707648","ts":1606911006433260,"dur":9,"args":{"correlation":5,"external id":3}},
  {"ph":"X","cat":"Runtime","name":"cudaMemcpyAsync","pid":9,"tid":"3340707648","ts":1606911006433390,"dur":9,"args":{"correlation":6}}])x";

TEST(PyTorchFiles, OfOldVersionsAreRead) {
  for (const std::string& text : {std::string(old_events), "\xEF\xBB\xBF{\"traceEvents\":\r\n" +
                                                               std::string(old_events) + "}"}) {
    const trace::Trace trace = open_text(text);
    EXPECT_TRUE(trace.complete());
    ASSERT_EQ(trace.operations.size(), 2U);
    const trace::Operation& kernel = trace.operations[0];
    EXPECT_EQ(kernel.time.start, 100us);
    EXPECT_EQ(kernel.time.duration(), 4us);
    EXPECT_EQ(kernel.shape.grid.volume(), 6U);
    EXPECT_EQ(label(trace[*kernel.stream]), "stream 7");
    const trace::Site& site = trace[trace[kernel.call.value()].site.value()];
    EXPECT_EQ(site.operator_name, "aten::add");
    EXPECT_EQ(site.file, "net.py");
    EXPECT_EQ(site.line, 54U);
    EXPECT_EQ(site.callers.at(0).file, "run.py");
    EXPECT_EQ(trace.operations[1].transfer.from, trace::MemoryKind::Pageable);
    EXPECT_EQ(trace.operations[1].transfer.bytes, 64U);
    EXPECT_EQ(trace.ranges.at(0).name, "ProfilerStep#5");
  }
}

TEST(PyTorchFiles, MayHaveNumbersInQuotesOrWithAPoint) {
  const trace::Trace trace = open_text(R"([
    {"ph":"X","cat":"cuda_runtime","name":"cudaLaunchKernel","ts":"10.5","dur":"1","args":{"correlation":"2"}},
    {"ph":"X","cat":"kernel","name":"k","ts":20.0,"dur":1.0,"args":{"correlation":2.0,"stream":7.0}}])");
  EXPECT_TRUE(trace.complete());
  EXPECT_EQ(trace.operations.at(0).time.start, 9500ns);
  EXPECT_EQ(trace.streams.at(0).name, "stream 7");
}

TEST(PyTorchFiles, ThatAreALongBareListAreReadToTheirEnd) {
  std::string text = "[";
  for (int i = 1; i <= 9000; ++i) {
    text += fmt::format(
        R"({{"ph":"X","cat":"Kernel","name":"k","ts":{0},"dur":0.5,"args":{{"correlation":{0}}}}},)",
        i);
  }
  EXPECT_EQ(open_text(text + "{}]\n").operations.size(), 9000U);
  EXPECT_THAT(refusal_of(text), HasSubstr("is truncated"));
  EXPECT_THAT(refusal_of(text + "{}] x"), HasSubstr("is damaged"));
}

/// Stream 20 waits for stream 7's first kernel, though stream 9's ended later.
std::string three_streams(const std::string& awaited) {
  return R"({"traceEvents":[
  {"ph":"X","cat":"cuda_runtime","name":"cudaLaunchKernel","ts":4203669600010.001,"dur":5,"args":{"correlation":1}},
  {"ph":"X","cat":"kernel","name":"a","ts":4203669600020.002,"dur":100,"args":{"correlation":1,"stream":7}},
  {"ph":"X","cat":"cuda_runtime","name":"cudaEventRecord","ts":4203669600016,"dur":1,"args":{"correlation":2}},
  {"ph":"X","cat":"cuda_driver","name":"cuLaunchKernel","ts":4203669600018,"dur":5,"args":{"correlation":3}},
  {"ph":"X","cat":"kernel","name":"b","ts":4203669600030,"dur":91,"args":{"correlation":3,"stream":9}},
  {"ph":"X","cat":"cuda_runtime","name":"cudaStreamWaitEvent","ts":4203669600024,"dur":1,"args":{"correlation":4}},
  {"ph":"X","cat":"cuda_sync","name":"Stream Wait Event","ts":4203669600024,"dur":1,"args":{"correlation":4,"stream":20,)" +
         awaited + R"(}},
  {"ph":"X","cat":"cuda_runtime","name":"cudaLaunchKernel","ts":4203669600026,"dur":5,"args":{"correlation":5}},
  {"ph":"X","cat":"kernel","name":"c","ts":4203669600123,"dur":9,"args":{"correlation":5,"stream":20}}]})";
}

TEST(PyTorchWaits, AreTakenFromTheFileOrElseFromTiming) {
  const trace::Trace told =
      open_text(three_streams(R"("wait_on_stream":7,"wait_on_cuda_event_record_corr_id":2)"));
  EXPECT_EQ(told.operations[0].time.start, 10001ns);
  EXPECT_EQ(label(told[*first_call(told, CallKind::EventRecord).stream]), "stream 7");
  EXPECT_TRUE(told.blind_spots.empty());

  const trace::Trace untold =
      open_text(three_streams(R"("wait_on_stream":-1,"wait_on_cuda_event_record_corr_id":-1)"));
  EXPECT_EQ(label(untold[*first_call(untold, CallKind::EventRecord).stream]), "stream 9");
  EXPECT_THAT(untold.blind_spots.at(0).detail, HasSubstr("1 wait waited for, so that is inferred"));
  for (const trace::Trace* trace : {&told, &untold}) {
    const trace::Call& wait = first_call(*trace, CallKind::StreamWait);
    EXPECT_EQ(label((*trace)[*wait.stream]), "stream 20");
    EXPECT_EQ(wait.event.value(), first_call(*trace, CallKind::EventRecord).event.value());
  }
}

TEST(PyTorchWaits, OfTheHostAreForTheWorkThatEndedAsTheyDid) {
  for (const int stream : {7, 20}) {
    profiled::Job job;
    job.launch("short", 5, 500, 7);
    job.launch("long", 5, 900, 20);
    job.sync("cudaStreamSynchronize", stream);
    job.launch("next", 5, 2000, 21);
    job.sync("cudaEventSynchronize", 21);
    const trace::Trace trace = job.open();
    EXPECT_EQ(label(trace[*first_call(trace, CallKind::StreamSync).stream]),
              "stream " + std::to_string(stream));
    EXPECT_EQ(label(trace[*first_call(trace, CallKind::EventRecord).stream]), "stream 21");
  }
}

TEST(PyTorchFiles, TellWorkFromBeforeTheTraceFromWorkWhoseCallIsLost) {
  const auto with_kernel_at = [](int time) {
    return open_text(fmt::format(R"([
      {{"ph":"X","cat":"kernel","name":"k","ts":{},"dur":1,"args":{{"correlation":1}}}},
      {{"ph":"X","cat":"cuda_runtime","name":"cudaLaunchKernel","ts":10,"dur":1,"args":{{"correlation":2}}}},
      {{"ph":"X","cat":"kernel","name":"k","ts":20,"dur":1,"args":{{"correlation":2}}}}])",
                                 time));
  };
  EXPECT_TRUE(with_kernel_at(5).complete());
  EXPECT_THAT(with_kernel_at(30).gaps.at(0).detail, HasSubstr("of 1 operation"));
  EXPECT_THAT(with_kernel_at(-1).gaps.at(0).detail, HasSubstr("of 1 operation"));
}

TEST(PyTorchFiles, AreRefusedWithTheCause) {
  EXPECT_THAT(
      refusal_of(R"({"traceEvents":[{"ph":"X","cat":"kernel","name":"syscall","ts":1,"dur":1}]})"),
      HasSubstr("nor one of PyTorch's profiler or Nsight Systems"));
  EXPECT_THAT(refusal_of(R"({"deviceProperties":[],"traceEvents":[{"ph":?}]})"),
              HasSubstr("invalid at byte 44"));
  EXPECT_THAT(
      refusal_of(
          R"([{"ph":"X","cat":"kernel","ts":1,"dur":1,"args":{"correlation":1,"device":5000}}])"),
      HasSubstr("device 5000 cannot exist"));
  trace::Limits limits;
  limits.imported_records = 5;
  EXPECT_THAT(refusal_of(old_events, limits), HasSubstr("limit of 5 calls"));
}

TEST(KernelNames, AreCutToWhatTheKernelDoes) {
  const auto short_name = [](const char* name) { return label(trace::Operation{{}, name}); };
  EXPECT_EQ(
      short_name(
          "void at::native::vectorized_elementwise_kernel<4, at::native::BinaryFunctor<float, "
          "float, float, "
          "at::native::binary_internal::MulFunctor<float> >, at::detail::Array<char*, 3> >(int)"),
      "vectorized_elementwise_kernel<MulFunctor>");
  EXPECT_EQ(short_name("std::enable_if<!(false), void>::type internal::gemvx::kernel<int, int, "
                       "float, float, float, "
                       "float, false, true, cublasGemvParams<float> >(int)"),
            "kernel<cublasGemvParams>");
  EXPECT_EQ(short_name("void mine::add<float, 4>(float*)"), "mine::add<float, 4>");
}

}  // namespace
}  // namespace streams::pytorch_test
