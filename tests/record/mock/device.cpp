/// @file
/// The mock's callbacks, clock and activity records, and the driver's calls on memory.
#include "device.hpp"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <map>
#include <mutex>

namespace mock {
namespace {

using namespace streams::record;

struct Block {
  std::size_t bytes;
  CUpti_ActivityMemoryKind kind;
};

std::atomic<std::uint32_t> last_correlation{0};
thread_local std::uint32_t current_correlation = 0;
thread_local std::uintptr_t current_context = 1;
std::mutex device_mutex;
std::map<CUdeviceptr, Block> blocks;

/// Like the real driver, it hands a freed address out again.
CUdeviceptr allocate(std::size_t bytes, CUpti_ActivityMemoryKind kind) {
  CUdeviceptr address = 0x7e0000000000;
  for (const auto& [start, block] : blocks) {
    if (address + bytes <= start) break;
    address = (start + block.bytes + 511) / 512 * 512;
  }
  blocks[address] = {bytes, kind};
  return address;
}

std::uint8_t memory_kind(CUdeviceptr address) {
  for (const auto& [start, block] : blocks) {
    if (address - start < block.bytes) return block.kind;
  }
  return CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
}

template <typename Record>
void emit(const Record& record) {
  if (tools().activity != nullptr) tools().activity(&record, sizeof record, record.end);
}

template <typename Record>
CUresult run(Record record, CUstream handle, std::uint64_t nanoseconds, std::uint64_t node) {
  const std::lock_guard lock(device_mutex);
  CUstream_st& stream = stream_of(handle);
  record.start = std::max(now(), stream.busy_until);
  record.end = stream.busy_until = record.start + nanoseconds;
  record.correlationId = correlation();
  record.deviceId = (current_context % context_step) - 1;
  record.channelID = stream.channel;
  record.graphNodeId = node;
  emit(record);
  return CUDA_SUCCESS;
}

CUgraphNode capture(CUstream_st& stream, CUgraphNodeType type) {
  stream.frontier = {add_node(stream.capture, type, stream.frontier)};
  return stream.frontier[0];
}

void load(CUfunction kernel) {
  OverheadRecord record{CUPTI_ACTIVITY_KIND_OVERHEAD, CUPTI_ACTIVITY_OVERHEAD_LAZY_FUNCTION_LOADING,
                        CUPTI_ACTIVITY_OBJECT_THREAD};
  record.objectId.pt.threadId = syscall(SYS_gettid);
  record.correlationId = correlation();
  record.start = now();
  usleep(100);
  record.end = now();
  kernel->loaded = true;
  emit(record);
}

CUresult flat_copy(CUmemorytype to_type, CUdeviceptr to, CUmemorytype from_type, CUdeviceptr from,
                   std::size_t bytes, CUstream stream) {
  CUDA_MEMCPY3D what{};  // NOLINT(bugprone-invalid-enum-default-initialization)
  what.dstMemoryType = to_type;
  what.srcMemoryType = from_type;
  what.dstHost = reinterpret_cast<void*>(what.dstDevice = to);
  what.srcHost = reinterpret_cast<void*>(what.srcDevice = from);
  what.WidthInBytes = bytes;
  what.Height = what.Depth = 1;
  return copy(what, stream);
}

CUresult fill(CUdeviceptr address, std::size_t bytes, CUstream stream) {
  MemsetRecord record{CUPTI_ACTIVITY_KIND_MEMSET};
  record.bytes = bytes;
  record.memoryKind = memory_kind(address);
  return run(record, stream, 1000, 0);
}

CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

constexpr CUmemorytype on_host = CU_MEMORYTYPE_HOST;
constexpr CUmemorytype on_device = CU_MEMORYTYPE_DEVICE;

}  // namespace

Tools& tools() {
  static Tools instance;
  return instance;
}

std::uint64_t now() {
  if (tools().clock != nullptr) return tools().clock();
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::uint32_t correlation() { return current_correlation; }

void set_device(std::uint32_t device) { current_context = device + 1; }

CUcontext new_context() {
  static std::uintptr_t last = 1;
  CUcontext made = nullptr;
  CUcontext* place = &made;
  traced(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuCtxCreate_v2,
         static_cast<void*>(&place), [&] {
           made = reinterpret_cast<CUcontext>(current_context = last += context_step);
           return CUDA_SUCCESS;
         });
  return made;
}

CUresult traced(CUpti_CallbackDomain domain, CUpti_CallbackId id, void* parameters,
                const std::function<CUresult()>& body) {
  const std::uint32_t outer = current_correlation;
  if (outer == 0) current_correlation = ++last_correlation;
  CUpti_CallbackData data{CUPTI_API_ENTER};
  data.functionParams = parameters;
  data.context = reinterpret_cast<CUcontext>(current_context);
  data.contextUid = current_context;
  data.correlationId = current_correlation;
  if (tools().callback != nullptr) tools().callback(domain, id, &data);
  CUresult result = body();
  data.callbackSite = CUPTI_API_EXIT;
  data.functionReturnValue = &result;
  if (tools().callback != nullptr) tools().callback(domain, id, &data);
  current_correlation = outer;
  return result;
}

CUstream_st& stream_of(CUstream handle) {
  static CUstream_st default_stream;
  return reinterpret_cast<std::uintptr_t>(handle) <= 2 ? default_stream : *handle;
}

CUresult launch(CUfunction kernel, unsigned blocks_in_grid, unsigned threads, CUstream stream,
                void** arguments, std::uint64_t node) {
  if (threads > 1024) return CUDA_ERROR_INVALID_VALUE;
  if (stream_of(stream).capture != nullptr) {
    CUgraphNode captured = capture(stream_of(stream), CU_GRAPH_NODE_TYPE_KERNEL);
    captured->kernel = kernel;
    for (const std::size_t bytes : kernel->parameter_bytes) {
      captured->arguments.emplace_back(static_cast<const char*>(*arguments++), bytes);
    }
    for (std::string& value : captured->arguments)
      captured->argument_pointers.push_back(value.data());
    return CUDA_SUCCESS;
  }
  if (!kernel->loaded) load(kernel);
  KernelRecord record{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL};
  record.name = kernel->symbol;
  record.gridX = blocks_in_grid;
  record.blockX = threads;
  record.gridY = record.gridZ = record.blockY = record.blockZ = 1;
  record.registersPerThread = 40;
  return run(record, stream, kernel->nanoseconds, node);
}

CUresult copy(const CUDA_MEMCPY3D& what, CUstream stream, std::uint64_t node) {
  if (stream_of(stream).capture != nullptr) {
    capture(stream_of(stream), CU_GRAPH_NODE_TYPE_MEMCPY)->copy = what;
    return CUDA_SUCCESS;
  }
  CopyRecord record{CUPTI_ACTIVITY_KIND_MEMCPY};
  record.bytes = what.WidthInBytes * what.Height;
  record.srcKind = memory_kind(what.srcDevice);
  record.dstKind = memory_kind(what.dstDevice);
  return run(record, stream, 1000 + (record.bytes / 50), node);
}

void migrate(CUdeviceptr address, std::size_t bytes,
             CUpti_ActivityUnifiedMemoryMigrationCause cause) {
  MigrationRecord record{CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER,
                         CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD, bytes};
  record.start = now();
  record.end = record.start + 1000;
  record.address = address;
  record.flags = cause;
  emit(record);
}

}  // namespace mock

// cuda.h renames most of these to their current versions, such as cuMemAlloc_v2.

CUresult cuInit(unsigned /*flags*/) {
  const char* const path = std::getenv("CUDA_INJECTION64_PATH");
  void* const library = path == nullptr ? nullptr : dlopen(path, RTLD_NOW);
  if (library != nullptr) reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))();
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_ERROR_INVALID_VALUE ? "CUDA_ERROR_INVALID_VALUE" : nullptr;
  return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  TRACED(cuMemAlloc_v2, *address = mock::allocate(bytes, CUPTI_ACTIVITY_MEMORY_KIND_DEVICE),
         address, bytes);
}

