/// @file
/// NVTX ranges and marks. They take no simulated time.
#include <nvtx3/nvToolsExt.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "host/runtime_scope.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

struct OpenRanges {
  std::map<trace::ThreadId, std::vector<trace::Range>> pushed;
  std::map<nvtxRangeId_t, trace::Range> started;
  nvtxRangeId_t last_id = 0;
};

OpenRanges& open_ranges() {
  static auto* const ranges = new OpenRanges;
  return *ranges;
}

const char* message_of(const nvtxEventAttributes_t* attributes) {
  const int type = attributes != nullptr ? attributes->messageType : NVTX_MESSAGE_UNKNOWN;
  if (type == NVTX_MESSAGE_TYPE_ASCII) return attributes->message.ascii;
  if (type == NVTX_MESSAGE_TYPE_UNICODE) {
    return reinterpret_cast<const char*>(
        nvtxDomainRegisterStringW({}, attributes->message.unicode));
  }
  if (type != NVTX_MESSAGE_TYPE_REGISTERED) return nullptr;
  return reinterpret_cast<const char*>(attributes->message.registered);
}

trace::Range begin_range(const char* name) {
  return {name != nullptr ? name : "", {this_thread->clock, this_thread->clock}, this_thread->id};
}

void end_range(trace::Range range) {
  range.time.end = std::max(range.time.start, this_thread->clock);
  if (Tracer* const output = open_trace()) output->write(range);
}

}  // namespace

extern "C" {

int nvtxRangePushA(const char* name) {
  const RuntimeScope scope;
  std::vector<trace::Range>& stack = open_ranges().pushed[this_thread->id];
  stack.push_back(begin_range(name));
  return static_cast<int>(stack.size()) - 1;
}

int nvtxRangePop() {
  const RuntimeScope scope;
  std::vector<trace::Range>& stack = open_ranges().pushed[this_thread->id];
  if (stack.empty()) return -1;
  end_range(std::move(stack.back()));
  stack.pop_back();
  return static_cast<int>(stack.size());
}

nvtxRangeId_t nvtxRangeStartA(const char* name) {
  const RuntimeScope scope;
  OpenRanges& ranges = open_ranges();
  ranges.started[++ranges.last_id] = begin_range(name);
  return ranges.last_id;
}

void nvtxRangeEnd(nvtxRangeId_t range) {
  const RuntimeScope scope;
  if (auto entry = open_ranges().started.extract(range)) end_range(std::move(entry.mapped()));
}

void nvtxMarkA(const char* name) {
  const RuntimeScope scope;
  end_range(begin_range(name));
}

int nvtxRangePushEx(const nvtxEventAttributes_t* attributes) {
  return nvtxRangePushA(message_of(attributes));
}

nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* attributes) {
  return nvtxRangeStartA(message_of(attributes));
}

void nvtxMarkEx(const nvtxEventAttributes_t* attributes) { nvtxMarkA(message_of(attributes)); }

// A handle is the address of a lasting copy.
nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t /*domain*/, const char* text) {
  const RuntimeScope scope;
  static auto* const texts = new std::set<std::string>;
  const std::string& kept = *texts->emplace(text != nullptr ? text : "").first;
  return reinterpret_cast<nvtxStringHandle_t>(const_cast<char*>(kept.c_str()));
}

nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t domain, const wchar_t* text) {
  std::string ascii;
  for (; text != nullptr && *text != 0; ++text)
    ascii += *text < 128 ? static_cast<char>(*text) : '?';
  return nvtxDomainRegisterStringA(domain, ascii.c_str());
}

}  // extern "C"

}  // namespace streams::sim
