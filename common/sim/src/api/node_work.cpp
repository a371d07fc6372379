/// @file
/// Checks a node's parameters as a stream's call would be checked.
#include "api/node_work.hpp"

#include "api/kernels.hpp"
#include "api/transfer_plan.hpp"
#include "tracing/loans.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

KernelTask task_of(const cudaKernelNodeParams& params) {
  if (params.extra != nullptr) refuse("a kernel's arguments in `extra`");
  return plan_kernel(launch_of(params.func, params.gridDim, params.blockDim, params.sharedMemBytes,
                               params.kernelParams));
}

Region region_in(const cudaPitchedPtr& array, const cudaPos& at, const cudaExtent& extent) {
  if (extent.depth > 1 && extent.height != array.ysize) refuse("3D copies of parts of slices");
  std::size_t rows = 0;
  require(!__builtin_mul_overflow(extent.height, extent.depth, &rows));
  require(rows == 1 || at.x + extent.width <= array.pitch, cudaErrorInvalidPitchValue);
  const std::size_t offset = (((at.z * array.ysize) + at.y) * array.pitch) + at.x;
  const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(array.ptr) + offset;
  return region_at(reinterpret_cast<void*>(start), extent.width, rows, array.pitch);
}

CopyTask task_of(const cudaMemcpy3DParms& params) {
  if (params.srcArray != nullptr || params.dstArray != nullptr) refuse("arrays");
  require(static_cast<unsigned>(params.kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  const cudaExtent& extent = params.extent;
  require(extent.width > 0 && extent.height > 0 && extent.depth > 0,
          "a copy's width, height and depth must each be at least 1");
  return plan_copy(region_in(params.dstPtr, params.dstPos, extent),
                   region_in(params.srcPtr, params.srcPos, extent), params.kind, current_device);
}

FillTask task_of(const cudaMemsetParams& params) {
  const unsigned size = params.elementSize;
  require(size == 1 || size == 2 || size == 4, "a memset's elements have 1, 2 or 4 bytes");
  require(params.width > 0 && params.height > 0, "a memset's width and height must be at least 1");
  std::size_t width = 0;
  require(!__builtin_mul_overflow(params.width, size, &width) &&
          (params.height == 1 || width <= params.pitch));
  FillTask task = plan_fill(region_at(params.dst, width, params.height, params.pitch),
                            static_cast<int>(params.value), current_device);
  task.element_bytes = size;
  return task;
}

/// A graph goes on using the host's memory long after the call that names it.
void lend_host_memory(Task& task) {
  if (const auto* function = std::get_if<HostTask>(&task)) {
    lend({reinterpret_cast<std::uintptr_t>(function->user_data),
          function->user_data != nullptr ? 1U : 0U});
  }
  auto* const copy = std::get_if<CopyTask>(&task);
  if (copy == nullptr) return;
  for (const auto& [end, kind] :
       {std::pair(copy->from, copy->transfer.from), {copy->to, copy->transfer.to}}) {
    if (kind != trace::MemoryKind::Pageable) continue;
    lend(end.run().hull());
    if (!copy->frame) copy->frame = LentFrame::around(end.address);
  }
}

cudaMemcpy3DParms rows_between(const Region& to, const Region& from, cudaMemcpyKind kind) {
  const auto array = [](const Region& end) {
    return cudaPitchedPtr{end.address, std::max(end.pitch, end.width), end.width, end.height};
  };
  return {nullptr, {}, array(from), nullptr, {}, array(to), {to.width, to.height, 1}, kind};
}

}  // namespace

HostTask plan_host_function(cudaHostFn_t function, void* user_data) {
  require(function != nullptr);
  return {[=](cudaError_t) { function(user_data); }, reinterpret_cast<const void*>(function), false,
          user_data, LentFrame::around(user_data)};
}

NodeWork work_of(Task task) {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  if (std::holds_alternative<KernelTask>(task)) type = cudaGraphNodeTypeKernel;
  if (std::holds_alternative<CopyTask>(task)) type = cudaGraphNodeTypeMemcpy;
  if (std::holds_alternative<FillTask>(task)) type = cudaGraphNodeTypeMemset;
  if (std::holds_alternative<HostTask>(task)) type = cudaGraphNodeTypeHost;
  return {type, std::move(task), {}, current_device};
}

NodeWork event_work(Call& call, cudaGraphNodeType type, cudaEvent_t handle) {
  const Event& event = call.event(handle);
  const Marker marker{type == cudaGraphNodeTypeEventRecord && event.keeps_time()};
  return {type, marker, {}, event.device, handle, event.id};
}

NodeWork work_of(Call& call, const cudaGraphNodeParams& params) {
  switch (params.type) {
    case cudaGraphNodeTypeKernel:
      call.record.kind = trace::CallKind::Launch;
      return work_of(task_of(params.kernel));
    case cudaGraphNodeTypeMemcpy: {
      NodeWork work = work_of(task_of(params.memcpy.copyParams));
      work.given = std::make_shared<cudaGraphNodeParams>(params);
      return work;
    }
    case cudaGraphNodeTypeMemset:
      return work_of(task_of(params.memset));
    case cudaGraphNodeTypeHost:
      call.record.kind = trace::CallKind::HostFunction;
      return work_of(plan_host_function(params.host.fn, params.host.userData));
    case cudaGraphNodeTypeEmpty:
      return work_of(Marker{});
    case cudaGraphNodeTypeWaitEvent:
      return event_work(call, params.type, params.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return event_work(call, params.type, params.eventRecord.event);
    default:
      throw Failure{cudaErrorInvalidValue, "this call takes no node of that type"};
  }
}

NodeWork work_after(const NodeWork& old, Call& call, const cudaGraphNodeParams& params) {
  NodeWork work = work_of(call, params);
  if (const auto* kernel = std::get_if<KernelTask>(&old.task))
    set_cooperative(work, kernel->launch.is_cooperative);
  return work;
}

void set_cooperative(NodeWork& work, bool is_cooperative) {
  Launch request = std::get<KernelTask>(work.task).launch;
  request.is_cooperative = is_cooperative;
  work.task = plan_kernel(std::move(request));
}

void adopt_work(Call& call, NodeWork& work) {
  call.record.captured = true;
  call.commit();
  work.call = call.record.id;
  if (tracer() != nullptr) lend_host_memory(work.task);
  const auto* const copy = std::get_if<CopyTask>(&work.task);
  if (copy == nullptr || !work.given) return;
  if (const auto mistake = wrong_direction(copy->transfer, work.given->memcpy.copyParams.kind)) {
    call.add_fault({trace::FaultKind::WrongDirection, *mistake});
  }
}

cudaGraphNodeParams params_of(const NodeWork& work) {
  if (const auto* kernel = std::get_if<KernelTask>(&work.task)) {
    const Launch& launch = kernel->launch;
    return params_of(
        cudaKernelNodeParams{const_cast<void*>(launch.kernel->function), launch.grid, launch.block,
                             static_cast<unsigned>(launch.dynamic_shared_bytes),
                             const_cast<void**>(argument_pointers(*launch.arguments)), nullptr});
  }
  if (const auto* copy = std::get_if<CopyTask>(&work.task)) {
    return work.given ? *work.given
                      : params_of(rows_between(copy->to, copy->from, cudaMemcpyDefault));
  }
  if (const auto* fill = std::get_if<FillTask>(&work.task)) {
    const Region& to = fill->to;
    return params_of(cudaMemsetParams{to.address, to.pitch, static_cast<unsigned>(fill->value),
                                      fill->element_bytes, to.width / fill->element_bytes,
                                      to.height});
  }
  if (const auto* function = std::get_if<HostTask>(&work.task)) {
    return params_of(
        cudaHostNodeParams{reinterpret_cast<cudaHostFn_t>(const_cast<void*>(function->address)),
                           const_cast<void*>(function->user_data)});
  }
  cudaGraphNodeParams params{work.type};
  if (work.type == cudaGraphNodeTypeMemFree) params.free = {work.memory->pointer()};
  if (work.type == cudaGraphNodeTypeMemAlloc) {
    const GraphMemory& block = *work.memory;
    const cudaMemPoolProps properties{cudaMemAllocationTypePinned,
                                      cudaMemHandleTypeNone,
                                      {cudaMemLocationTypeDevice, block.device}};
    params.alloc = {properties, block.access.data(), block.access.size(), block.bytes.bytes,
                    block.pointer()};
  }
  return params;
}

cudaGraphNodeParams params_of(const cudaKernelNodeParams& kernel) {
  cudaGraphNodeParams params{cudaGraphNodeTypeKernel};
  params.kernel = kernel;
  return params;
}

cudaGraphNodeParams params_of(const cudaMemcpy3DParms& copy) {
  cudaGraphNodeParams params{cudaGraphNodeTypeMemcpy};
  params.memcpy = {0, {}, copy};
  return params;
}

cudaGraphNodeParams params_of(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return params_of(rows_between(region_at(to, bytes), region_at(from, bytes), kind));
}

cudaGraphNodeParams params_of(const cudaMemsetParams& fill) {
  cudaGraphNodeParams params{cudaGraphNodeTypeMemset};
  params.memset = fill;
  return params;
}

cudaGraphNodeParams params_of(const cudaHostNodeParams& function) {
  cudaGraphNodeParams params{cudaGraphNodeTypeHost};
  params.host = function;
  return params;
}

cudaGraphNodeParams params_of(cudaGraph_t child) {
  cudaGraphNodeParams params{cudaGraphNodeTypeGraph};
  params.graph = {child, cudaGraphChildGraphOwnershipClone};
  return params;
}

cudaGraphNodeParams params_of(cudaGraphNodeType type, cudaEvent_t event) {
  cudaGraphNodeParams params{type};
  if (type == cudaGraphNodeTypeWaitEvent) {
    params.eventWait = {event};
  } else {
    params.eventRecord = {event};
  }
  return params;
}

}  // namespace streams::sim
