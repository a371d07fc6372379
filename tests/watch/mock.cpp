/// @file
/// Just the calls that the watcher and the scenarios make.
#include "mock.hpp"

#include <dlfcn.h>
#include <sanitizer_callbacks.h>
#include <sanitizer_driver_cbid.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "cupti_versions.hpp"

namespace {

namespace watch = streams::record::watch;

Sanitizer_CallbackFunc subscriber = nullptr;
char context_object;
auto* const context = reinterpret_cast<CUcontext>(&context_object);
auto* const programs_module = reinterpret_cast<CUmodule>(&context_object);
CUfunc_st sweep_kernel;
bool is_patched = false;
std::thread host_function;
thread_local const void* launch_data = nullptr;
std::map<const char*, char*>& second_views = *new std::map<const char*, char*>;

bool fails_as(const char* mode) {
  const char* const chosen = std::getenv("MOCK_SANITIZER");
  return chosen != nullptr && std::strcmp(chosen, mode) == 0;
}

void tell(Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void* data) {
  if (subscriber != nullptr) subscriber(nullptr, domain, id, data);
}

CUresult traced(Sanitizer_CallbackId id, const char* name, const void* parameters,
                const std::function<void()>& body) {
  const CUresult result = CUDA_SUCCESS;
  Sanitizer_CallbackData data{SANITIZER_API_ENTER, name, parameters, nullptr, nullptr, context};
  tell(SANITIZER_CB_DOMAIN_DRIVER_API, id, &data);
  body();
  data.callbackSite = SANITIZER_API_EXIT;
  data.functionReturnValue = &result;
  tell(SANITIZER_CB_DOMAIN_DRIVER_API, id, &data);
  return result;
}

/// With a page to spare, so that no two blocks adjoin.
void* allocate(std::size_t bytes) {
  return mmap(nullptr, bytes + 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

void* allocate_with_two_views(std::size_t bytes) {
  void* const first = allocate(bytes);
  second_views[static_cast<char*>(first)] =
      static_cast<char*>(mremap(first, 0, bytes + 4096, MREMAP_MAYMOVE));
  return first;
}

/// Like the real driver, it puts small blocks into one page.
void* allocate_pinned(std::size_t bytes) {
  constexpr std::size_t step = 512;
  static auto* next = static_cast<char*>(allocate_with_two_views(64 * step));
  return bytes < step ? std::exchange(next, next + step) : allocate_with_two_views(bytes);
}

template <typename Handle>
Handle new_handle() {
  static std::atomic<std::uintptr_t> last{0x1000};
  return reinterpret_cast<Handle>(last += 16);
}

void run(CUfunction kernel, CUstream stream, void** arguments) {
  if (kernel == &sweep_kernel) {
    for (std::uint32_t thread = 0; thread < watch::ticket_count; ++thread) {
      watch::sweep(**static_cast<watch::TouchTable**>(arguments[0]),
                   **static_cast<watch::Harvest**>(arguments[1]), thread);
    }
    return;
  }
  Sanitizer_LaunchData launch{context, stream, nullptr, programs_module, kernel, kernel->symbol};
  tell(SANITIZER_CB_DOMAIN_LAUNCH, SANITIZER_CBID_LAUNCH_BEGIN, &launch);
  if (!is_patched) return;
  kernel->body(watch::Launch(const_cast<void*>(launch_data)),
               *static_cast<CUdeviceptr*>(arguments[0]));
}

}  // namespace

void* mock::as_device_sees(const void* address) {
  const auto& [first, second] =
      *std::prev(second_views.upper_bound(static_cast<const char*>(address)));
  return second + (static_cast<const char*>(address) - first);
}

/// The body of a driver function: `statement` between its two callbacks.
#define TRACED(function, statement, ...)           \
  const function##_params parameters{__VA_ARGS__}; \
  return traced(SANITIZER_CBID_DRIVER_API_##function, #function, &parameters, [&] { statement; })

CUresult cuInit(unsigned) {
  void* const library = dlopen(std::getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
  reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))();
  const Sanitizer_ResourceContextData made{context};
  tell(SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CBID_RESOURCE_CONTEXT_CREATION_FINISHED, &made);
  const Sanitizer_ResourceModuleData loaded{context, programs_module};
  tell(SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CBID_RESOURCE_MODULE_LOADED, &loaded);
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  TRACED(cuMemAlloc_v2, *address = reinterpret_cast<CUdeviceptr>(allocate(bytes)), address, bytes);
}

CUresult cuMemHostAlloc(void** address, size_t bytes, unsigned flags) {
  TRACED(cuMemHostAlloc, *address = allocate_pinned(bytes), address, bytes, flags);
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned flags) {
  TRACED(cuMemAllocManaged,
         *address = reinterpret_cast<CUdeviceptr>(allocate_with_two_views(bytes)), address, bytes,
         flags);
}

/// Like the real driver with a small source, it reads that itself.
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  TRACED(cuMemcpyHtoDAsync_v2, std::memcpy(reinterpret_cast<void*>(to), from, bytes), to, from,
         bytes, stream);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  TRACED(cuMemcpyDtoHAsync_v2, std::memcpy(to, reinterpret_cast<void*>(from), bytes), to, from,
         bytes, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  TRACED(cuMemsetD32Async, std::fill_n(reinterpret_cast<unsigned*>(to), count, value), to, value,
         count, stream);
}

CUresult cuLaunchKernel(CUfunction kernel, unsigned x, unsigned y, unsigned z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared, CUstream stream,
                        void** arguments, void** extra) {
  TRACED(cuLaunchKernel, run(kernel, stream, arguments), kernel, x, y, z, block_x, block_y, block_z,
         shared, stream, arguments, extra);
}

void mock::join_host_function() {
  if (host_function.joinable()) host_function.join();
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  TRACED(cuLaunchHostFunc, host_function = std::thread(parameters.fn, parameters.userData), stream,
         function, data);
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  TRACED(cuStreamCreateWithPriority, *stream = new_handle<CUstream>(), stream, flags, priority);
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  TRACED(cuEventCreate, *event = new_handle<CUevent>(), event, flags);
}

CUresult cuEventRecord(CUevent event, CUstream stream) { TRACED(cuEventRecord, , event, stream); }
CUresult cuEventQuery(CUevent event) { TRACED(cuEventQuery, , event); }
CUresult cuStreamSynchronize(CUstream stream) { TRACED(cuStreamSynchronize, , stream); }

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  TRACED(cuStreamWaitEvent, , stream, event, flags);
}

CUresult cuMemGetInfo(size_t* free_bytes, size_t* all_bytes) {
  *free_bytes = *all_bytes = std::size_t{256} << 20U;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* kernel, CUmodule, const char*) {
  *kernel = &sweep_kernel;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction, size_t number, size_t* offset, size_t* bytes) {
  *offset = 0;
  *bytes = sizeof(CUdeviceptr);
  return number == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuModuleLoad(CUmodule*, const char*) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode*) { return CUDA_SUCCESS; }

SanitizerResult sanitizerSubscribe(Sanitizer_SubscriberHandle*, Sanitizer_CallbackFunc callback,
                                   void*) {
  subscriber = callback;
  return SANITIZER_SUCCESS;
}

SanitizerResult sanitizerAddPatchesFromFile(const char* path, CUcontext) {
  if (fails_as("refuses")) return SANITIZER_ERROR_NOT_SUPPORTED;
  return access(path, R_OK) == 0 ? SANITIZER_SUCCESS : SANITIZER_ERROR_INVALID_PARAMETER;
}

SanitizerResult sanitizerPatchModule(CUmodule) {
  is_patched = !fails_as("cannot-patch");
  return is_patched ? SANITIZER_SUCCESS : SANITIZER_ERROR_UNKNOWN;
}

SanitizerResult sanitizerUnpatchModule(CUmodule) {
  is_patched = false;
  return SANITIZER_SUCCESS;
}

SanitizerResult sanitizerSetLaunchCallbackData(Sanitizer_LaunchHandle, CUfunction,
                                               Sanitizer_StreamHandle, const void* data) {
  launch_data = data;
  return SANITIZER_SUCCESS;
}
