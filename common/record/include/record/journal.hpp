/// @file
/// The journal: what the recorder notes inside a running process, for `streamscope run` to turn
/// into a trace afterwards.
///
/// It is a memory-mapped file of plain structs, so an entry costs little more than a copy and is
/// safe from any crash once it is written. Handles stay raw; all interpretation comes later.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "trace/activity.hpp"

namespace streams::record {

/// Names the folder in which each recorded process creates its journal.
inline constexpr const char* folder_variable = "STREAMSCOPE_JOURNALS";
/// When set, the recorder does nothing that CUPTI's documentation leaves unsupported.
inline constexpr const char* passive_variable = "STREAMSCOPE_PASSIVE";

/// Nanoseconds of `CLOCK_MONOTONIC`, which all processes share.
using Timestamp = std::uint64_t;
/// A CUDA handle or an address.
using Handle = std::uint64_t;

/// @name Numbers given out by the recorder. 0 is "none".
/// @{
enum class NameId : std::uint32_t {};
enum class KernelId : std::uint32_t {};
enum class StackId : std::uint32_t {};
/// @}

/// The first bytes of a journal.
struct JournalHeader {
  static constexpr std::uint64_t expected_magic = 0x4c4e524a4d525453;  // "STRMJRNL"
  static constexpr std::uint32_t current_version = 2;

