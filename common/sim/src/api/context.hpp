/// @file
/// The objects behind the runtime API's handles.
#pragma once

#include <cuda.h>

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "api/graph.hpp"
#include "gpu/pool.hpp"
#include "gpu/work.hpp"
#include "model/calls.hpp"
#include "trace/ordering.hpp"

namespace streams::sim {

struct Capture;

/// Where a stream or an event stands in a capture.
struct CapturePoint {
  std::shared_ptr<Capture> capture;      ///< Null outside a capture.
  std::vector<cudaGraphNode_t> after;    ///< The nodes that the next one follows.
  std::vector<cudaGraphEdgeData> edges;  ///< What `cudaStreamGetCaptureInfo` last pointed to.
};

/// A stream. Its work outlives it.
struct Stream {
  trace::StreamId id{};
  trace::StreamKind kind = trace::StreamKind::Blocking;
  int device = 0;
  int priority = 0;
  std::shared_ptr<model::Stream> lane = std::make_shared<model::Stream>();
  CapturePoint point;
  model::Warmth warmth;
  trace::Partition partition;
  CUgreenCtx green_context = nullptr;
  bool ends_with_marker = false;  ///< Such as a wait, or an event without timing.
};

/// Some of one device's multiprocessors.
struct Multiprocessors {
  int device = 0;
  unsigned first = 0;
  unsigned count = 0;
};

/// An event.
struct Event {
  trace::EventId id{};
  int device = 0;
  unsigned flags = 0;
  WorkPtr record;  ///< The latest, unless that was captured.
  CapturePoint point;

  /// Whether its records take timestamps.
  [[nodiscard]] bool keeps_time() const { return (flags & cudaEventDisableTiming) == 0; }
};

/// What the program has set for one kernel on one device.
struct KernelState {
  bool loaded = false;
  std::optional<int> max_dynamic_shared_bytes;
  int carveout = cudaSharedmemCarveoutDefault;
};

/// The runtime's state for one device; `cudaDeviceReset` starts it afresh.
struct DeviceContext {
  std::optional<Time> ready;  ///< When its creation ends; nothing before that has begun.
  unsigned flags = 0;
  cudaFuncCache cache_preference = cudaFuncCachePreferNone;
  std::array<std::size_t, 3> limits{1024, std::size_t{1} << 20U, std::size_t{8} << 20U};
  std::unordered_map<const Kernel*, KernelState> kernels;
  std::map<std::uint32_t, Pool> pools{{0, Pool()}};  ///< The default one comes first.
  std::uint32_t current_pool = 0;

  /// Gives all that the pools do not need back to the device.
  void trim_pools() {
    for (auto& [key, pool] : pools) pool.trim(0);
  }
};

/// Objects by handle. A handle is a number that is never used twice, so a stale one is noticed.
template <typename Handle, typename Object>
class HandleTable {
 public:
  /// Takes an object in.
  Handle add(Object object) {
    objects_.emplace(next_ += step, std::move(object));
    return reinterpret_cast<Handle>(next_);
  }

  /// The object, or null.
  [[nodiscard]] Object* find(Handle handle) {
    const auto found = objects_.find(reinterpret_cast<std::uintptr_t>(handle));
    return found == objects_.end() ? nullptr : &found->second;
  }

  /// Destroys the object, and returns whether there was one.
  bool erase(Handle handle) { return objects_.erase(reinterpret_cast<std::uintptr_t>(handle)) > 0; }

  std::unordered_map<Handle, trace::CallId> destroyers;  ///< Where the caller has noted them.

  /// Destroys the objects that belong to a device.
  void erase_all_on(int device) {
    for (auto entry = objects_.begin(); entry != objects_.end();) {
      entry = entry->second.device == device ? objects_.erase(entry) : std::next(entry);
    }
  }

 private:
  static constexpr std::uintptr_t step = 0x10;
  std::uintptr_t next_ = 0x1000;
  std::unordered_map<std::uintptr_t, Object> objects_;
};

/// The runtime's state for the process. The first CUDA call makes it, and reads `CUDA_*` variables.
struct Context {
  Context();

  /// A new stream, declared to the ordering rules and the trace. The priority is clamped.
  [[nodiscard]] Stream make_stream(int device, trace::StreamKind kind, int asked_priority,
                                   trace::Partition partition = {});

  /// The legacy stream of the calling thread's device, or the thread's own default stream there.
  [[nodiscard]] Stream& default_stream(trace::StreamKind kind);

  /// Declares a block to the ordering rules and the trace.
  void declare(const Block& block);

  bool eager_loading;    ///< `CUDA_MODULE_LOADING=EAGER`.
  bool launch_blocking;  ///< `CUDA_LAUNCH_BLOCKING=1`.
  bool forked = false;   ///< This is a child of a process that had used CUDA, and so cannot.
  std::vector<DeviceContext> devices;
  trace::Ordering ordering;
  HandleTable<cudaStream_t, Stream> streams;
  HandleTable<cudaEvent_t, Event> events;
  HandleTable<cudaGraph_t, Graph> graphs;
  HandleTable<cudaGraphExec_t, Executable> executables;
  HandleTable<CUdevResourceDesc, Multiprocessors> resource_descriptions;
  HandleTable<CUgreenCtx, Multiprocessors> green_contexts;
  std::map<std::pair<int, std::optional<trace::ThreadId>>, Stream> default_streams;
  std::vector<std::shared_ptr<Capture>> captures;  ///< Those that have not ended.
  int threads_issuing = 0;
  std::uint32_t next_call = 0;
  std::uint32_t next_stream = 0;
  std::uint32_t next_event = 0;
  std::uint32_t next_graph = 0;
  std::uint32_t next_pool = 1;
  unsigned long long next_capture = 1;
};

/// The process's context.
[[nodiscard]] Context& context();

/// The calling thread's device.
inline thread_local int current_device = 0;

/// What `cudaGetLastError` would return on the calling thread.
inline thread_local cudaError_t last_error = cudaSuccess;

/// The nearest priority that the devices have.
[[nodiscard]] int clamped_priority(int asked);

/// "Simulated " and the profile's name.
[[nodiscard]] std::string device_name();

}  // namespace streams::sim
