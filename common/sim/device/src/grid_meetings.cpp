/// @file
/// Threads that wait for each other: barriers and warp functions.

#include <unwind.h>

#include <algorithm>

#include "grid.hpp"

namespace streams::sim::executor {
namespace {

unsigned lowest_lane(std::uint32_t mask) { return __builtin_ctz(mask); }

// A hash of the calls that lead from the kernel's entry to the running code.
struct CallPath {
  std::uintptr_t entry = 0;
  std::uint64_t hash = 0;
};

_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* state) {
  constexpr std::uint64_t mixer = 0x9e3779b97f4a7c15U;
  CallPath& path = *static_cast<CallPath*>(state);
  if (_Unwind_GetRegionStart(frame) == path.entry) return _URC_END_OF_STACK;
  path.hash = (path.hash + _Unwind_GetIP(frame)) * mixer;
  return _URC_NO_REASON;
}

}  // namespace

void Grid::park(Parked& self) {
  const std::uint32_t lane_bit = 1U << lane();
  Warp& warp = warps_[thread_.rank / lanes];
  self.thread = thread_;
  warp.parked_lanes |= lane_bit;
  ++parked_count_;

  if (next_rank_ == block_threads_) {
    Parked& next = take_runnable();
    if (&next != &self) switch_context(self.context, next.context);
  } else {
    Context& stack = idle_stacks_.empty() ? fibers_.start(stacks_used_++) : *idle_stacks_.back();
    if (!idle_stacks_.empty()) idle_stacks_.pop_back();
    begin_thread();
    switch_context(self.context, stack);
  }

  --parked_count_;
  warp.parked_lanes &= ~lane_bit;
  thread_ = self.thread;
  thread_index = thread_.index;
  memory_.sites.is_sampling = memory_.sampler.turn_to(thread_.rank);
  check_clock();
}

Grid::Parked& Grid::take_runnable() {
  if (runnable_.empty() && !release_warps()) {
    if (polling_.empty()) release_barrier();
    runnable_.insert(runnable_.end(), polling_.begin(), polling_.end());
    polling_.clear();
  }
  Parked& next = *runnable_.front();
  runnable_.pop_front();
  return next;
}

Votes Grid::wait_at_barrier(bool vote) {
  Parked self;
  self.value = vote ? 1 : 0;
  at_barrier_.push_back(&self);
  ++thread_.clock.operations;
  park(self);
  return votes_;
}

void Grid::release_barrier() {
  for (const Warp& warp : warps_) {
    if (warp.waiting_lanes == 0) continue;
    thread_index = warp.waiting[lowest_lane(warp.waiting_lanes)]->thread.index;
    set_fault(cudaErrorLaunchTimeout,
              "would wait for ever in a warp function, because its mask names lanes that wait "
              "somewhere else");
    stop();
  }
  ++result_.work.barriers;
  memory_.sampler.pass_barrier();
  votes_ = {0, static_cast<int>(at_barrier_.size())};
  std::chrono::nanoseconds latest{};
  for (const Parked* parked : at_barrier_) {
    votes_.yes += static_cast<int>(parked->value);
    latest = std::max(latest, parked->thread.clock.waited);
  }
  // In their order, so that their accesses form runs.
  const auto by_rank = [](const Parked* a, const Parked* b) {
    return a->thread.rank < b->thread.rank;
  };
  if (!std::is_sorted(at_barrier_.begin(), at_barrier_.end(), by_rank)) {
    std::sort(at_barrier_.begin(), at_barrier_.end(), by_rank);
  }
  for (Parked* parked : at_barrier_) {
    parked->thread.clock.waited = latest;
    runnable_.push_back(parked);
  }
  at_barrier_.clear();
}

Meeting Grid::meet_in_warp(std::uint32_t mask, long long value) {
  Warp& warp = warps_[thread_.rank / lanes];
  Parked self;
  self.mask = mask;
  self.value = value;
  warp.waiting[lane()] = &self;
  warp.waiting_lanes |= 1U << lane();
  ++thread_.clock.operations;
  park(self);
  return {self.present, &warp.values};
}

std::uint32_t Grid::active_lanes() {
  CallPath path{reinterpret_cast<std::uintptr_t>(launch_->kernel->code->run)};
  _Unwind_Backtrace(add_frame, &path);
  return meet_in_warp(0, static_cast<long long>(path.hash)).present;
}

// Lanes that have ended are not waited for.
bool Grid::release_warps() {
  for (Warp& warp : warps_) {
    const std::uint32_t alive = warp.parked_lanes;
    for (std::uint32_t left = warp.waiting_lanes; left != 0;) {
      const Parked& first = *warp.waiting[lowest_lane(left)];
      const std::uint32_t mask = first.mask;
      std::uint32_t present = 0;
      for (std::uint32_t rest = left; rest != 0; rest &= rest - 1) {
        const Parked& other = *warp.waiting[lowest_lane(rest)];
        const bool joins = other.mask == mask && (mask != 0 || other.value == first.value);
        if (joins) present |= 1U << lowest_lane(rest);
      }
      left &= ~present;
      if ((mask & alive & ~present) == 0) release_lanes(warp, present);
    }
  }
  return !runnable_.empty();
}

void Grid::release_lanes(Warp& warp, std::uint32_t present) {
  ++result_.work.exchanges;
  std::chrono::nanoseconds latest{};
  for (std::uint32_t rest = present; rest != 0; rest &= rest - 1) {
    latest = std::max(latest, warp.waiting[lowest_lane(rest)]->thread.clock.waited);
  }
  for (std::uint32_t rest = present; rest != 0; rest &= rest - 1) {
    Parked& parked = *warp.waiting[lowest_lane(rest)];
    warp.values[lowest_lane(rest)] = parked.value;
    parked.present = present;
    parked.thread.clock.waited = latest;
    runnable_.push_back(&parked);
  }
  warp.waiting_lanes &= ~present;
}

void Grid::keep_lanes_in_step() {
  Parked self;
  runnable_.push_back(&self);
  park(self);
}

}  // namespace streams::sim::executor
