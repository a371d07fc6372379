/// @file
/// Finds the driver's entry points at run time, so that the recorder links without a driver.
#include "driver.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "record/journal.hpp"
#include "symbols.hpp"

namespace streams::record {
namespace {

std::optional<Driver> find_driver() {
  void* const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return std::nullopt;
  Symbols symbols(library);
  Driver found;
  symbols.find(found.error_name, "cuGetErrorName");
  symbols.find(found.function_parameter, "cuFuncGetParamInfo");
  symbols.find(found.kernel_parameter, "cuKernelGetParamInfo");
  symbols.find(found.graph_nodes, "cuGraphGetNodes");
  symbols.find(found.graph_edges, "cuGraphGetEdges_v2");
  symbols.find(found.node_type, "cuGraphNodeGetType");
  symbols.find(found.kernel_node, "cuGraphKernelNodeGetParams_v2");
  symbols.find(found.copy_node, "cuGraphMemcpyNodeGetParams");
  symbols.find(found.memset_node, "cuGraphMemsetNodeGetParams");
  symbols.find(found.child_graph, "cuGraphChildGraphNodeGetGraph");
  if (!symbols.found_all()) return std::nullopt;
  symbols.find(found.recorded_event, "cuGraphEventRecordNodeGetEvent");
  symbols.find(found.awaited_event, "cuGraphEventWaitNodeGetEvent");
  symbols.find(found.allocation_node, "cuGraphMemAllocNodeGetParams");
  symbols.find(found.free_node, "cuGraphMemFreeNodeGetParams");
  symbols.find(found.green_context, "cuStreamGetGreenCtx");
  symbols.find(found.green_resource, "cuGreenCtxGetDevResource");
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
