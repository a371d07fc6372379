/// @file
/// Choosing, setting up, synchronising and resetting devices.
#include <cuda_profiler_api.h>

#include "api/call.hpp"
#include "api/capture.hpp"
#include "api/pools.hpp"
#include "gpu/gpu.hpp"
#include "tracing/host_log.hpp"

namespace streams::sim {
namespace {

void reset_device(Call& call) {
  const int device = current_device;
  require_device(device);
  require(running_host_function == nullptr, cudaErrorNotPermitted);
  forbid_any_capture();
  call.record.kind = trace::CallKind::DeviceSync;
  for (const trace::Edge& edge : call.commit().return_after) call.wait_for(unfinished_work(edge));
  context().devices[device] = {};
  context().streams.erase_all_on(device);
  context().events.erase_all_on(device);
  memory().release_all(device, call.record.id);
  gpu(device).fault = cudaSuccess;
  gpu(device).peers.clear();
  last_error = cudaSuccess;
}

std::size_t& limit_of(Call& call, cudaLimit limit) {
  auto& limits = call.use_device().limits;
  require(static_cast<std::size_t>(limit) < limits.size(), cudaErrorUnsupportedLimit);
  return limits.at(limit);
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  return api(__func__, [&](Call&) {
    output(count) = static_cast<int>(context().devices.size());
    require_device(0);
  });
}

cudaError_t cudaGetDevice(int* device) {
  return api(__func__, [&](Call&) {
    require_device(current_device);
    output(device) = current_device;
  });
}

cudaError_t cudaSetDevice(int device) {
  return api(__func__, [&](Call& call) {
    require_device(device);
    current_device = device;
    call.count_as_poll();
    call.record.device = static_cast<trace::DeviceId>(device);
    if (gpu(device).fault == cudaSuccess) call.use_device();
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api(__func__, [&](Call& call) {
    const unsigned schedule = flags & cudaDeviceScheduleMask;
    const unsigned others =
        flags & ~unsigned{cudaDeviceScheduleMask | cudaDeviceMapHost | cudaDeviceLmemResizeToMax};
    require(others == 0 && (schedule & (schedule - 1)) == 0);
    call.use_device().flags = flags;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api(__func__,
             [&](Call& call) { output(flags) = call.use_device().flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return api(__func__, [&](Call& call) {
    require(static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual);
    DeviceContext& device = call.use_device();
    forbid_unsafe_call();
    device.cache_preference = preference;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return api(__func__,
             [&](Call& call) { output(preference) = call.use_device().cache_preference; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api(__func__, [&](Call& call) {
    std::size_t& changed = limit_of(call, limit);
    forbid_unsafe_call();
    changed = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return api(__func__, [&](Call& call) { output(value) = limit_of(call, limit); });
}

cudaError_t cudaDeviceSynchronize() {
  return api(__func__, [&](Call& call) {
    call.record.kind = trace::CallKind::DeviceSync;
    call.use_device();
    forbid_any_capture();
    synchronize(call);
  });
}

cudaError_t cudaDeviceReset() { return api(__func__, reset_device); }

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return api(__func__, [&](Call&) {
    require_device(device);
    require_device(peer);
    output(can_access) = device != peer ? 1 : 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    require_device(peer);
    require(peer != current_device, cudaErrorInvalidDevice);
    require(flags == 0);
    require(gpu(current_device).peers.insert(peer).second, cudaErrorPeerAccessAlreadyEnabled);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    require_device(peer);
    require(gpu(current_device).peers.erase(peer) > 0, cudaErrorPeerAccessNotEnabled);
  });
}

cudaError_t cudaDriverGetVersion(int* version) {
  return api(__func__, [&](Call&) { output(version) = CUDART_VERSION; });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return api(__func__, [&](Call&) { output(version) = CUDART_VERSION; });
}

cudaError_t cudaProfilerStart() {
  return api(__func__, [&](Call& call) { call.use_device(); });
}

cudaError_t cudaProfilerStop() {
  return api(__func__, [&](Call& call) { call.use_device(); });
}

}  // extern "C"

}  // namespace streams::sim
