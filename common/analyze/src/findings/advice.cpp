/// @file
/// What each performance warning says.
#include "findings/advice.hpp"

#include <fmt/format.h>

#include "findings/wording.hpp"

namespace streams::analyze {
namespace {

/// The worst instance of a cause, in words.
struct Instance {
  const Analysis& analysis;
  const Suspect& suspect;

  [[nodiscard]] std::string call() const { return call_text(analysis.trace, *suspect.call); }
  [[nodiscard]] std::string work() const { return node_text(analysis.graph, suspect.node); }
  [[nodiscard]] std::string other() const {
    if (suspect.other == no_node) return "the device";
    std::string text = node_text(analysis.graph, suspect.other);
    return suspect.node != no_node && text == work() ? "another like it" : text;
  }
  [[nodiscard]] std::string delay() const { return duration_text(suspect.delay); }
};

Advice on_pageable_copy(const Instance& it) {
  const trace::Call& call = *it.suspect.call;
  return {
      fmt::format("{} copies {} {} pageable memory in {}, which is slow and held the host for {}.",
                  it.call(), bytes_text(call.transfer.bytes),
                  call.transfer.from == trace::MemoryKind::Pageable ? "from" : "to",
                  stream_text(it.analysis.trace[*call.stream]), it.delay()),
      "Pin the host buffer: allocate it with cudaMallocHost, or register it with "
      "cudaHostRegister. In PyTorch, use pin_memory().",
      "04_pinned_memory"};
}

Advice on_default_stream(const Instance& it) {
  const WorkGraph& graph = it.analysis.graph;
  if (graph.nodes[it.suspect.other].stream() == graph.nodes[it.suspect.node].stream()) {
    return {fmt::format("{} cannot overlap {}: the legacy default stream runs one thing at a time, "
                        "whichever thread issues it.",
                        it.work(), it.other()),
            "Give independent work streams of its own. For a stream per host thread, compile with "
            "--default-stream per-thread.",
            "02_default_stream"};
  }
  return {fmt::format("{} cannot overlap {}: the legacy default stream waits for every blocking "
                      "stream, and they all wait for it.",
                      it.work(), it.other()),
          "Give that call a stream (copies and memsets need their Async form), or create the other "
          "streams with cudaStreamNonBlocking.",
          "02_default_stream"};
}

Advice on_host_sync(const Instance& it) {
  const trace::Call& call = *it.suspect.call;
  Advice advice{
      fmt::format("{} waits for {}, and so keeps the host from issuing work that need not "
                  "wait.",
                  it.call(), it.other()),
      "Issue all independent work first and wait once, where the host needs the result. "
      "Order streams with cudaStreamWaitEvent, which leaves the host free.",
      "11_stream_waits"};
  if (call.kind == CallKind::DeviceSync) {
    advice.fix =
        "Sync only the stream whose result the host needs, with cudaStreamSynchronize, and "
        "only once it needs it. Order streams with cudaStreamWaitEvent.";
  } else if (call.synchronous) {
    advice.fix =
        "Use the Async form, with pinned memory and a stream, and wait only where the host "
        "needs the result.";
    advice.lesson = "15_host_device_overlap";
  }
  return advice;
}

Advice on_implicit_sync(const Instance& it) {
  return {fmt::format("{} waits for the whole device, here for {}, before the host can issue more.",
                      it.call(), it.suspect.other == no_node ? "all earlier work" : it.other()),
          "Allocate before the work and free after it, or use cudaMallocAsync and cudaFreeAsync.",
          "14_hidden_syncs"};
}

Advice on_same_stream(const Instance& it) {
  if (it.suspect.other == no_node) {
    return {fmt::format("{} runs whole and alone: the kernel waits for all of the upload, and the "
                        "download for all of the kernel.",
                        it.work()),
            "If the kernel can work on part of the data, split the job into chunks, and issue each "
            "chunk's cudaMemcpyAsync, kernel and cudaMemcpyAsync in one of several streams.",
            "06_copy_compute_overlap"};
  }
  const bool kernels = it.analysis.graph.nodes[it.suspect.node].is(OperationKind::Kernel) &&
                       it.analysis.graph.nodes[it.suspect.other].is(OperationKind::Kernel);
  return {fmt::format("{} waits behind {}, though the trace shows no data that they share.",
                      it.work(), it.other()),
          it.suspect.call->kind == CallKind::GraphLaunch
              ? "Capture independent work from different streams: a graph keeps the captured order."
              : "Put independent work into different streams.",
          kernels ? "07_concurrent_kernels" : "06_copy_compute_overlap"};
}

Advice on_event_wait(const Instance& it) {
  return {
      fmt::format("{} holds its stream until {} has ended, though the work behind the wait does "
                  "not need that one's data.",
                  it.work(), it.other()),
      "Remove the wait, or record the event straight after the work that is really needed.",
      "11_stream_waits"};
}

Advice on_shared_queue(const Instance& it) {
  const trace::Trace& trace = it.analysis.trace;
  return {fmt::format(
              "{} is stuck behind {}, which waits at the head of the hardware queue that "
              "their streams share. The process has {}.",
              it.work(), it.other(),
              count_text(trace[trace[it.suspect.call->thread].process].connections, "connection")),
          "Issue breadth-first (the first step of every stream, then the second), or set "
          "CUDA_DEVICE_MAX_CONNECTIONS to the number of streams, up to 32.",
          "08_false_dependencies"};
}

Advice on_lazy_load(const Instance& it) {
  return {
      fmt::format("{} is a first launch, so it has to be loaded, and loading waits for {}.",
                  it.work(), it.other()),
      "Load kernels before the work starts: launch each once, call cudaFuncGetAttributes on it, "
      "or set CUDA_MODULE_LOADING=EAGER.",
      "14_hidden_syncs"};
}

Advice on_host_function(const Instance& it) {
  return {fmt::format("{} takes {}. Its stream waits for it, and so does any other stream's host "
                      "function: they run one at a time.",
                      it.work(), it.delay()),
          "Let the host function only signal a worker thread, and do the slow part there.",
          "12_callbacks"};
}

Advice on_launch_bound(const Instance& it) {
  const trace::Call& call = *it.suspect.call;
  if (call.kind == trace::CallKind::Other && 2 * call.time.duration() > it.suspect.delay) {
    return {fmt::format("Work is issued late, because the host spends {} in {} between launches.",
                        duration_text(call.time.duration()), it.call()),
            "Keep such calls out of the launch loop: create streams, events and graphs "
            "beforehand, and reuse them.",
            "07_concurrent_kernels"};
  }
  if (it.suspect.delay > 10 * it.analysis.observed.usual.call) {
    return {fmt::format("The GPU waits while the host works: the host takes {} to get to {}.",
                        it.delay(), it.call()),
            "Do that work ahead of time, while the GPU is busy, or on several threads.",
            "09_openmp_launch"};
  }
  return {fmt::format("The GPU idles between launches: the host needs {} for each {}, and the work "
                      "is done sooner than that.{}",
                      it.delay(), it.call(),
                      it.analysis.trace.origin.simulated ? "" : " Recording adds to that time."),
          "Capture the launches in a CUDA graph, or give each launch more work.", "19_graphs"};
}

Advice on_page_faults(const Instance& it) {
  return {fmt::format("Managed memory moves on demand, a page fault at a time, {}.",
                      it.suspect.node != no_node ? "for " + it.work() : "before " + it.call()),
          "Move it ahead of use with cudaMemPrefetchAsync: to the device before the kernel, and "
          "back before the host reads it.",
          "17_managed_prefetch"};
}

}  // namespace

Advice advise(const Analysis& analysis, FindingId id, const Suspect& worst) {
  static const std::map<FindingId, Advice (*)(const Instance&)> advisers{
      {FindingId::PageableCopy, on_pageable_copy}, {FindingId::DefaultStream, on_default_stream},
      {FindingId::HostSync, on_host_sync},         {FindingId::ImplicitSync, on_implicit_sync},
      {FindingId::SameStream, on_same_stream},     {FindingId::EventWait, on_event_wait},
      {FindingId::SharedQueue, on_shared_queue},   {FindingId::LazyLoad, on_lazy_load},
      {FindingId::HostFunction, on_host_function}, {FindingId::LaunchBound, on_launch_bound},
      {FindingId::PageFaults, on_page_faults}};
  Advice advice = advisers.at(id)({analysis, worst});
  advice.message = sentence(advice.message);
  return advice;
}

}  // namespace streams::analyze
