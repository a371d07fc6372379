/// @file
/// Allocating, registering and freeing memory, and asking about it.
#include "api/allocation.hpp"

#include <algorithm>

#include "api/call.hpp"
#include "api/capture.hpp"
#include "api/memory_nodes.hpp"
#include "tracing/loans.hpp"

namespace streams::sim {
namespace {

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

void announce(Call& call, Block& block, profile::Duration cost) {
  context().declare(block);
  call.record.kind = trace::CallKind::Allocate;
  call.record.allocation = block.id;
  call.commit();
  block.allocated_by = call.record.id;
  call.pay(cost);
}

void allocate(Call& call, void*& pointer, Origin origin, std::size_t bytes, unsigned flags = 0) {
  DeviceContext& device = call.use_device();
  pointer = nullptr;
  if (bytes == 0) return;
  forbid_unsafe_call();
  if (origin == Origin::Device &&
      bytes > machine().device.memory.bytes - memory().used_on(current_device)) {
    device.trim_pools();
  }
  Block* const block = memory().allocate(origin, bytes, current_device);
  if (block == nullptr) {
    throw Failure{cudaErrorMemoryAllocation,
                  "there is no room for " + std::to_string(bytes) + " bytes"};
  }
  block->flags = flags;
  pointer = reinterpret_cast<void*>(block->address);
  const profile::Calls& costs = machine().call;
  announce(call, *block, costs.allocate + costs.pin.time_for(origin == Origin::Pinned ? bytes : 0));
}

void free_block(Call& call, Block& block) {
  forbid_unsafe_call();
  if (block.origin == Origin::Graph) {
    free_graph_memory(call, block, trace::CallKind::Free);
    return call.pay(machine().call.free);
  }
  call.record.kind = trace::CallKind::Free;
  call.record.allocation = block.id;
  block.live = false;
  call.commit();
  block.freed_by = call.record.id;
  call.wait();
  const bool pinned = block.kind() == trace::MemoryKind::Pinned;
  const profile::Calls& costs = machine().call;
  const profile::Bandwidth speed = block.origin == Origin::Pinned ? costs.free_pinned : costs.unpin;
  const profile::Duration cost = costs.free + speed.time_for(pinned ? block.bytes : 0);
  if (block.origin == Origin::Pool) {
    context().devices[block.device].pools.at(block.pool).take_back(block, {}, nullptr);
  } else {
    memory().release(block);
  }
  call.pay(cost);
}

void register_memory(Call& call, void* pointer, std::size_t bytes, unsigned flags) {
  constexpr unsigned known =
      cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterReadOnly;
  call.use_device();
  forbid_unsafe_call();
  const Window window{address_of(pointer), bytes};
  require(pointer != nullptr && bytes > 0 && window.begin + bytes > window.begin &&
          (flags & ~known) == 0);
  require(arena_of(window.begin) == Arena::None);
  require(!memory().overlaps(window), cudaErrorHostMemoryAlreadyRegistered);
  Block& block = memory().adopt(Origin::Registered, window, current_device);
  block.flags = flags;
  watch_registered(window);
  announce(call, block, machine().call.allocate + machine().call.register_memory.time_for(bytes));
}

const Block& pinned_block(Call& call, const void* pointer) {
  call.use_device();
  const Block* const block = memory().find(address_of(pointer));
  require(block != nullptr && block->kind() == trace::MemoryKind::Pinned);
  return *block;
}

cudaPointerAttributes attributes_of(const void* pointer) {
  const Block* const block = memory().find(address_of(pointer));
  void* const same = const_cast<void*>(pointer);
  if (block == nullptr || !block->live)
    return {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
  switch (block->kind()) {
    case trace::MemoryKind::Pinned:
      return {cudaMemoryTypeHost, block->device, same, same};
    case trace::MemoryKind::Managed:
      return {cudaMemoryTypeManaged, block->device, same, same};
    default:
      return {cudaMemoryTypeDevice, block->device, same, nullptr};
  }
}

}  // namespace

Block& block_to_free(const void* pointer, std::initializer_list<Origin> origins) {
  Block* const block = block_holding(pointer, 0, "the pointer");
  if (block == nullptr ||
      std::find(origins.begin(), origins.end(), block->origin) == origins.end()) {
    trace::Fault fault{trace::FaultKind::WrongFree,
                       "ordinary host memory, which CUDA did not allocate"};
    if (block != nullptr) fault.detail = describe(*block);
    if (block != nullptr) fault.related = block->allocated_by;
    throw Failure{cudaErrorInvalidValue, "this call cannot free " + fault.detail, fault};
  }
  if (block->address != address_of(pointer)) {
    throw Failure{cudaErrorInvalidValue,
                  "the pointer is " + std::to_string(address_of(pointer) - block->address) +
                      " bytes into " + describe(*block) + ", not at its start"};
  }
  return *block;
}

Block* block_holding(const void* pointer, std::size_t bytes, const char* role) {
  const std::uintptr_t address = address_of(pointer);
  if (pointer == nullptr) throw Failure{cudaErrorInvalidValue, std::string(role) + " is null"};
  Block* const block = memory().find(address);
  if (block == nullptr && arena_of(address) == Arena::None) return nullptr;
  if (block == nullptr || !block->live) {
    trace::Fault fault{trace::FaultKind::Freed, "is given memory"};
    fault.related = memory().who_freed(address);
    const std::string what = role + (", " + hex(address));
    if (fault.related) throw Failure{cudaErrorInvalidValue, what + ", has been freed", fault};
    throw Failure{cudaErrorInvalidValue, what + ", lies outside every allocation"};
  }
  const std::size_t offset = address - block->address;
  if (offset > block->bytes || bytes > block->bytes - offset) {
    throw Failure{cudaErrorInvalidValue, role + (", " + std::to_string(bytes)) +
                                             " bytes at offset " + std::to_string(offset) +
                                             ", runs past the end of " + describe(*block)};
  }
  return block;
}

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return api(__func__, [&](Call& call) { allocate(call, output(pointer), Origin::Device, bytes); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return api(__func__, [&](Call& call) {
    constexpr std::size_t alignment = 512;
    std::size_t bytes = 0;
    output(pitch) = (width + alignment - 1) / alignment * alignment;
    require(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &bytes),
            cudaErrorMemoryAllocation);
    allocate(call, output(pointer), Origin::Device, bytes);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return api(__func__, [&](Call& call) { allocate(call, output(pointer), Origin::Pinned, bytes); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](Call& call) {
    constexpr unsigned known =
        cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    require((flags & ~known) == 0);
    allocate(call, output(pointer), Origin::Pinned, bytes, flags);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocate(call, output(pointer), Origin::Managed, bytes, flags);
  });
}

cudaError_t cudaFree(void* pointer) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    forbid_unsafe_call();
    if (pointer != nullptr)
      free_block(call, block_to_free(pointer, {Origin::Device, Origin::Managed, Origin::Pool,
                                               Origin::Graph}));
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    if (pointer != nullptr) free_block(call, block_to_free(pointer, {Origin::Pinned}));
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](Call& call) { register_memory(call, pointer, bytes, flags); });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    require(pointer != nullptr);
    require(memory().find(address_of(pointer)) != nullptr, cudaErrorHostMemoryNotRegistered);
    free_block(call, block_to_free(pointer, {Origin::Registered}));
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return api(__func__, [&](Call& call) {
    pinned_block(call, host_pointer);
    require(flags == 0);
    output(device_pointer) = host_pointer;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* host_pointer) {
  // With unified addressing all pinned memory is mapped.
  return api(__func__, [&](Call& call) {
    output(flags) = pinned_block(call, host_pointer).flags | cudaHostAllocMapped;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    output(attributes) = attributes_of(pointer);
  });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    const std::uint64_t total = machine().device.memory.bytes;
    if (total_bytes != nullptr) *total_bytes = total;
    if (free_bytes != nullptr) *free_bytes = total - memory().used_on(current_device);
  });
}

}  // extern "C"

}  // namespace streams::sim

namespace streams_sim {

using namespace streams::sim;

const void* declare_symbol(const volatile void* address, size_t bytes) {
  const RuntimeScope scope;
  const Window window{reinterpret_cast<std::uintptr_t>(address), bytes};
  if (!memory().overlaps(window)) memory().adopt(Origin::Symbol, window, 0);
  return const_cast<const void*>(address);
}

}  // namespace streams_sim
