/// @file
/// The things that a program's calls refer to: processes, threads, devices, streams and so on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trace/basics.hpp"

namespace streams::trace {

/// One traced process. A file with a single process may leave every ProcessId at its default.
struct Process {
  ProcessId id{};
  std::uint32_t pid = 0;
  std::string command;
  std::uint32_t connections = 8;  ///< `CUDA_DEVICE_MAX_CONNECTIONS`: hardware queues per device.
  std::string profile;            ///< If simulated: the device profile, in its file format.
};

/// One host thread. Declaring it is optional.
struct Thread {
  ThreadId id{};
  ProcessId process{};
  std::string name;
};

/// Speeds of the link between host and device, in bytes a second; 0 where unknown.
struct LinkSpeed {
  std::uint64_t upload = 0;    ///< Pinned, alone.
  std::uint64_t download = 0;  ///< Pinned, alone.
  std::uint64_t duplex = 0;    ///< Each direction, while both copy.
};

/// What the analysis needs to know of a GPU; 0 where unknown.
struct Device {
  DeviceId id{};
  std::string name;
  std::uint32_t multiprocessors = 0;
  std::uint32_t threads_per_multiprocessor = 0;
  std::uint32_t copy_engines = 0;  ///< `asyncEngineCount`.
  bool concurrent_managed_access = true;
  LinkSpeed link;
};

/// How a stream relates to its device's legacy default stream.
enum class StreamKind : std::uint8_t {
  Legacy,       ///< The legacy default stream: one per context.
  PerThread,    ///< A per-thread default stream, which is an ordinary blocking stream.
  Blocking,     ///< From `cudaStreamCreate`.
  NonBlocking,  ///< From `cudaStreamNonBlocking`.
};

/// The multiprocessors of a green context.
struct Partition {
  std::uint16_t number = 0;  ///< Streams with one number share them; 0 is the whole device.
  std::uint16_t multiprocessors = 0;
};

/// One stream. Every stream that a record mentions must be declared, default streams included.
struct Stream {
  StreamId id{};
  ProcessId process{};
  DeviceId device{};
  StreamKind kind = StreamKind::Blocking;
  std::int32_t priority = 0;  ///< Lower is more urgent.
  std::string name;           ///< Given through NVTX; usually empty.
  /// What people call it, set by normalize(): from 1 in each process, since 0 means the default.
  std::uint32_t number = 0;
  std::optional<std::int32_t> asked_priority;  ///< If that was out of range, and so was clamped.
  Partition partition;                         ///< Where its kernels run.
  /// Tells a process's contexts on one device apart. A green context counts as its primary one.
  std::uint32_t context = 0;
};

/// One event. Declaring it is optional.
struct Event {
  EventId id{};
  bool timing = true;
  bool blocking_sync = false;
  bool interprocess = false;
  std::uint64_t shared_as = 0;  ///< Once it is exported or opened: the same in every process.
};

/// One generation of a block of memory: an address that is handed out again gets a new id.
/// It lives from the call that allocates it, or from the start if there is none, to its free.
struct Allocation {
  AllocationId id{};
  ProcessId process{};
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  MemoryKind kind = MemoryKind::Device;
  bool pooled = false;  ///< From `cudaMallocAsync`, or a graph's.
};

/// One node of a Graph.
struct GraphNode {
  std::vector<std::uint32_t> dependencies;  ///< Indices into Graph::nodes, in any order.
  std::vector<Access> accesses;             ///< What it touches on every launch.
  Optional<CallId> call;                    ///< The call that made it, or last changed it.
  Optional<EventId> records;                ///< As `cudaEventRecordExternal` does.
  Optional<EventId> awaits;                 ///< As `cudaEventWaitExternal` does.
  Optional<AllocationId> allocates;         ///< Anew at every launch.
  Optional<AllocationId> frees;
};

/// One executable graph, with its child graphs flattened. Declaring it is optional: without the
/// nodes, the operations of one launch are not checked against each other.
struct Graph {
  GraphId id{};
  std::vector<GraphNode> nodes;
  /// The first version of the same executable graph, if this is a later one: the graph after an
  /// update, or one launch of it with the bodies that its conditional nodes ran written out.
  Optional<GraphId> original;
};

/// A return address that has not been turned into a file and a line yet.
struct Frame {
  std::string module;  ///< Path of the executable or shared library.
  std::uint64_t offset = 0;
};

/// A line from which a function was called.
struct Caller {
  std::string file;
  std::uint32_t line = 0;
  bool of_wrapper = false;  ///< That function is a constructor, a destructor or in a header.
  /// Set by normalize(): it calls a wrapper, or tells its Site from another of the same line.
  bool is_telling = false;
};

/// A place in the program's source, and the way there.
struct Site {
  SiteId id{};
  std::string file;  ///< Empty where the program has no line information.
  std::uint32_t line = 0;
  std::vector<Frame> frames;    ///< Innermost first; for a tool that fills in the rest afterwards.
  std::vector<Caller> callers;  ///< Innermost first, and only those that the user wrote.
  std::string operator_name;    ///< The framework's operator that made the call: `aten::item`.
  std::string function;         ///< If set, `line` is only where this function is defined.
};

}  // namespace streams::trace
