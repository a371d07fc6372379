/// @file
/// Prints a line for each NVTX range of a trace, with those of its calls that affect ordering.
/// Usage: library_sequences TRACE

#include <cstdio>
#include <string>

#include "trace/reader.hpp"

namespace {

using namespace streams::trace;

std::string copy_of(const Call& call) {
  const Direction way = direction(call.transfer);
  if (way == Direction::OnDevice) return "work";
  const char* const name = way == Direction::Upload     ? "upload"
                           : way == Direction::Download ? "download"
                                                        : "host-copy";
  return std::string(call.synchronous ? "blocking-" : "") +
         (is_pageable(call.transfer) ? "pageable-" : "") + name;
}

// Kernels, memsets and copies on the device order alike, so how many a call takes does not matter.
std::string step_of(const Call& call) {
  switch (call.outcome == Outcome::Success ? call.kind : CallKind::Other) {
    case CallKind::Other:
    case CallKind::EventRecord:  // cuBLAS has events of its own. A wait for one would show.
    case CallKind::EventQuery:
      return "";
    case CallKind::Launch:
    case CallKind::Memset:
      return "work";
    case CallKind::Copy:
      return copy_of(call);
    case CallKind::Allocate:
      return "malloc";
    case CallKind::Free:
      return "free";
    case CallKind::AllocateAsync:
      return "malloc-async";
    case CallKind::FreeAsync:
      return "free-async";
    case CallKind::StreamSync:
      return "sync";
    case CallKind::DeviceSync:
      return "device-sync";
    default:
      return call.name.str();
  }
}

std::string sequence_of(const Trace& trace, const Range& range) {
  std::string sequence;
  std::string last;
  for (const Call& call : trace.calls) {
    std::string step = contains(trace, window_of(trace, range), call) ? step_of(call) : "";
    const bool has_nothing_to_wait_for = last == "device-sync" && step == "free";
    if (step.empty() || has_nothing_to_wait_for) continue;
    if (call.stream && trace[*call.stream].kind == StreamKind::Legacy) step += "@0";
    if (step != last) sequence += " " + step;
    last = step;
  }
  return sequence;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const Trace trace = read_trace(argv[1]);
  for (const Range& range : trace.ranges) {
    // CUB and Thrust have ranges of their own.
    if (range.name.find(' ') == std::string::npos) continue;
    std::printf("%s:%s\n", range.name.c_str(), sequence_of(trace, range).c_str());
  }
}
