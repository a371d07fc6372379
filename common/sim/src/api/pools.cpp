/// @file
/// Stream-ordered allocation.
#include "api/pools.hpp"

#include "api/allocation.hpp"
#include "api/capture.hpp"
#include "api/memory_nodes.hpp"
#include "memory/arena.hpp"
#include "memory/written.hpp"
#include "tracing/loans.hpp"

namespace streams::sim {
namespace {

/// A pool's handle is its device's number, from here on.
constexpr std::uintptr_t first_pool_handle = 0x100;

int owner_of(Call& call, cudaMemPool_t handle) {
  call.use_device();
  const std::uintptr_t device = reinterpret_cast<std::uintptr_t>(handle) - first_pool_handle;
  require(device < context().devices.size());
  return static_cast<int>(device);
}

Pool& pool_of(Call& call, cudaMemPool_t handle) {
  return context().devices[owner_of(call, handle)].pool;
}

void allocate_in_stream(Call& call, void*& pointer, std::size_t bytes, Stream& stream) {
  pointer = nullptr;
  const bool is_captured = is_capturing(stream);
  if (!is_captured) forbid_unsafe_call();
  if (bytes == 0) return;
  if (is_captured) {
    const Pool& pool = context().devices[stream.device].pool;
    NodeWork work = allocation_work(call, bytes, stream.device, *pool.users);
    pointer = work.memory->pointer();
    return capture_node(call, stream, std::move(work));
  }
  const Pool::Grant grant =
      context().devices[stream.device].pool.allocate(bytes, stream.device, stream.id);
  require(grant.block != nullptr, cudaErrorMemoryAllocation);
  context().declare(*grant.block);
  call.record.kind = trace::CallKind::AllocateAsync;
  call.record.allocation = grant.block->id;
  pointer = reinterpret_cast<void*>(grant.block->address);
  call.commit();
  grant.block->allocated_by = call.record.id;
  call.enqueue(stream, grant.reused ? allocation_marker({grant.block->address, bytes}) : Marker{},
               grant.reused ? machine().call.pool_allocate : machine().call.pool_grow);
}

void free_in_stream(Call& call, void* pointer, Stream& stream) {
  const bool is_captured = is_capturing(stream);
  if (!is_captured) forbid_unsafe_call();
  if (pointer == nullptr) return;
  if (is_captured) {
    return capture_node(call, stream, free_work(call, pointer, stream.point.capture->graph));
  }
  Block& block = block_to_free(pointer, {Origin::Pool, Origin::Device, Origin::Graph});
  if (block.origin == Origin::Graph) {
    // The marker keeps the addresses for as long as earlier work may use them.
    Marker marker{false, [kept = free_graph_memory(call, block, trace::CallKind::FreeAsync)] {}};
    call.enqueue(stream, std::move(marker), machine().call.pool_allocate);
    return;
  }
  call.record.kind = trace::CallKind::FreeAsync;
  call.record.allocation = block.id;
  block.live = false;
  call.commit();
  block.freed_by = call.record.id;
  if (block.origin == Origin::Device) {
    call.enqueue(stream, Marker{false, [&block] { memory().release(block); }},
                 machine().call.pool_allocate);
    return;
  }
  call.enqueue(stream, Marker{}, machine().call.pool_allocate,
               [&block, id = stream.id](const WorkPtr& free) {
                 context().devices[block.device].pool.take_back(block, id, free);
               });
}

std::uint64_t& pool_attribute(Pool& pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold:
      return pool.release_threshold;
    case cudaMemPoolAttrReservedMemCurrent:
      return pool.reserved.current;
    case cudaMemPoolAttrReservedMemHigh:
      return pool.reserved.high;
    case cudaMemPoolAttrUsedMemCurrent:
      return pool.used.current;
    case cudaMemPoolAttrUsedMemHigh:
      return pool.used.high;
  }
  throw Failure{cudaErrorInvalidValue, ""};
}

}  // namespace

Marker allocation_marker(Window bytes) {
  return {false, [bytes] {
            poison(bytes);
            mark_unwritten(bytes);
          }};
}

int device_at(const cudaMemLocation& location) {
  require(location.type == cudaMemLocationTypeDevice);
  require_device(location.id);
  return location.id;
}

int device_of(const cudaMemPoolProps& properties) {
  require(properties.allocType == cudaMemAllocationTypePinned);
  if (properties.handleTypes != cudaMemHandleTypeNone) refuse("memory that processes share");
  if (properties.location.type > cudaMemLocationTypeDevice) refuse("pools of host memory");
  return device_at(properties.location);
}

void set_access(std::set<int>& users, int owner, const cudaMemAccessDesc* list, std::size_t count) {
  require(list != nullptr || count == 0);
  for (const cudaMemAccessDesc* access = list; access != list + count; ++access) {
    const int user = device_at(access->location);
    require(access->flags != cudaMemAccessFlagsProtRead, cudaErrorNotSupported);
    if (access->flags == cudaMemAccessFlagsProtReadWrite) {
      users.insert(user);
      continue;
    }
    require(access->flags == cudaMemAccessFlagsProtNone);
    require(user != owner, cudaErrorInvalidDevice);
    users.erase(user);
  }
}

void synchronize(Call& call, bool sleeps) {
  call.pay(machine().call.query);
  call.wait(sleeps);
  if (call.record.kind != trace::CallKind::EventSync) forget_downloads(call.record.stream);
  for (DeviceContext& device : context().devices) {
    const std::uint64_t reserved = device.pool.reserved.current;
    device.pool.trim(device.pool.release_threshold);
    if (device.pool.reserved.current < reserved) call.pay(machine().call.pool_trim);
  }
}

extern "C" {

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    allocate_in_stream(call, output(pointer), bytes, call.stream(stream));
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api(__func__, [&](Call& call) { free_in_stream(call, pointer, call.stream(stream)); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](Call&) {
    require_device(device);
    output(pool) = reinterpret_cast<cudaMemPool_t>(first_pool_handle + device);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return api(__func__, [&](Call& call) {
    Pool& pool = pool_of(call, handle);
    const std::uint64_t wanted = output(static_cast<std::uint64_t*>(value));
    const bool is_high_mark =
        attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    require(attribute == cudaMemPoolAttrReleaseThreshold || (is_high_mark && wanted == 0));
    pool_attribute(pool, attribute) = wanted;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api(__func__, [&](Call& call) {
    output(static_cast<std::uint64_t*>(value)) = pool_attribute(pool_of(call, pool), attribute);
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep) {
  return api(__func__, [&](Call& call) {
    Pool& trimmed = pool_of(call, pool);
    forbid_unsafe_call();
    trimmed.trim(bytes_to_keep);
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list, size_t count) {
  return api(__func__, [&](Call& call) {
    const int owner = owner_of(call, pool);
    set_access(*pool_of(call, pool).users, owner, list, count);
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return api(__func__, [&](Call& call) {
    const int owner = owner_of(call, pool);
    const int user = device_at(output(location));
    const bool has_access = user == owner || pool_of(call, pool).users->count(user) > 0;
    output(flags) = has_access ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

}  // extern "C"

}  // namespace streams::sim
