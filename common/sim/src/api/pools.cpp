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

/// Where a pool is. Its handle is the two numbers side by side, and never 0.
struct PoolPlace {
  static constexpr std::uintptr_t most_devices = 0x100;

  int device = 0;
  std::uint32_t key = 0;

  [[nodiscard]] Pool& pool() const { return context().devices[device].pools.at(key); }
  [[nodiscard]] cudaMemPool_t handle() const {
    return reinterpret_cast<cudaMemPool_t>(((key + 1) * most_devices) + device);
  }
};

PoolPlace current_pool(int device) {
  require_device(device);
  return {device, context().devices[device].current_pool};
}

PoolPlace place_of(Call& call, cudaMemPool_t handle) {
  call.use_device();
  const auto bits = reinterpret_cast<std::uintptr_t>(handle);
  const PoolPlace place{static_cast<int>(bits % PoolPlace::most_devices),
                        static_cast<std::uint32_t>((bits / PoolPlace::most_devices) - 1)};
  require(place.device < static_cast<int>(context().devices.size()) &&
              context().devices[place.device].pools.count(place.key) > 0 &&
              !place.pool().is_destroyed,
          "the pool has been destroyed, or was never created");
  return place;
}

Pool& pool_of(Call& call, cudaMemPool_t handle) { return place_of(call, handle).pool(); }

void allocate_in_stream(Call& call, void*& pointer, std::size_t bytes, PoolPlace place,
                        Stream& stream) {
  pointer = nullptr;
  const bool is_captured = is_capturing(stream);
  if (!is_captured) forbid_unsafe_call();
  if (bytes == 0) return;
  if (is_captured) {
    NodeWork work = allocation_work(call, bytes, place.device, *place.pool().users);
    pointer = work.memory->pointer();
    return capture_node(call, stream, std::move(work));
  }
  const Pool::Grant grant = place.pool().allocate(bytes, place.device, stream.id);
  require(grant.block != nullptr, cudaErrorMemoryAllocation);
  grant.block->pool = place.key;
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
                 PoolPlace{block.device, block.pool}.pool().take_back(block, id, free);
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
    default:
      throw Failure{cudaErrorInvalidValue, ""};
  }
}

/// The attributes that are an `int`; null for the others.
int* reuse_policy(Pool& pool, cudaMemPoolAttr attribute) {
  if (attribute == cudaMemPoolReuseFollowEventDependencies) return &pool.follows_events;
  if (attribute == cudaMemPoolReuseAllowInternalDependencies) return &pool.adds_dependencies;
  return attribute == cudaMemPoolReuseAllowOpportunistic ? &pool.is_opportunistic : nullptr;
}

/// @returns how many of the device's pools gave memory back.
int trim_after_sync(DeviceContext& device) {
  int trimmed = 0;
  for (auto entry = device.pools.begin(); entry != device.pools.end();) {
    Pool& pool = entry->second;
    const std::uint64_t reserved = pool.reserved.current;
    pool.note_sync();
    pool.trim(pool.release_threshold);
    if (pool.reserved.current < reserved) ++trimmed;
    entry = pool.is_destroyed && pool.reserved.current == 0 ? device.pools.erase(entry)
                                                            : std::next(entry);
  }
  return trimmed;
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
    if (const int trimmed = trim_after_sync(device)) call.pay(machine().call.pool_trim * trimmed);
  }
}

extern "C" {

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t handle) {
  return api(__func__, [&](Call& call) {
    Stream& stream = call.stream(handle);
    allocate_in_stream(call, output(pointer), bytes, current_pool(stream.device), stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t handle) {
  return api(__func__, [&](Call& call) {
    Stream& stream = call.stream(handle);
    allocate_in_stream(call, output(pointer), bytes, place_of(call, pool), stream);
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api(__func__, [&](Call& call) { free_in_stream(call, pointer, call.stream(stream)); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](Call&) {
    require_device(device);
    output(pool) = PoolPlace{device}.handle();
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](Call&) { output(pool) = current_pool(device).handle(); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api(__func__, [&](Call& call) {
    require_device(device);
    const PoolPlace place = place_of(call, pool);
    require(place.device == device, "the pool belongs to another device");
    context().devices[device].current_pool = place.key;
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api(__func__, [&](Call& call) {
    call.use_device();
    const PoolPlace place{device_of(output(properties)), context().next_pool++};
    output(pool) = place.handle();
    context().devices[place.device].pools[place.key].most_bytes = properties->maxSize;
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api(__func__, [&](Call& call) {
    const PoolPlace place = place_of(call, pool);
    require(place.key != 0, "a device's default pool cannot be destroyed");
    place.pool().is_destroyed = true;
    place.pool().release_threshold = 0;
    place.pool().trim(0);
    std::uint32_t& current = context().devices[place.device].current_pool;
    if (current == place.key) current = 0;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return api(__func__, [&](Call& call) {
    Pool& pool = pool_of(call, handle);
    if (int* const policy = reuse_policy(pool, attribute)) {
      *policy = output(static_cast<int*>(value)) != 0 ? 1 : 0;
      return;
    }
    const std::uint64_t wanted = output(static_cast<std::uint64_t*>(value));
    const bool is_high_mark =
        attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    require(attribute == cudaMemPoolAttrReleaseThreshold || (is_high_mark && wanted == 0));
    pool_attribute(pool, attribute) = wanted;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return api(__func__, [&](Call& call) {
    Pool& pool = pool_of(call, handle);
    if (const int* const policy = reuse_policy(pool, attribute)) {
      output(static_cast<int*>(value)) = *policy;
    } else {
      output(static_cast<std::uint64_t*>(value)) = pool_attribute(pool, attribute);
    }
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
    const PoolPlace place = place_of(call, pool);
    set_access(*place.pool().users, place.device, list, count);
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return api(__func__, [&](Call& call) {
    const PoolPlace place = place_of(call, pool);
    const int user = device_at(output(location));
    const bool has_access = user == place.device || place.pool().users->count(user) > 0;
    output(flags) = has_access ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

}  // extern "C"

}  // namespace streams::sim