  std::uint64_t magic = expected_magic;
  std::uint32_t version = current_version;
  std::uint32_t pid = 0;
  std::atomic<std::uint64_t> lost_entries{0};  ///< That did not fit.
};

/// Which struct follows an EntryHeader.
enum class EntryType : std::uint32_t {
  Unfinished,  ///< Its thread died while writing it.
  Process,
  Notice,
  Name,
  Stack,
  Kernel,
  Call,
  Graph,
  GraphNode,
  NodeClone,
  Activity,
  Migration,
  Overhead,
  Device,
  HostFunctionRun,
  Range,
  PythonStack,
  Block,
  Sight,
};

/// Precedes each entry. The struct that `type` names comes next, then a tail of any length, then
/// padding up to entry_alignment.
struct EntryHeader {
  std::uint32_t bytes = 0;  ///< Of the struct and its tail. Written first.
  EntryType type{};         ///< Written last.
};

/// Every entry starts at a multiple of this.
inline constexpr std::size_t entry_alignment = 8;

/// The room that an entry of `bytes` bytes takes, its header included.
[[nodiscard]] constexpr std::size_t entry_extent(std::size_t bytes) {
  return sizeof(EntryHeader) + ((bytes + entry_alignment - 1) / entry_alignment * entry_alignment);
}

/// The process began to use CUDA. Tail: its command line.
struct ProcessEntry {
  static constexpr EntryType type = EntryType::Process;
  std::uint32_t connections = 0;  ///< 0 for CUDA's default.
};

/// What a NoticeEntry tells.
enum class Notice : std::uint32_t {
  Finished,        ///< The process reached its exit handlers.
  Signalled,       ///< Signal `value` is about to end it.
  OtherProfiler,   ///< CUPTI has another subscriber; nothing is recorded.
  CannotStart,     ///< CUPTI refused for the reason in the tail; nothing is recorded.
  Stopped,         ///< CUPTI gave up midway, for the reason in the tail.
  DroppedRecords,  ///< CUPTI lost `value` activity records.
  NoMigrations,    ///< CUPTI cannot report managed memory's moves, for the reason in the tail.
  UnknownPython,   ///< The frames of the version in the tail cannot be read.
  UnknownPyTorch,  ///< It lacks a function that the recorder hooks into.
};

/// News about the recording itself.
struct NoticeEntry {
  static constexpr EntryType type = EntryType::Notice;
  Notice notice{};
  std::uint64_t value = 0;
};

/// Tail: the text that `id` stands for.
struct NameEntry {
  static constexpr EntryType type = EntryType::Name;
  NameId id{};
};

/// One return address.
struct StackFrame {
  NameId module{};
  std::uint64_t offset = 0;  ///< As the module's own headers count addresses.
};

/// Tail: a StackFrame for each caller, innermost first.
struct StackEntry {
  static constexpr EntryType type = EntryType::Stack;
  StackId id{};
};

/// One line of a Python program.
struct PythonFrame {
  NameId file{};
  std::uint32_t line = 0;
};

/// Stands in for a StackEntry. Tail: each PythonFrame, innermost first.
struct PythonStackEntry {
  static constexpr EntryType type = EntryType::PythonStack;
  StackId id{};
  NameId operator_name{};
};

/// PyTorch's caching allocator handed a block out, or took it back.
struct BlockEntry {
  static constexpr EntryType type = EntryType::Block;
  Timestamp time = 0;
  Handle address = 0;
  std::int64_t bytes = 0;        ///< Negative if it took it back.
  std::uint32_t invocation = 0;  ///< See CallEntry.
};

/// Where one parameter lies in a kernel's block of arguments.
struct Parameter {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

/// Tail: each Parameter of the kernel.
struct KernelEntry {
  static constexpr EntryType type = EntryType::Kernel;
  KernelId id{};
};

/// What a call does, whichever of CUDA's spellings was used.
enum class Verb : std::uint8_t {
  Other,
  Unmodelled,  ///< Orders work in a way that a trace cannot hold.
  Unseen,      ///< Makes memory available whose extent cannot be seen.
  Launch,
  Copy,
  Memset,
  Prefetch,
  HostFunction,
  StreamOther,
  WriteValue,
  WaitValue,
  CreateStream,
  DestroyStream,
  SyncStream,
  QueryStream,
  WaitEvent,
  BeginCapture,
  EndCapture,
  CreateEvent,
  DestroyEvent,
  RecordEvent,
  SyncEvent,
  QueryEvent,
  ElapsedTime,
  SyncDevice,
  Allocate,
  AllocateAsync,
  Free,
  FreeAsync,
  Unmap,
  AddGraphNode,
  InstantiateGraph,
  UpdateGraph,
  ChangeGraphNode,
  LaunchGraph,
  CreateContext,  ///< Not a primary or a green one.
  ExportEvent,
  OpenEvent,
};

/// Where an Operand lies, as far as the call says.
enum class Space : std::uint8_t { Unknown, Host, Device, Array };

/// One side of a copy, or a memset's target: `rows` runs of `bytes` bytes, `pitch` apart.
struct Operand {
  Handle address = 0;
  std::uint64_t bytes = 0;
  Space space = Space::Unknown;
  bool written = false;
  std::uint32_t rows = 1;
  std::uint64_t pitch = 0;
};

/// One API call that has returned. A runtime call and the driver call inside it are one entry.
/// Tail: a launch's block of arguments, or each Operand of a copy or memset.
struct CallEntry {
  static constexpr EntryType type = EntryType::Call;
  Timestamp begin = 0;
  Timestamp end = 0;
  Handle stream = 0;
  /// The event, executable graph, context or address that the call is about; a new stream's green
  /// context.
  Handle object = 0;
  /// Written or waited for; the end event of Verb::ElapsedTime; that context's multiprocessors; a
  /// new context's `context`; a hash of an interprocess handle.
  std::uint64_t value = 0;
  std::uint64_t bytes = 0;  ///< Allocated, prefetched, or of the value.
  std::uint32_t thread = 0;
  std::uint32_t context = 0;  ///< 0 if none was current.
  std::uint32_t device = 0;
  std::uint32_t correlation = 0;          ///< CUPTI's number for the driver call.
  std::uint32_t runtime_correlation = 0;  ///< And for the runtime call; 0 if there was none.
  std::uint32_t inside = 0;      ///< The correlation of the host function that made this call.
  std::uint32_t status = 0;      ///< A `cudaError_t` or `CUresult`.
  std::uint32_t flags = 0;       ///< Of a new stream or event, a record or a wait.
  std::uint32_t invocation = 0;  ///< Counts the runs of `aten::` operators; 0 outside them.
  std::int32_t priority = 0;
  std::int32_t from_device = -1;  ///< Of a peer copy.
  std::int32_t to_device = -1;    ///< Of a peer copy or a prefetch; -1 is the host.
  NameId name{};
  NameId error{};
  StackId stack{};
  KernelId kernel{};  ///< 0 if the arguments could not be read.
  Verb verb = Verb::Other;
  trace::MemoryKind memory = trace::MemoryKind::Unknown;  ///< Of an allocation.
  bool per_thread = false;     ///< Stream handle 0 means the per-thread default stream.
  bool synchronous = false;    ///< A copy or memset that takes no stream.
  bool programmatic = false;   ///< A launch that may start before the kernel ahead of it ends.
  bool signals_event = false;  ///< A launch that does so itself.
  trace::SourceRead source_read{};
};

/// Starts a description of an executable graph; its GraphNodeEntry records follow.
struct GraphEntry {
  static constexpr EntryType type = EntryType::Graph;
  std::uint32_t correlation = 0;  ///< Of the call that instantiated, updated or changed it.
};

/// What a graph's node does.
enum class NodeKind : std::uint8_t {
  Kernel,
  Copy,
  Memset,
  Passive,
  Unmodelled,
  Record,
  Wait,
  Allocate,
  Free,
  Conditional
};

/// Tail: the indices of `dependencies` nodes, then as for CallEntry.
struct GraphNodeEntry {
  static constexpr EntryType type = EntryType::GraphNode;
  std::uint64_t id = 0;  ///< CUPTI's.
  /// Its event or its block; for a conditional node, the index of the node that closes its bodies.
  Handle object = 0;
  std::uint64_t bytes = 0;  ///< Of that block.
  std::uint32_t correlation = 0;
  std::uint32_t dependencies = 0;
  KernelId kernel{};
  NodeKind kind = NodeKind::Passive;
};

/// Instantiating a graph clones its nodes, and activity records name the clones.
struct NodeCloneEntry {
  static constexpr EntryType type = EntryType::NodeClone;
  std::uint64_t clone = 0;
  std::uint64_t original = 0;
};

/// A kernel, copy or memset that CUPTI timed. Times of 0 mean that it could not.
struct ActivityEntry {
  static constexpr EntryType type = EntryType::Activity;
  Timestamp start = 0;
  Timestamp end = 0;
  std::uint64_t node = 0;
  trace::Transfer transfer;
  trace::KernelShape shape;
  std::uint32_t correlation = 0;
  std::uint32_t device = 0;
  std::uint32_t channel = 0;
  NameId name{};  ///< Mangled.
  trace::OperationKind kind{};
};

/// Pages of managed memory moved.
struct MigrationEntry {
  static constexpr EntryType type = EntryType::Migration;
  Timestamp start = 0;
  Timestamp end = 0;
  Handle address = 0;
  std::uint64_t bytes = 0;
  std::uint32_t device = 0;
  bool to_device = false;
  bool requested = false;  ///< By a prefetch, not by a fault.
};

/// The driver or CUPTI held a thread up.
struct OverheadEntry {
  static constexpr EntryType type = EntryType::Overhead;
  Timestamp start = 0;
  Timestamp end = 0;
  std::uint32_t thread = 0;  ///< 0 where unknown.
  std::uint32_t correlation = 0;
  trace::OverheadKind kind{};
};

/// A GPU; the limits are those of one multiprocessor. Tail: its name.
struct DeviceEntry {
  static constexpr EntryType type = EntryType::Device;
  std::uint32_t id = 0;
  std::uint32_t multiprocessors = 0;
  std::uint32_t copy_engines = 0;
  std::uint32_t warps = 0;
  std::uint32_t blocks = 0;
  std::uint32_t registers = 0;
  std::uint32_t shared_bytes = 0;
};

/// A host function ran.
struct HostFunctionRunEntry {
  static constexpr EntryType type = EntryType::HostFunctionRun;
  Timestamp start = 0;
  Timestamp end = 0;
  std::uint32_t correlation = 0;  ///< Of the call that queued it.
};

/// An NVTX range opened or closed. Tail, when it opens: its name.
struct RangeEntry {
  static constexpr EntryType type = EntryType::Range;
  Timestamp time = 0;
  std::uint64_t key = 0;  ///< The domain of a pushed range; the id of a started one.
  std::uint32_t thread = 0;
  bool opens = false;
  bool stacked = false;  ///< Pushed and popped on one thread, not started and ended.
};

/// What a SightEntry tells. The comments name its fields and its tail.
enum class Sight : std::uint32_t {
  Begun,         ///< The process is watched, so its work has no times.
  Refused,       ///< It cannot be watched, for the reason in the tail.
  Missed,        ///< Some accesses were not seen, as the tail says.
  Limit,         ///< The tail names something that is never checked.
  Kernel,        ///< Tail: each trace::Access of the launch `work`.
  PartOfKernel,  ///< The same, for a kernel that may have touched more.
  Host,          ///< Tail: a trace::Access of `thread`, or of the host function `work`.
  Flag,          ///< Tail: the trace::Access with which the host waited for a value to change.
};

/// What only a watched run sees.
struct SightEntry {
  static constexpr EntryType type = EntryType::Sight;
  Sight sight{};
  /// A kernel's ActivityEntry::channel, in which a watched run numbers its launches; or the
  /// correlation of a host function.
  std::uint32_t work = 0;
  std::uint32_t thread = 0;
  StackId stack{};
  Timestamp time = 0;
};

}  // namespace streams::record
