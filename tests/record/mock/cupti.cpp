/// @file
/// The mock CUPTI. It keeps to what the headers document, and aborts on what they forbid.
/// `MOCK_CUPTI=busy|denied|no-driver|no-migrations` picks a way to fail.
#include <array>
#include <bitset>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>

#include "mock.hpp"

namespace {

using namespace streams::record;

struct Buffer {
  std::uint8_t* start = nullptr;
  std::size_t capacity = 0;
  std::size_t used = 0;
  std::uint64_t done = 0;
};

struct State {
  CUpti_CallbackFunc subscriber = nullptr;
  std::array<std::bitset<2048>, CUPTI_CB_DOMAIN_SIZE> enabled;
  CUpti_BuffersCallbackRequestFunc request = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete = nullptr;
  std::set<CUpti_ActivityKind> kinds;
  std::recursive_mutex mutex;
  std::vector<Buffer> buffers;
  std::size_t dropped = 0;
  bool buffers_come_cleared = false;
};

State& state = *new State;

bool fails_as(const char* mode) {
  const char* const chosen = std::getenv("MOCK_CUPTI");
  return chosen != nullptr && std::strcmp(chosen, mode) == 0;
}

void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "mock CUPTI: %s\n", rule);
  std::_Exit(99);
}

void deliver_callback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (state.enabled[domain][id]) state.subscriber(nullptr, domain, id, data);
}

/// Each record is preceded by its size, where the real library knows sizes by kind.
void keep_activity(const void* record, std::size_t bytes, std::uint64_t done) {
  const std::lock_guard lock(state.mutex);
  if (state.kinds.count(static_cast<const CUpti_Activity*>(record)->kind) == 0) return;
  if (mock::tools().records_to_drop > 0) {
    --mock::tools().records_to_drop;
    ++state.dropped;
    return;
  }
  const std::size_t needed = sizeof bytes + bytes;
  if (state.buffers.empty() || state.buffers.back().used + needed > state.buffers.back().capacity) {
    Buffer& buffer = state.buffers.emplace_back();
    std::size_t most_records = 1;
    state.request(&buffer.start, &buffer.capacity, &most_records);
    require(most_records == 0 && buffer.capacity >= needed, "a buffer must hold any record");
    const bool cleared = buffer.start[0] == 0 &&
                         std::memcmp(buffer.start, buffer.start + 1, buffer.capacity - 1) == 0;
    require(cleared || !state.buffers_come_cleared, "a buffer was promised to be all zeros");
  }
  Buffer& buffer = state.buffers.back();
  std::memcpy(buffer.start + buffer.used, &bytes, sizeof bytes);
  std::memcpy(buffer.start + buffer.used + sizeof bytes, record, bytes);
  buffer.used += needed;
  buffer.done = std::max(buffer.done, done);
}

void forget_unfinished_kernels(const Buffer& buffer) {
  CUpti_Activity* record = nullptr;
  while (cuptiActivityGetNextRecord(buffer.start, buffer.used, &record) == CUPTI_SUCCESS) {
    if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) continue;
    auto& kernel = *reinterpret_cast<KernelRecord*>(record);
    if (kernel.end > mock::now()) kernel.start = kernel.end = 0;
  }
}

