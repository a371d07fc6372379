/// @file
/// The runtime's C++ conveniences (typed pointers, symbols and kernels) and CUDA 12's spellings.
/// Part of cuda_runtime_api.h. Each is inlined so that a trace shows its caller's line.
#pragma once

#include <cuda_runtime_api.h>

/// @cond CUDA
// What programs see of the simulator is not in `streams`, which they use as a variable's name.
namespace streams_sim {

/// Tells the runtime that a `__device__`, `__constant__` or `__managed__` variable lives here.
const void* declare_symbol(const volatile void* address, size_t bytes);

/// The stream that a handle means in the including source file.
STREAMS_SIM_OVERLOAD cudaStream_t resolve(cudaStream_t stream) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  return stream != nullptr ? stream : cudaStreamPerThread;
#else
  return stream != nullptr ? stream : cudaStreamLegacy;
#endif
}

template <class T>
STREAMS_SIM_OVERLOAD void** untyped(T** pointer) {
  return static_cast<void**>(const_cast<void*>(static_cast<const volatile void*>(pointer)));
}

template <class T>
STREAMS_SIM_OVERLOAD const void* symbol_of(const T& variable) {
  return const_cast<const void*>(static_cast<const volatile void*>(__builtin_addressof(variable)));
}

STREAMS_SIM_OVERLOAD cudaMemLocation location_of(int device) {
  if (device == cudaCpuDeviceId) return {cudaMemLocationTypeHost, 0};
  return {cudaMemLocationTypeDevice, device};
}

cudaError_t best_block_size(int* grid_size, int* block_size, const void* kernel,
                            size_t dynamic_shared_bytes, int block_size_limit);

/// Its parameters are the kernel's, so that the arguments are converted as in a call.
template <class... Parameters>
STREAMS_SIM_OVERLOAD cudaError_t launch_with(const cudaLaunchConfig_t* config, const void* kernel,
                                             Parameters... arguments) {
  void* pointers[] = {const_cast<void*>(symbol_of(arguments))..., nullptr};
  return cudaLaunchKernelExC(config, kernel, pointers);
}

}  // namespace streams_sim

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaMalloc(T** pointer, size_t bytes) {
  return cudaMalloc(streams_sim::untyped(pointer), bytes);
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width,
                                                 size_t height) {
  return cudaMallocPitch(streams_sim::untyped(pointer), pitch, width, height);
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaMallocHost(T** pointer, size_t bytes, unsigned flags = 0) {
  if (flags == 0) return cudaMallocHost(streams_sim::untyped(pointer), bytes);
  return cudaHostAlloc(streams_sim::untyped(pointer), bytes, flags);
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned flags) {
  return cudaHostAlloc(streams_sim::untyped(pointer), bytes, flags);
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaMallocManaged(T** pointer, size_t bytes,
                                                   unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged(streams_sim::untyped(pointer), bytes, flags);
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync(streams_sim::untyped(pointer), bytes, stream);
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaMallocFromPoolAsync(T** pointer, size_t bytes,
                                                         cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync(streams_sim::untyped(pointer), bytes, pool, stream);
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaMemPool_t pool,
                                                 cudaStream_t stream) {
  return cudaMallocFromPoolAsync(pointer, bytes, pool, stream);
}

template <class T, class U>
STREAMS_SIM_OVERLOAD cudaError_t cudaMemcpyBatchAsync(T* const* to, U* const* from,
                                                      const size_t* bytes, size_t count,
                                                      cudaMemcpyAttributes* attributes,
                                                      size_t* firsts, size_t attribute_count,
                                                      cudaStream_t stream) {
  return cudaMemcpyBatchAsync(reinterpret_cast<void* const*>(to),
                              reinterpret_cast<const void* const*>(from), bytes, count, attributes,
                              firsts, attribute_count, stream);
}

template <class T, class U>
STREAMS_SIM_OVERLOAD cudaError_t cudaMemcpyBatchAsync(T* const* to, U* const* from,
                                                      const size_t* bytes, size_t count,
                                                      cudaMemcpyAttributes attributes,
                                                      cudaStream_t stream) {
  size_t first = 0;
  return cudaMemcpyBatchAsync(to, from, bytes, count, &attributes, &first, 1, stream);
}

template <class... Parameters, class... Arguments>
STREAMS_SIM_OVERLOAD cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config,
                                                    void (*kernel)(Parameters...),
                                                    Arguments&&... arguments) {
  return streams_sim::launch_with<Parameters...>(config, reinterpret_cast<const void*>(kernel),
                                                 static_cast<Arguments&&>(arguments)...);
}

STREAMS_SIM_OVERLOAD cudaError_t
cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                        cudaDriverEntryPointQueryResult* result = nullptr) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, result);
}

