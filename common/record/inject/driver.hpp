/// @file
/// The few questions that the recorder asks the CUDA driver, and CUPTI about the driver.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cupti_versions.hpp"

namespace streams::record {

/// Whether the user ruled out what works in practice but CUPTI does not promise: calling the
/// driver inside a callback, and changing a call's parameters.
[[nodiscard]] bool passive();

/// Entry points of the driver that the process has loaded. Only queries are here.
struct Driver {
  decltype(&cuGetErrorName) error_name = nullptr;
  decltype(&cuFuncGetParamInfo) function_parameter = nullptr;
  decltype(&cuKernelGetParamInfo) kernel_parameter = nullptr;
  decltype(&cuGraphGetNodes) graph_nodes = nullptr;
  CUresult (*graph_edges)(CUgraph, CUgraphNode*, CUgraphNode*, CUgraphEdgeData*, size_t*) = nullptr;
  decltype(&cuGraphNodeGetType) node_type = nullptr;
  CUresult (*kernel_node)(CUgraphNode, CUDA_KERNEL_NODE_PARAMS_v2*) = nullptr;
  decltype(&cuGraphMemcpyNodeGetParams) copy_node = nullptr;
  decltype(&cuGraphMemsetNodeGetParams) memset_node = nullptr;
  decltype(&cuGraphChildGraphNodeGetGraph) child_graph = nullptr;
  // These may be null.
  decltype(&cuGraphEventRecordNodeGetEvent) recorded_event = nullptr;
  decltype(&cuGraphEventWaitNodeGetEvent) awaited_event = nullptr;
  decltype(&cuGraphMemAllocNodeGetParams) allocation_node = nullptr;
  decltype(&cuGraphMemFreeNodeGetParams) free_node = nullptr;
  decltype(&cuStreamGetGreenCtx) green_context = nullptr;
  decltype(&cuGreenCtxGetDevResource) green_resource = nullptr;
};

/// The driver's entry points; null in passive mode, or if the driver is older than CUDA 12.4.
[[nodiscard]] const Driver* driver();

/// Whether the driver has a function that may be null, and that succeeds.
template <typename Function, typename... Arguments>
[[nodiscard]] bool answers(Function* function, Arguments... arguments) {
  return function != nullptr && function(arguments...) == CUDA_SUCCESS;
}

/// The ordinal of the device that a context is on.
[[nodiscard]] std::optional<std::uint32_t> device_of(CUcontext context);

/// CUPTI's name for a result, such as `CUPTI_ERROR_NOT_SUPPORTED`.
[[nodiscard]] std::string describe(CUptiResult result);

}  // namespace streams::record
