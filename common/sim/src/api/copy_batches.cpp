/// @file
/// `cudaMemcpyBatchAsync`. Each copy is a call of its own in the trace.
#include <algorithm>

#include "api/capture.hpp"
#include "api/copies.hpp"
#include "api/transfer_plan.hpp"

namespace streams::sim {
namespace {

struct Batch {
  void* const* to;
  const void* const* from;
  const std::size_t* bytes;
  std::size_t count;
  const cudaMemcpyAttributes* attributes;
  const std::size_t* firsts;  ///< The first copy that each of the attributes applies to.
  std::size_t attribute_count;

  [[nodiscard]] CopyTask plan(std::size_t i, int device) const {
    return plan_copy(region_at(to[i], bytes[i]), region_at(from[i], bytes[i]), cudaMemcpyDefault,
                     device);
  }

  /// Whether a copy shares the first one's fixed costs. A GPU does the others one by one.
  [[nodiscard]] bool continues(std::size_t i, int device) const {
    if (i == 0 || bytes[i] == 0) return false;
    const CopyTask copy = plan(i, device);
    return copy.route.link != model::Engine::None && !is_pageable(copy.transfer);
  }

  /// The device starts only once the driver has gone through the whole list.
  [[nodiscard]] profile::Duration call_time(std::size_t i, int device) const {
    if (continues(i, device)) return {};
    profile::Duration time =
        bytes[i] == 0 ? machine().call.copy : call_time_of(plan(i, device).transfer);
    for (std::size_t later = 1; i == 0 && later < count; ++later) {
      if (continues(later, device)) time += machine().call.batch_copy;
    }
    return time;
  }

  [[nodiscard]] trace::SourceRead source_read(std::size_t i) const {
    const auto own = std::upper_bound(firsts, firsts + attribute_count, i) - firsts - 1;
    const cudaMemcpySrcAccessOrder order = attributes[own].srcAccessOrder;
    if (order == cudaMemcpySrcAccessOrderAny) return trace::SourceRead::Usual;
    return order == cudaMemcpySrcAccessOrderStream ? trace::SourceRead::InStream
                                                   : trace::SourceRead::AtCall;
  }
};

void check_attributes(const Batch& batch) {
  require(batch.attributes != nullptr && batch.firsts != nullptr && batch.attribute_count > 0,
          "every copy needs attributes");
  for (std::size_t i = 0; i < batch.attribute_count; ++i) {
    const std::size_t first = batch.firsts[i];
    require(first < batch.count && (i == 0 ? first == 0 : first > batch.firsts[i - 1]),
            "the attributes' indices must begin at 0, grow, and stay below the count of copies");
    const cudaMemcpySrcAccessOrder order = batch.attributes[i].srcAccessOrder;
    require(order >= cudaMemcpySrcAccessOrderStream && order <= cudaMemcpySrcAccessOrderAny,
            "every copy needs a srcAccessOrder");
  }
}

/// CUDA leaves the result undefined, and running them one after another would hide that.
void forbid_dependent_copies(const Batch& batch) {
  std::vector<std::tuple<std::uintptr_t, std::size_t, bool>> ends;  // Start, copy, and if written.
  for (std::size_t i = 0; i < batch.count; ++i) {
    if (batch.bytes[i] == 0) continue;
    ends.emplace_back(reinterpret_cast<std::uintptr_t>(batch.to[i]), i, true);
    ends.emplace_back(reinterpret_cast<std::uintptr_t>(batch.from[i]), i, false);
  }
  std::sort(ends.begin(), ends.end());
  using Reach = std::pair<std::uintptr_t, std::size_t>;  // The furthest end so far, and its copy.
  Reach written;
  Reach used;
  for (const auto& [start, copy, is_written] : ends) {
    if (const auto [end, other] = is_written ? used : written; start < end) {
      throw Failure{cudaErrorInvalidValue,
                    "copy " + std::to_string(copy) + " overlaps copy " + std::to_string(other) +
                        ", and the copies of a batch run in no certain order"};
    }
    const Reach reach{start + batch.bytes[copy], copy};
    used = std::max(used, reach);
    if (is_written) written = std::max(written, reach);
  }
}

void check_batch(const Batch& batch, const Stream& stream) {
  require(stream.kind != trace::StreamKind::Legacy, "a batch cannot go into the legacy stream");
  if (is_capturing(stream)) refuse("capturing a batch of copies");
  require(batch.to != nullptr && batch.from != nullptr && batch.bytes != nullptr &&
          batch.count > 0);
  check_attributes(batch);
  for (std::size_t i = 0; i < batch.count; ++i) {
    if (batch.bytes[i] > 0) static_cast<void>(batch.plan(i, stream.device));
  }
  forbid_dependent_copies(batch);
}

}  // namespace

extern "C" cudaError_t cudaMemcpyBatchAsync(void* const* to, const void* const* from,
                                            const size_t* bytes, size_t count,
                                            cudaMemcpyAttributes* attributes, size_t* firsts,
                                            size_t attribute_count, cudaStream_t handle) {
  const Batch batch{to, from, bytes, count, attributes, firsts, attribute_count};
  const void* const caller = per_thread_caller;
  std::size_t next = 0;
  cudaError_t status = cudaSuccess;
  do {
    per_thread_caller = caller;
    status = api(__func__, [&](Call& call) {
      Stream& stream = call.stream(handle);
      if (next == 0) check_batch(batch, stream);
      const profile::Duration cost = batch.call_time(next, stream.device);
      if (bytes[next] == 0) return call.pay(cost);
      call.record.source_read = batch.source_read(next);
      CopyTask task = batch.plan(next, stream.device);
      call.record.continues_batch = task.continues_batch = batch.continues(next, stream.device);
      enqueue_copy(call, stream, std::move(task), cost);
    });
  } while (status == cudaSuccess && ++next < count);
  return status;
}

}  // namespace streams::sim
