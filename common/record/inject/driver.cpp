/// @file
/// Finds the driver's entry points at run time, so that the recorder links without a driver.
#include "driver.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "record/journal.hpp"

namespace streams::record {
namespace {

std::optional<Driver> find_driver() {
  void* const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return std::nullopt;
  bool complete = true;
  const auto find = [&](auto& function, const char* symbol) {
    function = reinterpret_cast<std::decay_t<decltype(function)>>(dlsym(library, symbol));
    complete = complete && function != nullptr;
  };
  Driver found;
  find(found.error_name, "cuGetErrorName");
  find(found.function_parameter, "cuFuncGetParamInfo");
  find(found.kernel_parameter, "cuKernelGetParamInfo");
  find(found.graph_nodes, "cuGraphGetNodes");
  find(found.graph_edges, "cuGraphGetEdges_v2");
  find(found.node_type, "cuGraphNodeGetType");
  find(found.kernel_node, "cuGraphKernelNodeGetParams_v2");
  find(found.copy_node, "cuGraphMemcpyNodeGetParams");
  find(found.memset_node, "cuGraphMemsetNodeGetParams");
  find(found.child_graph, "cuGraphChildGraphNodeGetGraph");
  if (!complete) return std::nullopt;
  find(found.recorded_event, "cuGraphEventRecordNodeGetEvent");
  find(found.awaited_event, "cuGraphEventWaitNodeGetEvent");
  find(found.allocation_node, "cuGraphMemAllocNodeGetParams");
  find(found.free_node, "cuGraphMemFreeNodeGetParams");
  find(found.green_context, "cuStreamGetGreenCtx");
  find(found.green_resource, "cuGreenCtxGetDevResource");
  return found;
}

}  // namespace

bool passive() {
  static const bool requested = std::getenv(passive_variable) != nullptr;
  return requested;
}

const Driver* driver() {
  static const std::optional<Driver> found = passive() ? std::nullopt : find_driver();
  return found ? &*found : nullptr;
}

std::optional<std::uint32_t> device_of(CUcontext context) {
  std::uint32_t device = 0;
  if (cuptiGetDeviceId(context, &device) != CUPTI_SUCCESS) return std::nullopt;
  return device;
}

std::string describe(CUptiResult result) {
  const char* text = nullptr;
  if (cuptiGetResultString(result, &text) == CUPTI_SUCCESS && text != nullptr) return text;
  return "CUPTI error " + std::to_string(result);
}

}  // namespace streams::record
