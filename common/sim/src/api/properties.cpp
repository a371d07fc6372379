/// @file
/// What a simulated device says about itself.
#include <algorithm>
#include <initializer_list>

#include "api/call.hpp"
#include "api/limits.hpp"

namespace streams::sim {
namespace {

void describe_limits(cudaDeviceProp& p) {
  p.warpSize = limits::warp;
  p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = limits::threads_per_block;
  p.maxThreadsDim[2] = limits::block_z;
  p.maxGridSize[0] = limits::grid_x;
  p.maxGridSize[1] = p.maxGridSize[2] = limits::grid_y_and_z;
  p.sharedMemPerBlock = limits::shared_per_block;
  p.totalConstMem = limits::constant_bytes;
  p.regsPerBlock = p.regsPerMultiprocessor = limits::registers;
  p.memPitch = INT_MAX;
  p.textureAlignment = 512;
  p.canMapHostMemory = p.unifiedAddressing = p.deviceOverlap = 1;
  p.managedMemory = p.memoryPoolsSupported = p.cooperativeLaunch = 1;
  p.hostRegisterSupported = p.hostRegisterReadOnlySupported = p.canUseHostPointerForRegisteredMem =
      1;
}

/// The model has a bandwidth but no bus; these give it back through the usual formula.
void describe_memory_bus(cudaDeviceProp& p) {
  constexpr int bus_bits = 4096;
  constexpr double bytes_per_cycle = 2.0 * bus_bits / CHAR_BIT;
  p.memoryBusWidth = bus_bits;
  p.memoryClockRate =
      static_cast<int>(machine().kernel.memory_bandwidth.bytes_per_second / bytes_per_cycle / 1000);
}

cudaDeviceProp properties_of(int ordinal) {
  require_device(ordinal);
  const profile::Hardware& device = machine().device;
  cudaDeviceProp p{};
  device_name().copy(p.name, sizeof p.name - 1);
  p.pciBusID = ordinal + 1;
  p.uuid.bytes[0] = static_cast<char>(p.pciBusID);
  p.major = device.compute_major;
  p.minor = device.compute_minor;
  p.multiProcessorCount = device.multiprocessors;
  p.maxThreadsPerMultiProcessor = device.threads_per_multiprocessor;
  p.maxBlocksPerMultiProcessor = device.blocks_per_multiprocessor;
  p.sharedMemPerMultiprocessor = device.shared_per_multiprocessor.bytes;
  p.sharedMemPerBlockOptin = device.shared_per_block.bytes;
  p.totalGlobalMem = device.memory.bytes;
  p.l2CacheSize = static_cast<int>(std::min<std::uint64_t>(device.cache.bytes, INT_MAX));
  p.clockRate = device.clock_mhz * 1000;
  p.asyncEngineCount = device.copy_engines;
  p.concurrentKernels = device.concurrent_kernels > 1 ? 1 : 0;
  p.streamPrioritiesSupported = device.priority_levels > 1 ? 1 : 0;
  p.concurrentManagedAccess = device.concurrent_managed_access;
  p.integrated = device.integrated;
  describe_limits(p);
  describe_memory_bus(p);
  return p;
}

int attribute_of(const cudaDeviceProp& p, cudaDeviceAttr wanted) {
  const std::initializer_list<std::pair<cudaDeviceAttr, std::size_t>> attributes{
      {cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, p.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, p.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, p.maxGridSize[2]},
      {cudaDevAttrMaxSharedMemoryPerBlock, p.sharedMemPerBlock},
      {cudaDevAttrTotalConstantMemory, p.totalConstMem},
      {cudaDevAttrWarpSize, p.warpSize},
      {cudaDevAttrMaxPitch, p.memPitch},
      {cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock},
      {cudaDevAttrClockRate, p.clockRate},
      {cudaDevAttrTextureAlignment, p.textureAlignment},
      {cudaDevAttrGpuOverlap, p.deviceOverlap},
      {cudaDevAttrMultiProcessorCount, p.multiProcessorCount},
      {cudaDevAttrKernelExecTimeout, p.kernelExecTimeoutEnabled},
      {cudaDevAttrIntegrated, p.integrated},
      {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
      {cudaDevAttrComputeMode, p.computeMode},
      {cudaDevAttrConcurrentKernels, p.concurrentKernels},
      {cudaDevAttrEccEnabled, p.ECCEnabled},
      {cudaDevAttrPciBusId, p.pciBusID},
      {cudaDevAttrPciDeviceId, p.pciDeviceID},
      {cudaDevAttrTccDriver, p.tccDriver},
      {cudaDevAttrMemoryClockRate, p.memoryClockRate},
      {cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth},
      {cudaDevAttrL2CacheSize, p.l2CacheSize},
      {cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
      {cudaDevAttrAsyncEngineCount, p.asyncEngineCount},
      {cudaDevAttrUnifiedAddressing, p.unifiedAddressing},
      {cudaDevAttrPciDomainId, p.pciDomainID},
      {cudaDevAttrComputeCapabilityMajor, p.major},
      {cudaDevAttrComputeCapabilityMinor, p.minor},
      {cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor},
      {cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
      {cudaDevAttrManagedMemory, p.managedMemory},
      {cudaDevAttrIsMultiGpuBoard, p.isMultiGpuBoard},
      {cudaDevAttrHostNativeAtomicSupported, p.hostNativeAtomicSupported},
      {cudaDevAttrPageableMemoryAccess, p.pageableMemoryAccess},
      {cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess},
      {cudaDevAttrComputePreemptionSupported, p.computePreemptionSupported},
      {cudaDevAttrCanUseHostPointerForRegisteredMem, p.canUseHostPointerForRegisteredMem},
      {cudaDevAttrCooperativeLaunch, p.cooperativeLaunch},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin},
      {cudaDevAttrHostRegisterSupported, p.hostRegisterSupported},
      {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor},
      {cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported},
  };
  for (const auto& [attribute, value] : attributes) {
    if (attribute == wanted) return static_cast<int>(value);
  }
  throw Failure{cudaErrorInvalidValue,
                "the simulator does not know attribute " + std::to_string(wanted)};
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return api(__func__, [&](Call&) { output(properties) = properties_of(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return api(__func__,
             [&](Call&) { output(value) = attribute_of(properties_of(device), attribute); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = 1 - machine().device.priority_levels;
  });
}

}  // extern "C"

}  // namespace streams::sim