CUresult cuMemAllocAsync(CUdeviceptr* address, size_t bytes, CUstream stream) {
  TRACED(cuMemAllocAsync, *address = mock::allocate(bytes, CUPTI_ACTIVITY_MEMORY_KIND_DEVICE),
         address, bytes, stream);
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned flags) {
  TRACED(cuMemAllocManaged, *address = mock::allocate(bytes, CUPTI_ACTIVITY_MEMORY_KIND_MANAGED),
         address, bytes, flags);
}

CUresult cuMemHostAlloc(void** address, size_t bytes, unsigned flags) {
  TRACED(
      cuMemHostAlloc,
      *address = reinterpret_cast<void*>(mock::allocate(bytes, CUPTI_ACTIVITY_MEMORY_KIND_PINNED)),
      address, bytes, flags);
}

CUresult cuMemFree(CUdeviceptr address) {
  TRACED(cuMemFree_v2, mock::blocks.erase(address), address);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  TRACED(cuMemFreeAsync, mock::blocks.erase(address), address, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  TRACED(
      cuMemcpyHtoD_v2,
      mock::flat_copy(mock::on_device, to, mock::on_host, mock::address_of(from), bytes, nullptr),
      to, from, bytes);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  TRACED(cuMemcpyHtoDAsync_v2,
         mock::flat_copy(mock::on_device, to, mock::on_host, mock::address_of(from), bytes, stream),
         to, from, bytes, stream);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  TRACED(cuMemcpyDtoHAsync_v2,
         mock::flat_copy(mock::on_host, mock::address_of(to), mock::on_device, from, bytes, stream),
         to, from, bytes, stream);
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* what, CUstream stream) {
  TRACED(cuMemcpy3DAsync_v2, mock::copy(*what, stream), what, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  TRACED(cuMemsetD32Async, mock::fill(to, count * 4, stream), to, value, count, stream);
}

CUresult cuMemPrefetchAsync_v2(CUdeviceptr address, size_t bytes, CUmemLocation where,
                               unsigned flags, CUstream stream) {
  TRACED(cuMemPrefetchAsync_v2,
         mock::migrate(address, bytes, CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_USER), address,
         bytes, where, flags, stream);
}
