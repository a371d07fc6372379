/// @file
/// What happened: the host's calls, the device's operations, and what went on around them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trace/basics.hpp"

namespace streams::trace {

/// What a call means for ordering. The comments name the fields of Call that each kind needs.
enum class CallKind : std::uint8_t {
  Other,          ///< Orders nothing: creating, destroying, setting, asking.
  Launch,         ///< `stream`, `loads_module`, `programmatic`.
  Copy,           ///< `stream`, `transfer`, `synchronous`; `peers` for `cudaMemcpyPeer`.
  Memset,         ///< `stream`, `transfer.to`, `transfer.bytes`, `synchronous`.
  Prefetch,       ///< `stream`, `transfer`.
  HostFunction,   ///< `stream`. Also `cudaStreamAddCallback`.
  GraphLaunch,    ///< `stream`, `graph`.
  EventRecord,    ///< `stream`, `event`.
  StreamWait,     ///< `stream`, `event`: `cudaStreamWaitEvent`.
  AllocateAsync,  ///< `stream`, `allocation`.
  FreeAsync,      ///< `stream`, `allocation`.
  StreamOther,    ///< `stream`: takes a place there, as `cuStreamWaitValue32` does.
  StreamSync,     ///< `stream`.
  StreamQuery,    ///< `stream`.
  EventSync,      ///< `event`.
  EventQuery,     ///< `event`.
  DeviceSync,     ///< `device`. Also `cudaDeviceReset`.
  ElapsedTime,    ///< `event` is the start, `end_event` the end.
  Allocate,       ///< `allocation`. Also `cudaHostRegister`.
  Free,           ///< `allocation`, `device`. Also `cudaHostUnregister`; `cudaFree(0)` is Other.
};

/// How a call ended. Only one that succeeded orders anything.
enum class Outcome : std::uint8_t {
  Success,
  NotReady,  ///< A query's "not yet".
  Failed,
  Probe,  ///< Failed harmlessly: a library or the runtime was finding out what is supported.
};

/// What a copy, memset or prefetch moves.
struct Transfer {
  std::uint64_t bytes = 0;
  MemoryKind from = MemoryKind::Unknown;
  MemoryKind to = MemoryKind::Unknown;
};

/// When an `Async` copy reads its source.
enum class SourceRead : std::uint8_t {
  Usual,     ///< Pageable memory at the call, and other memory in stream order.
  InStream,  ///< `cudaMemcpySrcAccessOrderStream`.
  AtCall,    ///< `cudaMemcpySrcAccessOrderDuringApiCall`.
};

/// The two devices of a peer copy.
struct Peers {
  DeviceId from{};
  DeviceId to{};
};

/// One call of the CUDA API on a host thread. A run of failed queries may be written as one call.
struct Call {
  CallId id{};
  CallKind kind = CallKind::Other;
  Outcome outcome = Outcome::Success;
  bool synchronous = false;   ///< A copy or memset without `Async`; `stream` is the default one.
  bool captured = false;      ///< Went into a capture or a graph, so it ran and ordered nothing.
  bool loads_module = false;  ///< A kernel's first launch, under lazy loading.
  SourceRead source_read = SourceRead::Usual;
  bool programmatic = false;     ///< A launch that may start before the kernel ahead of it ends.
  bool continues_batch = false;  ///< A copy of `cudaMemcpyBatchAsync` other than the first.
  ThreadId thread{};
  Name name;          ///< As the user wrote it, such as `cudaMemcpyAsync`.
  Name error;         ///< Such as `cudaErrorInvalidValue`, unless it succeeded.
  Interval time;      ///< From entry to return.
  DeviceId device{};  ///< The thread's current device.
  /// With handle 0 resolved to the stream that it means. A device sync or a free in any context but
  /// the first has that context's legacy stream.
  Optional<StreamId> stream;
  Optional<EventId> event;
  Optional<EventId> end_event;
  Optional<GraphId> graph;
  Optional<AllocationId> allocation;
  Optional<SiteId> site;
  Optional<CallId> inside;  ///< The HostFunction call whose function made this call.
  std::optional<Peers> peers;
  /// Of a launch's non-pointer arguments, where accesses are only Possible: launches that share a
  /// pointer and differ here are probably working on different chunks.
  std::uint32_t argument_hash = 0;
  Transfer transfer;
  SharedList<Access> accesses;  ///< What its work touches, if that is known at the call.
};

/// What the device, or the host-function thread, did.
enum class OperationKind : std::uint8_t {
  Kernel,
  Copy,
  Memset,  ///< Also `cuStreamWriteValue32`, whose access is a synchronizing one.
  Prefetch,
  HostFunction,
  ValueWait,  ///< `cuStreamWaitValue32`: its stream looks at a flag until that has a value.
};

/// Whether such work keeps a part of the device busy.
[[nodiscard]] constexpr bool occupies_device(OperationKind kind) {
  return kind != OperationKind::HostFunction && kind != OperationKind::ValueWait;
}

/// The extent of a grid or a block.
struct Extent {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  [[nodiscard]] constexpr std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
};

/// A kernel's launch configuration.
struct KernelShape {
  Extent grid;
  Extent block;
  std::uint32_t shared_bytes = 0;     ///< Static and dynamic, per block.
  std::uint32_t registers = 0;        ///< Per thread; 0 where unknown.
  std::uint32_t resident_blocks = 0;  ///< How many the whole device holds at once; 0 where unknown.
};

/// One piece of work with a start and an end. A call has none (an event record, or work that never
/// ran), one, or several (a graph launch).
struct Operation {
  OperationKind kind = OperationKind::Kernel;
  Name name;  ///< A kernel's or host function's demangled name; others need none. See label().
  Interval time;
  Optional<CallId> call;                ///< The call that issued it.
  Optional<StreamId> stream;            ///< normalize() fills this in from the call.
  Optional<std::uint32_t> node;         ///< Index into Graph::nodes, within a graph launch.
  Optional<std::uint32_t> channel;      ///< The hardware queue (connection) that it came through.
  std::optional<std::uint8_t> engine;   ///< The copy engine that ran it.
  std::optional<std::int8_t> priority;  ///< A kernel's own, in place of its stream's.
  KernelShape shape;
  Transfer transfer;            ///< normalize() completes this and the call's from each other.
  SharedList<Access> accesses;  ///< What it touched, besides the accesses of its call and node.
};

/// `count` equal groups of a simulated kernel's blocks, each of which started together, and what
/// each asked of the device. A kernel that has none takes as long whatever runs beside it.
struct Waves {
  Optional<CallId> call;
  Optional<std::uint32_t> node;
  std::uint64_t count = 1;
  std::uint64_t blocks = 0;
  Time wait{};                       ///< Spent looking at a clock or a flag.
  Time floor{};                      ///< Of its slowest thread.
  std::uint64_t work_ps = 0;         ///< Its time with the whole device to itself, in picoseconds.
  std::uint64_t pinned_read = 0;     ///< Bytes that came over the link.
  std::uint64_t pinned_written = 0;  ///< Bytes that went over it.
  std::uint64_t faulted = 0;         ///< Managed bytes that had to migrate first.
  Time sync{};     ///< Its own time until `cudaGridDependencySynchronize`; 0 if it has none.
  Time trigger{};  ///< The same for `cudaTriggerProgrammaticLaunchCompletion`.
};

/// What a host thread did between calls. Only the simulator sees these.
enum class HostActionKind : std::uint8_t {
  Access,   ///< Touched `accesses`.
  Release,  ///< Unlocked, signalled, started a thread or ended: publishes its past on `object`.
  Acquire,  ///< Locked, woke, began or joined: comes after all earlier releases of `object`.
};

/// One action of a host thread. Those with the same `after` and `tick` happened in the order
/// written. A host function's own accesses belong in its Operation.
struct HostAction {
  HostActionKind kind = HostActionKind::Access;
  ThreadId thread{};
  Optional<CallId> after;   ///< The newest call that any thread of the process had entered.
  Optional<CallId> inside;  ///< For a release or acquire in a host function: its call.
  Time time{};
  std::uint64_t object = 0;
  Optional<SiteId> site;
  std::vector<Access> accesses;
  Tick tick = 0;
};

/// What the simulator saw go wrong. The comments name what Fault's fields then are.
enum class FaultKind : std::uint8_t {
  Call,            ///< Why `call` failed; `related` destroyed its stream or event.
  Kernel,          ///< Why the kernel of `call` stopped at `site`, with a sticky `error`.
  DevicePointer,   ///< The host used a device pointer at `site`.
  WrongFree,       ///< `call`, or `free` at `site`, got what `related` or no CUDA call allocated.
  Freed,           ///< `call`, its kernel or the host at `site` used what `related` had freed.
  OutOfScope,      ///< The work of `call` used a variable of a function that had returned.
  WrongDirection,  ///< The copy `call` names another direction than its pointers have.
  UnwrittenRead,   ///< The work of `call` read bytes of `related`'s allocation that nothing wrote.
  /// One party to a deadlock: `thread`, blocked in `related`, or the work of `call`.
  Deadlock,
};

/// One mistake that cannot be worked out from the other records.
struct Fault {
  FaultKind kind = FaultKind::Call;
  std::string detail;  ///< For the user, such as "the source is null".
  Optional<CallId> call;
  Optional<std::uint32_t> node;  ///< Which of the call's work, if it launched a graph.
  Optional<SiteId> site;
  Optional<CallId> related;
  ThreadId thread{};
  Name error;
  std::uint64_t address = 0;  ///< Of an UnwrittenRead.
};

/// An NVTX range.
struct Range {
  std::string name;
  Interval time;
  ThreadId thread{};
};

/// Why the driver or the recorder held a host thread up.
enum class OverheadKind : std::uint8_t { ModuleLoad, ContextCreation, QueueFull, Recorder };

/// Time inside a call that went into something else. normalize() sets Call::loads_module on the
/// launch during which a ModuleLoad began.
struct Overhead {
  OverheadKind kind = OverheadKind::ModuleLoad;
  Interval time;
  ThreadId thread{};
};

/// Managed memory that moved on demand. Prefetches are operations, not these.
struct PageFaults {
  Interval time;  ///< While the faulting kernel or thread was stalled.
  ProcessId process{};
  DeviceId device{};
  std::uint64_t bytes = 0;
  bool to_device = true;  ///< Otherwise the host faulted.
  Optional<CallId> call;  ///< The launch that faulted; normalize() finds it by time if absent.
};

}  // namespace streams::trace
