/// @file
/// Green contexts: splitting a device's multiprocessors, and streams that use only some of them.
#include <algorithm>
#include <tuple>

#include "api/driver.hpp"

namespace streams::sim {
namespace {

CUdevResource resource_of(const Multiprocessors& range, bool is_split) {
  const int generation = machine().device.compute_major;
  const unsigned alignment = generation >= 9 ? 8 : 2;
  const unsigned least = generation == 8 ? 4 : alignment;
  return {CU_DEV_RESOURCE_TYPE_SM,
          {range.device, range.first, is_split},
          {range.count, least, alignment}};
}

void require_multiprocessors(CUdevResourceType type) {
  require(type == CU_DEV_RESOURCE_TYPE_SM, cudaErrorInvalidResourceType);
}

/// The size of the groups that a split makes.
unsigned group_size(const CUdevSmResource& whole, unsigned flags, unsigned least) {
  constexpr unsigned known = CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING |
                             CU_DEV_SM_RESOURCE_SPLIT_MAX_POTENTIAL_CLUSTER_SIZE;
  require((flags & ~known) == 0);
  require(least <= whole.smCount, "it asks for more multiprocessors than there are to split",
          cudaErrorInvalidResourceConfiguration);
  const bool is_fine = (flags & CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING) != 0;
  const unsigned step = is_fine ? 2 : whole.smCoscheduledAlignment;
  const unsigned size = std::max(least, is_fine ? step : whole.minSmPartitionSize);
  return std::min((size + step - 1) / step * step, whole.smCount);
}

const Multiprocessors& green_at(CUgreenCtx handle) {
  const Multiprocessors* const found = context().green_contexts.find(handle);
  require(found != nullptr, "the green context has been destroyed, or was never created",
          cudaErrorContextIsDestroyed);
  return *found;
}

/// Contexts that were made of the same multiprocessors share them.
trace::Partition partition_of(const Multiprocessors& range) {
  static auto* const numbers = new std::map<std::tuple<int, unsigned, unsigned>, std::uint16_t>;
  const auto entry =
      numbers->try_emplace({range.device, range.first, range.count}, numbers->size() + 1).first;
  return {entry->second, static_cast<std::uint16_t>(range.count)};
}

}  // namespace

extern "C" {

CUresult cuDeviceGetDevResource(CUdevice device, CUdevResource* resource, CUdevResourceType type) {
  return driver_api(__func__, [&](Call&) {
    require_device(device);
    require_multiprocessors(type);
    output(resource) =
        resource_of({device, 0, static_cast<unsigned>(machine().device.multiprocessors)}, false);
  });
}

CUresult cuDevSmResourceSplitByCount(CUdevResource* groups, unsigned* count,
                                     const CUdevResource* input, CUdevResource* rest,
                                     unsigned flags, unsigned least) {
  return driver_api(__func__, [&](Call&) {
    const CUdevResource whole = output(input);  // The program may let a result take its place.
    require_multiprocessors(whole.type);
    require(!whole._internal.is_split,
            "what a split gave must become a green context before it is split again",
            cudaErrorInvalidResourceConfiguration);
    const unsigned size = group_size(whole.sm, flags, least);
    require(size > 0);
    const unsigned most = whole.sm.smCount / size;
    output(count) = groups == nullptr ? most : std::min(most, output(count));
    if (groups == nullptr) return;
    const auto part = [&](unsigned start, unsigned length) {
      const Multiprocessors range{whole._internal.device, whole._internal.first + start, length};
      return length > 0 ? resource_of(range, true) : CUdevResource{};
    };
    for (unsigned i = 0; i < *count; ++i) groups[i] = part(i * size, size);
    if (rest != nullptr) *rest = part(*count * size, whole.sm.smCount - (*count * size));
  });
}

CUresult cuDevResourceGenerateDesc(CUdevResourceDesc* description, CUdevResource* resources,
                                   unsigned count) {
  return driver_api(__func__, [&](Call&) {
    require(resources != nullptr && count > 0);
    Multiprocessors all{resources[0]._internal.device, resources[0]._internal.first, 0};
    for (unsigned i = 0; i < count; ++i) {
      require_multiprocessors(resources[i].type);
      all.first = std::min(all.first, resources[i]._internal.first);
      all.count += resources[i].sm.smCount;
      require(resources[i]._internal.device == all.device &&
                  all.count <= static_cast<unsigned>(machine().device.multiprocessors),
              "its resources must come from one split", cudaErrorInvalidResourceConfiguration);
    }
    output(description) = context().resource_descriptions.add(all);
  });
}

CUresult cuGreenCtxCreate(CUgreenCtx* green, CUdevResourceDesc description, CUdevice device,
                          unsigned flags) {
  return driver_api(__func__, [&](Call& call) {
    require_device(device);
    call.use_device();
    require(flags == CU_GREEN_CTX_DEFAULT_STREAM, "its flags must be CU_GREEN_CTX_DEFAULT_STREAM");
    const Multiprocessors* const range = context().resource_descriptions.find(description);
    require(range != nullptr && range->device == device);
    output(green) = context().green_contexts.add(*range);
  });
}

CUresult cuGreenCtxGetDevResource(CUgreenCtx green, CUdevResource* resource,
                                  CUdevResourceType type) {
  return driver_api(__func__, [&](Call&) {
    require_multiprocessors(type);
    output(resource) = resource_of(green_at(green), false);
  });
}

CUresult cuGreenCtxStreamCreate(CUstream* stream, CUgreenCtx green, unsigned flags, int priority) {
  return driver_api(__func__, [&](Call& call) {
    call.use_device();
    const Multiprocessors& range = green_at(green);
    require(stream != nullptr);
    require(flags == CU_STREAM_NON_BLOCKING, "its flags must be CU_STREAM_NON_BLOCKING");
    Stream made = context().make_stream(range.device, trace::StreamKind::NonBlocking, priority,
                                        partition_of(range));
    made.green_context = green;
    *stream = context().streams.add(std::move(made));
    call.stream(*stream);
    call.pay(machine().call.create_stream);
  });
}

CUresult cuGreenCtxDestroy(CUgreenCtx green) {
  return driver_api(__func__, [&](Call& call) {
    call.use_device();
    static_cast<void>(green_at(green));
    context().green_contexts.erase(green);
  });
}

}  // extern "C"

}  // namespace streams::sim
