/// @file
/// What the Sanitizer API makes a kernel call before each of its accesses to global memory.
#include <sanitizer_patching.h>

#include "touch_table.hpp"

using streams::record::watch::Launch;
using streams::record::watch::TouchKind;

/// A load, a store or an atomic update.
extern "C" __device__ __noinline__ SanitizerPatchResult streams_on_access(void* data, uint64_t code,
                                                                          void* address,
                                                                          uint32_t bytes,
                                                                          uint32_t flags,
                                                                          const void* /*value*/) {
  const Launch launch(data);
  const bool reads = (flags & SANITIZER_MEMORY_DEVICE_FLAG_READ) != 0;
  const bool writes = (flags & SANITIZER_MEMORY_DEVICE_FLAG_WRITE) != 0;
  if (launch.ticket() == 0 || (flags & SANITIZER_MEMORY_DEVICE_FLAG_PREFETCH) != 0)
    return SANITIZER_PATCH_SUCCESS;
  TouchKind kind = writes ? TouchKind::Write : TouchKind::Read;
  if (reads && writes) {
    kind = TouchKind::Update;
  } else if (launch.is_volatile(code)) {
    kind = writes ? TouchKind::Store : TouchKind::Look;
  }
  launch.mark(reinterpret_cast<uint64_t>(address), bytes, kind);
  return SANITIZER_PATCH_SUCCESS;
}

/// An asynchronous copy into shared memory. One that only fills has no source.
extern "C" __device__ __noinline__ SanitizerPatchResult streams_on_copy_to_shared(
    void* data, uint64_t /*code*/, void* source, uint32_t /*target*/, uint32_t bytes) {
  if (source != nullptr)
    Launch(data).mark(reinterpret_cast<uint64_t>(source), bytes, TouchKind::Read);
  return SANITIZER_PATCH_SUCCESS;
}

/// Bulk tensor copies cannot be patched. The barrier in shared memory that they report to can.
extern "C" __device__ __noinline__ SanitizerPatchResult streams_on_barrier(
    void* data, uint64_t /*code*/, void* /*barrier*/, uint32_t /*kind*/, uint32_t /*count*/) {
  Launch(data).mark_partial();
  return SANITIZER_PATCH_SUCCESS;
}
