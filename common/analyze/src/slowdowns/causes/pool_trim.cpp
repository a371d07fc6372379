/// @file
/// `pool-trim`: raise the pool's release threshold.
#include <fmt/format.h>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace pool_trim_parts {
namespace {

bool is_sync(const trace::Call& call) {
  return call.kind == CallKind::StreamSync || call.kind == CallKind::EventSync ||
         call.kind == CallKind::DeviceSync;
}

/// Finds the slow allocations of memory that the pool had before a sync, and those syncs.
std::vector<Suspect> find(const WorkList& list) {
  const trace::Trace& trace = list.analysis->trace;
  const Time slow = model::ticks(list.profile.call.pool_grow) / 8;
  std::vector<Suspect> suspects;
  std::uint64_t freed = 0;
  std::uint64_t given_back = 0;
  std::vector<const Step*> syncs;
  for (const Step& step : list.steps) {
    const trace::Call& call = step.call;
    if (is_sync(call) && freed > 0) {
      given_back += std::exchange(freed, 0);
      syncs.push_back(&step);
    }
    if (step.tasks.empty() || !call.allocation) continue;
    const std::uint64_t bytes = trace[*call.allocation].bytes;
    if (call.kind == CallKind::FreeAsync) freed += bytes;
    if (call.kind != CallKind::AllocateAsync || bytes > given_back) continue;
    given_back -= bytes;
    if (step.cost > slow) {
      suspects.emplace_back(step, step.cost);
      for (const Step* sync : syncs) suspects.emplace_back(*sync).leader = step.source;
    }
    syncs.clear();
  }
  return suspects;
}

void edit(WorkList& list, const Chosen& chosen) {
  for (Step& step : list.steps) {
    if (chosen(step) == nullptr) continue;
    if (!is_sync(step.call)) step.cost = model::ticks(list.profile.call.pool_allocate);
    step.after_earlier.then = {};
  }
}

Advice advise(const Example& it) {
  return {fmt::format("{} takes {}: at each sync the pool gives its free memory back to the "
                      "system, and then has to get it again.",
                      it.call(), it.delay()),
          "Let the pool keep it: set cudaMemPoolAttrReleaseThreshold to UINT64_MAX with "
          "cudaMemPoolSetAttribute, on the pool from cudaDeviceGetDefaultMemPool.",
          "18_stream_ordered_alloc"};
}

}  // namespace
}  // namespace pool_trim_parts

const Cause pool_trim{FindingId::PoolTrim, pool_trim_parts::find, pool_trim_parts::edit,
                      pool_trim_parts::advise};

}  // namespace streams::analyze