// For device code.
void cudaGridDependencySynchronize() noexcept;
void cudaTriggerProgrammaticLaunchCompletion() noexcept;

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaHostGetDevicePointer(T** device_pointer, void* host_pointer,
                                                          unsigned flags) {
  return cudaHostGetDevicePointer(streams_sim::untyped(device_pointer), host_pointer, flags);
}

STREAMS_SIM_OVERLOAD cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes,
                                                    size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol(streams_sim::symbol_of(symbol), from, bytes, offset, kind);
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t
cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                     cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, streams_sim::symbol_of(symbol), bytes, offset, kind);
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaMemcpyToSymbolAsync(
    const T& symbol, const void* from, size_t bytes, size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = nullptr) {
  return cudaMemcpyToSymbolAsync(streams_sim::symbol_of(symbol), from, bytes, offset, kind, stream);
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaMemcpyFromSymbolAsync(
    void* to, const T& symbol, size_t bytes, size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = nullptr) {
  return cudaMemcpyFromSymbolAsync(to, streams_sim::symbol_of(symbol), bytes, offset, kind, stream);
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaGetSymbolAddress(void** pointer, const T& symbol) {
  return cudaGetSymbolAddress(pointer, streams_sim::symbol_of(symbol));
}

template <class T>
STREAMS_SIM_OVERLOAD cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) {
  return cudaGetSymbolSize(bytes, streams_sim::symbol_of(symbol));
}

template <class Kernel>
STREAMS_SIM_OVERLOAD cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes,
                                                       Kernel* kernel) {
  return cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}

template <class Kernel>
STREAMS_SIM_OVERLOAD cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute,
                                                      int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

template <class Kernel>
STREAMS_SIM_OVERLOAD cudaError_t cudaFuncSetCacheConfig(Kernel* kernel, cudaFuncCache preference) {
  return cudaFuncSetCacheConfig(reinterpret_cast<const void*>(kernel), preference);
}

template <class Kernel>
STREAMS_SIM_OVERLOAD cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int* blocks, Kernel* kernel, int block_size, size_t dynamic_shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      blocks, reinterpret_cast<const void*>(kernel), block_size, dynamic_shared_bytes);
}

template <class Kernel>
STREAMS_SIM_OVERLOAD cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size,
                                                                    Kernel* kernel,
                                                                    size_t dynamic_shared_bytes = 0,
                                                                    int block_size_limit = 0) {
  return streams_sim::best_block_size(grid_size, block_size, reinterpret_cast<const void*>(kernel),
                                      dynamic_shared_bytes, block_size_limit);
}

// CUDA 12 and earlier name a device by its number where CUDA 13 takes a cudaMemLocation.
STREAMS_SIM_OVERLOAD cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                                      cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(pointer, bytes, streams_sim::location_of(device), 0, stream);
}

STREAMS_SIM_OVERLOAD cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes,
                                                         cudaMemLocation location, unsigned flags,
                                                         cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(pointer, bytes, location, flags, stream);
}

// CUDA 12's form tells which copy was at fault, or SIZE_MAX, as here, if it names none.
template <class T, class U>
STREAMS_SIM_OVERLOAD cudaError_t cudaMemcpyBatchAsync(T* const* to, U* const* from,
                                                      const size_t* bytes, size_t count,
                                                      cudaMemcpyAttributes* attributes,
                                                      size_t* firsts, size_t attribute_count,
                                                      size_t* failed, cudaStream_t stream) {
  if (failed != nullptr) *failed = ~size_t{0};
  return cudaMemcpyBatchAsync(to, from, bytes, count, attributes, firsts, attribute_count, stream);
}

STREAMS_SIM_OVERLOAD cudaError_t cudaMemAdvise(const void* pointer, size_t bytes,
                                               cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(pointer, bytes, advice, streams_sim::location_of(device));
}
/// @endcond