void announce_devices() {
  for (const std::uint32_t id : {0, 1}) {
    DeviceRecord device{CUPTI_ACTIVITY_KIND_DEVICE};
    device.id = id;
    device.name = "Mock GPU";
    device.isCudaVisible = 1;
    device.numMultiprocessors = 10;
    device.numMemcpyEngines = 2;
    device.maxWarpsPerMultiprocessor = 64;
    device.maxBlocksPerMultiprocessor = 32;
    device.maxRegistersPerMultiprocessor = 65536;
    keep_activity(&device, sizeof device, 0);
  }
}

}  // namespace

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*handle*/, CUpti_CallbackFunc callback,
                           void* /*user*/) {
  if (fails_as("busy")) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  if (fails_as("no-driver")) return CUPTI_ERROR_NOT_INITIALIZED;
  if (fails_as("denied")) return CUPTI_ERROR_INSUFFICIENT_PRIVILEGES;
  state.subscriber = callback;
  mock::tools().callback = deliver_callback;
  mock::tools().activity = keep_activity;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(uint32_t enable, CUpti_SubscriberHandle /*handle*/,
                              CUpti_CallbackDomain domain) {
  enable != 0 ? state.enabled[domain].set() : state.enabled[domain].reset();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle /*handle*/,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  state.enabled[domain][id] = enable != 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char** name) {
  struct Row {
    CUpti_CallbackDomain domain;
    uint32_t id;
    const char* name;
  };
  static constexpr Row rows[] = {
#include "callback_names.inc"
  };
  for (const Row& row : rows) {
    if (row.domain != domain || row.id != id) continue;
    *name = row.name;
    return CUPTI_SUCCESS;
  }
  return CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock) {
  require(state.kinds.empty(), "the clock must be set before any kind is enabled");
  mock::tools().clock = clock;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  state.request = request;
  state.complete = complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivitySetAttribute(CUpti_ActivityAttribute attribute, size_t* bytes,
                                      void* value) {
  require(attribute == CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER && *bytes == 1,
          "the only attribute that is modelled takes one byte");
  state.buffers_come_cleared = *static_cast<uint8_t*>(value) != 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  require(kind != CUPTI_ACTIVITY_KIND_KERNEL, "the plain kernel kind serialises kernels");
  require(kind != CUPTI_ACTIVITY_KIND_CUDA_EVENT && kind != CUPTI_ACTIVITY_KIND_SYNCHRONIZATION,
          "event and synchronisation records can add dependencies");
  const std::lock_guard lock(state.mutex);
  state.kinds.insert(kind);
  if (kind == CUPTI_ACTIVITY_KIND_DEVICE) announce_devices();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityConfigureUnifiedMemoryCounter(
    CUpti_ActivityUnifiedMemoryCounterConfig* /*counters*/, uint32_t /*count*/) {
  return fails_as("no-migrations") ? CUPTI_ERROR_UM_PROFILING_NOT_SUPPORTED : CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
  std::vector<Buffer> ready;
  {
    const std::lock_guard lock(state.mutex);
    std::vector<Buffer> kept;
    for (const Buffer& buffer : state.buffers) {
      const bool forced = flag == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED;
      (forced || buffer.done <= mock::now() ? ready : kept).push_back(buffer);
    }
    state.buffers = kept;
  }
  for (const Buffer& buffer : ready) {
    forget_unfinished_kernels(buffer);
    state.complete(nullptr, 0, buffer.start, buffer.capacity, buffer.used);
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t used, CUpti_Activity** record) {
  auto* next = reinterpret_cast<uint8_t*>(*record);
  next = next == nullptr ? buffer : next + reinterpret_cast<const std::size_t*>(next)[-1];
  if (next >= buffer + used) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(next + sizeof(std::size_t));
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext /*context*/, uint32_t /*stream*/,
                                              size_t* dropped) {
  const std::lock_guard lock(state.mutex);
  *dropped = state.dropped;
  state.dropped = 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetDeviceId(CUcontext context, uint32_t* device) {
  *device = reinterpret_cast<std::uintptr_t>(context) % mock::context_step - 1;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetContextId(CUcontext context, uint32_t* id) {
  *id = reinterpret_cast<std::uintptr_t>(context);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetGraphNodeId(CUgraphNode node, uint64_t* id) {
  *id = node->id;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char** text) {
  *text = result == CUPTI_ERROR_NOT_INITIALIZED ? "CUPTI_ERROR_NOT_INITIALIZED" : nullptr;
  if (result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES) *text = "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSetThreadIdType(CUpti_ActivityThreadIdType /*type*/) { return CUPTI_SUCCESS; }

CUptiResult cuptiGetLastError() { return CUPTI_SUCCESS; }
