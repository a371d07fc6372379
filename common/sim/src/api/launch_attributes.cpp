/// @file
/// The attributes of launches and of kernel nodes.
#include "api/kernels.hpp"

namespace streams::sim {
namespace {

/// Fails the call unless the attribute has its effect, or may be left without effect.
void check_attribute(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value) {
  const auto is_cluster = [](uint3 size) { return size.x > 1 || size.y > 1 || size.z > 1; };
  switch (id) {
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributeCooperative:
    case cudaLaunchAttributeProgrammaticStreamSerialization:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
    case cudaLaunchAttributeMemSyncDomain:
    case cudaLaunchAttributeMemSyncDomainMap:
    case cudaLaunchAttributePreferredSharedMemoryCarveout:
    case cudaLaunchAttributeNvlinkUtilCentricScheduling:
      return;
    case cudaLaunchAttributeClusterDimension:
      if (is_cluster(value.clusterDim)) refuse("cudaLaunchAttributeClusterDimension");
      return;
    case cudaLaunchAttributePreferredClusterDimension:
      if (is_cluster(value.preferredClusterDim))
        refuse("cudaLaunchAttributePreferredClusterDimension");
      return;
    case cudaLaunchAttributeDeviceUpdatableKernelNode:
      refuse("cudaLaunchAttributeDeviceUpdatableKernelNode");
    case cudaLaunchAttributeProgrammaticEvent:
      refuse("cudaLaunchAttributeProgrammaticEvent");
    case cudaLaunchAttributeLaunchCompletionEvent:
      refuse("cudaLaunchAttributeLaunchCompletionEvent");
    default:
      throw Failure{cudaErrorInvalidValue, "a kernel cannot have that attribute"};
  }
}

}  // namespace

extern "C" {

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  return api(__func__, [&](Call& call) {
    require(config != nullptr && (config->attrs != nullptr || config->numAttrs == 0));
    Launch request =
        launch_of(kernel, config->gridDim, config->blockDim, config->dynamicSmemBytes, arguments);
    request.stream = config->stream;
    std::optional<int> priority;
    for (unsigned i = 0; i < config->numAttrs; ++i) {
      const cudaLaunchAttribute& each = config->attrs[i];
      check_attribute(each.id, each.val);
      if (each.id == cudaLaunchAttributePriority) priority = clamped_priority(each.val.priority);
      if (each.id == cudaLaunchAttributeCooperative)
        request.is_cooperative = each.val.cooperative != 0;
      if (each.id == cudaLaunchAttributeProgrammaticStreamSerialization)
        request.is_programmatic = each.val.programmaticStreamSerializationAllowed != 0;
    }
    launch_kernel(call, std::move(request), priority);
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t handle, cudaLaunchAttributeID attribute,
                                            const cudaLaunchAttributeValue* value) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    Node& node = node_at(handle, cudaGraphNodeTypeKernel);
    check_attribute(attribute, output(value));
    require(attribute != cudaLaunchAttributeProgrammaticStreamSerialization,
            "only a launch can have that attribute");
    if (attribute == cudaLaunchAttributePriority) node.priority = value->priority;
    if (attribute == cudaLaunchAttributeCooperative)
      set_cooperative(node.work, value->cooperative != 0);
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t handle, cudaLaunchAttributeID attribute,
                                            cudaLaunchAttributeValue* value) {
  return api(__func__, [&](Call&) {
    if (attribute != cudaLaunchAttributePriority) refuse("reading any attribute but the priority");
    output(value).priority = node_at(handle, cudaGraphNodeTypeKernel).priority;
  });
}

}  // extern "C"

}  // namespace streams::sim
