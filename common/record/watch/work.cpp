/// @file
/// Writes a record of no length for each piece of work, and finds the host's memory that it uses.
#include "work.hpp"

#include <atomic>

#include "activities.hpp"
#include "cuda_calls.hpp"
#include "filled_buffers.hpp"
#include "graph_nodes.hpp"
#include "host_memory.hpp"
#include "kernel_arguments.hpp"
#include "kernels.hpp"
#include "pausing.hpp"
#include "record/journal_reader.hpp"
#include "unfinished.hpp"

namespace streams::record {
namespace watch {
namespace {

using trace::MemoryKind;
using trace::OperationKind;

/// What the driver call that a thread is in has issued so far.
struct Issued {
  CUcontext context = nullptr;
  bool launches = false;
  bool registers = false;    ///< Pins memory that the program already has.
  std::uintptr_t flags = 0;  ///< For its kernels' patches.
  LaunchGroup group;
  std::vector<ActivityEntry> records;
  std::vector<Handle> node_keys;  ///< See name_nodes().
  std::vector<Use> uses;
};

/// Never destroyed: programs call CUDA from their own static destructors.
Issued& issued() {
  static thread_local auto* const own = new Issued;
  return *own;
}

std::atomic<int> open_captures{0};

bool begins(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

CUstream explicit_stream(CUstream stream, bool per_thread) {
  if (stream != nullptr) return stream;
  return per_thread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
}

CUstream stream_of(const CallEntry& call) {
  return explicit_stream(reinterpret_cast<CUstream>(call.stream), call.per_thread);
}

bool is_captured(const CallEntry& call) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  if (open_captures > 0 && stream_of(call) != CU_STREAM_LEGACY && call.verb != Verb::DestroyStream)
    STREAMS_TRY(cuStreamIsCapturing, stream_of(call), &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

MemoryKind kind_of(const Operand& operand) {
  if (operand.space == Space::Array) return MemoryKind::Device;
  if (const auto block = host_block_at(operand.address)) return block->kind;
  if (operand.space != Space::Unknown)
    return operand.space == Space::Host ? MemoryKind::Pageable : MemoryKind::Device;
  unsigned type = 0;
  STREAMS_TRY(cuPointerGetAttribute, &type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, operand.address);
  return type == CU_MEMORYTYPE_DEVICE ? MemoryKind::Device : MemoryKind::Pageable;
}

/// Adds a copy or a memset.
ActivityEntry& add_transfer(OperationKind kind, const std::vector<Operand>& operands) {
  ActivityEntry& record = issued().records.emplace_back();
  record.kind = kind;
  for (const Operand& operand : operands) {
    if (operand.bytes == 0 || operand.rows == 0) continue;
    const MemoryKind memory = kind_of(operand);
    (operand.written ? record.transfer.to : record.transfer.from) = memory;
    if (operand.written) record.transfer.bytes += operand.bytes * operand.rows;
    const Handle end = operand.address + ((operand.rows - 1) * operand.pitch) + operand.bytes;
    if (memory == MemoryKind::Pinned || memory == MemoryKind::Managed)
      issued().uses.push_back({{operand.address, end}, operand.written});
  }
  return record;
}

/// A host that waits for a kernel's flag must be seen to look at it before it is set. Once is
/// enough to know the flag, so only a process's first launches are held up for that.
void linger_at_first() {
  constexpr int most_lingering = 64;
  static std::atomic<int> lingering{0};
  if (lingering >= most_lingering) return;
  ++lingering;
  issued().flags |= lingers_flag;
}

template <typename Launch>
void before_launch(std::string_view function, const Launch& launch, CUstream stream, void** extra) {
  std::string arguments;
  static_cast<void>(copy_arguments(launch.f, launch.kernelParams, extra, arguments));
  const std::vector<Stretch> blocks = blocks_in_reach(arguments);
  extend_streak(explicit_stream(stream, function.find("_ptsz") != std::string_view::npos), blocks);
  if (!blocks.empty()) linger_at_first();
}

void before_work(std::string_view function, const void* parameters) {
  if (begins(function, "cuLaunchKernelEx")) {
    const auto& launch = *static_cast<const cuLaunchKernelEx_params*>(parameters);
    if (launch.config != nullptr)
      before_launch(function, launch, launch.config->hStream, launch.extra);
  } else if (begins(function, "cuLaunchKernel")) {
    const auto& launch = *static_cast<const cuLaunchKernel_params*>(parameters);
    before_launch(function, launch, launch.hStream, launch.extra);
  } else if (begins(function, "cuLaunchCooperativeKernel") &&
             !begins(function, "cuLaunchCooperativeKernelMulti")) {
    const auto& launch = *static_cast<const cuLaunchCooperativeKernel_params*>(parameters);
    before_launch(function, launch, launch.hStream, nullptr);
  } else if (begins(function, "cuGraph") || begins(function, "cuStreamBeginCapture")) {
    stop_pausing();
    issued().flags = in_graph_flag;
    if (issued().launches && !blocks_in_reach({}).empty()) linger_at_first();
  } else if (begins(function, "cuStreamDestroy")) {
    note_other_work(*static_cast<const CUstream*>(parameters), true);
  }
}

ActivityEntry& add_kernel(const Sanitizer_LaunchData& launch, Sanitizer_StreamHandle stream) {
  ActivityEntry& record = issued().records.emplace_back();
  record.name = launch.functionName == nullptr ? NameId{} : intern(launch.functionName);
  record.shape.grid = {launch.gridDim_x, launch.gridDim_y, launch.gridDim_z};
  record.shape.block = {launch.blockDim_x, launch.blockDim_y, launch.blockDim_z};
  record.channel = watch_launch(launch, stream, issued().flags, issued().group);
  return record;
}

std::vector<Operand> operands_of(const Sanitizer_MemcpyData& copy) {
  const auto direction = copy.direction;
  const auto space = [](bool on_host) { return on_host ? Space::Host : Space::Device; };
  const bool within_host = direction == SANITIZER_MEMCPY_DIRECTION_HOST_TO_HOST;
  const auto rows = static_cast<std::uint32_t>(std::max<std::uint64_t>(copy.height, 1) *
                                               std::max<std::uint64_t>(copy.depth, 1));
  const std::uint64_t bytes = rows > 1 ? copy.width : copy.size;
  return {{copy.srcAddress, bytes,
           space(within_host || direction == SANITIZER_MEMCPY_DIRECTION_HOST_TO_DEVICE), false,
           rows, copy.srcPitch},
          {copy.dstAddress, bytes,
           space(within_host || direction == SANITIZER_MEMCPY_DIRECTION_DEVICE_TO_HOST), true, rows,
           copy.dstPitch}};
}

Operand operand_of(const Sanitizer_MemsetData& fill) {
  const auto rows = static_cast<std::uint32_t>(std::max<std::uint64_t>(fill.height, 1));
  return {fill.address, fill.width * std::max(fill.elementSize, 1U), Space::Device, true, rows,
          fill.pitch};
}

/// Kernels may touch any byte of the host's blocks that they can reach.
void guard_for_kernels(std::string_view arguments) {
  Issued& work = issued();
  work.group.guarded = blocks_in_reach(arguments);
  for (const Stretch& block : work.group.guarded) work.uses.push_back({block, true});
}

void add_work(const DecodedCall& call) {
  const CallEntry& entry = call.entry;
  Issued& work = issued();
  if (entry.verb == Verb::Copy || entry.verb == Verb::Memset) {
    note_other_work(stream_of(entry), false);
    add_transfer(entry.verb == Verb::Copy ? OperationKind::Copy : OperationKind::Memset,
                 elements_of<Operand>(call.tail));
  } else if (entry.verb == Verb::Launch || entry.verb == Verb::LaunchGraph) {
    if (entry.verb == Verb::LaunchGraph) name_nodes(entry.object, work.records, work.node_keys);
    guard_for_kernels(call.tail);
    follow(work.context, std::move(work.group), stream_of(entry));
  }
  for (ActivityEntry& record : work.records) {
    record.start = record.end = entry.begin;
    record.correlation = entry.correlation;
    record.device = entry.device;
    append(record);
  }
  follow_order(entry, work.records.empty() ? trace::Transfer{} : work.records.front().transfer,
               std::move(work.uses));
}

}  // namespace

cuLaunchHostFunc_params* host_function_in(std::string_view function,
                                          const Sanitizer_CallbackData& data) {
  if (!begins(function, "cuLaunchHostFunc") || open_captures > 0) return nullptr;
  auto* const call = static_cast<cuLaunchHostFunc_params*>(const_cast<void*>(data.functionParams));
  return call->fn != nullptr ? call : nullptr;
}

void on_driver_entry(std::string_view function, const Sanitizer_CallbackData& data) {
  issued() = {data.context, begins(function, "cuLaunch") || begins(function, "cuGraphLaunch"),
              begins(function, "cuMemHostRegister")};
  if (begins(function, "cuCtxDestroy")) {
    close_contexts(*static_cast<const CUcontext*>(data.functionParams), {});
  } else if (begins(function, "cuDevicePrimaryCtxReset")) {
    close_contexts(nullptr, *static_cast<const CUdevice*>(data.functionParams));
  } else if (begins(function, "cuMemFreeHost") || begins(function, "cuMemHostUnregister") ||
             begins(function, "cuMemFree_")) {
    forget_host_block(*static_cast<const Handle*>(data.functionParams));
  } else if (issued().launches || begins(function, "cuMemAlloc") || begins(function, "cuStream")) {
    prepare_context(data.context);
  }
  before_work(function, data.functionParams);
  if (auto* const call = host_function_in(function, data)) watch_for_filling(*call);
}

void on_launch(const Sanitizer_LaunchData& launch) {
  if (issued().launches) add_kernel(launch, launch.hStream);
}

void on_node_launch(const Sanitizer_GraphNodeLaunchData& node) {
  if (node.isGraphUpload != 0) return;
  const Handle id = handle_of(node.node);
  if (node.nodeType == CU_GRAPH_NODE_TYPE_KERNEL) {
    add_kernel(node.launchData, node.launchData.hApiStream).node = id;
    issued().node_keys.push_back(node.launchData.gridId);
  } else if (node.nodeType == CU_GRAPH_NODE_TYPE_MEMCPY) {
    add_transfer(OperationKind::Copy, operands_of(node.memcpyData)).node = id;
    issued().node_keys.push_back(node.memcpyData.dstAddress);
  } else if (node.nodeType == CU_GRAPH_NODE_TYPE_MEMSET) {
    add_transfer(OperationKind::Memset, {operand_of(node.memsetData)}).node = id;
    issued().node_keys.push_back(node.memsetData.address);
  }
}

void on_call(const DecodedCall& call) {
  const CallEntry& entry = call.entry;
  if (entry.verb == Verb::BeginCapture) ++open_captures;
  if (entry.verb == Verb::EndCapture) --open_captures;
  if (entry.status != CUDA_SUCCESS) return;
  follow_graph(entry);
  if (entry.verb == Verb::Allocate && entry.memory != MemoryKind::Device)
    add_host_block({{entry.object, entry.object + entry.bytes}, entry.memory, issued().context},
                   issued().registers);
  if (!takes_a_stream(entry.verb) || !is_captured(entry)) return add_work(call);
  if (entry.verb == Verb::Launch) keep_in_reach(call.tail);
}

}  // namespace watch

CUptiResult enable_activities() { return CUPTI_SUCCESS; }

void watch_migrations() {}

void flush_activities(Flush flush) {
  if (flush == Flush::Everything) watch::flush_kernels();
}

}  // namespace streams::record
