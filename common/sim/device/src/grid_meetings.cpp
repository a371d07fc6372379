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

[[gnu::always_inline]] inline Turn Grid::park() {
  if (!thread_->has_parked) {
    thread_->has_parked = true;
    warps_[thread_->rank / lanes].parked_lanes |= 1U << lane();
    ++parked_count_;
  }
  return next_rank_ == block_threads_ ? resume_next() : begin_on_another_stack();
}

Context& Grid::take_runnable() {
  Thread& next = runnable_.pop();
  thread_ = &next;
  thread_index = next.index;
  return next.context;
}

Turn Grid::resume_next() {
  if (runnable_.empty()) find_runnable();
  Context& from = thread_->context;
  Context& to = take_runnable();
  memory_.sites.set_sampling(memory_.sampler.turn_to(thread_->rank));
  check_clock();
  return turn_between(from, to);
}

Turn Grid::pass_on() {
  thread_->clock.operations += std::exchange(counted_operations, 0);
  Context& from = thread_->context;
  const Turn turn = turn_between(from, take_runnable());
  memory_.sites.is_muted = false;  // Where that call switches, a GridCall may have led back here.
  return turn;
}

// The next thread may go on in the program's own code.
void Grid::wait(Turn turn) {
  memory_.sites.is_muted = false;
  hand_over(turn);
  memory_.sites.is_muted = true;
}

[[gnu::noinline]] void Grid::find_runnable() {
  if (release_warps()) return;
  if (polling_.empty()) release_barrier();
  while (!polling_.empty()) runnable_.push(&polling_.pop());
}

void Grid::join_barrier(bool vote) {
  const unsigned place = barrier_.votes.all++;
  barrier_.threads[place] = thread_;
  if (thread_->rank != place) barrier_.is_irregular = true;
  barrier_.votes.yes += vote ? 1 : 0;
  ++thread_->clock.operations;
}

Turn Grid::arrive_at_barrier(bool vote) {
  join_barrier(vote);
  return park();
}

Turn Grid::pass_on_at_barrier() {
  join_barrier(false);
  return pass_on();
}

void Grid::release_barrier() {
  for (const Warp& warp : warps_) {
    if (warp.waiting_lanes == 0) continue;
    thread_index = warp.waiting[lowest_lane(warp.waiting_lanes)]->index;
    set_fault(cudaErrorLaunchTimeout,
              "would wait for ever in a warp function, because its mask names lanes that wait "
              "somewhere else");
    stop();
  }
  ++result_.work.barriers;
  memory_.sampler.pass_barrier();
  votes_ = std::exchange(barrier_.votes, {});
  Thread** const first = barrier_.threads.data();
  Thread** const end = first + votes_.all;
  if (std::exchange(barrier_.is_irregular, false) || !is_plain_block_) {
    std::chrono::nanoseconds latest{};
    std::for_each(first, end,
                  [&](const Thread* thread) { latest = std::max(latest, thread->clock.waited); });
    std::for_each(first, end, [&](Thread* thread) { thread->clock.waited = latest; });
    // In their order, so that their accesses form runs.
    const auto by_rank = [](const Thread* a, const Thread* b) { return a->rank < b->rank; };
    if (!std::is_sorted(first, end, by_rank)) std::sort(first, end, by_rank);
  }
  runnable_.assign(first, votes_.all);
}

void Grid::join_warp(std::uint32_t mask, long long value) {
  Warp& warp = warps_[thread_->rank / lanes];
  thread_->mask = mask;
  thread_->value = value;
  warp.waiting[lane()] = thread_;
  warp.waiting_lanes |= 1U << lane();
  ++thread_->clock.operations;
}

Turn Grid::arrive_in_warp(std::uint32_t mask, long long value) {
  join_warp(mask, value);
  return park();
}

Turn Grid::pass_on_in_warp(std::uint32_t mask, long long value) {
  join_warp(mask, value);
  return pass_on();
}

std::uint32_t Grid::active_lanes() {
  CallPath path{reinterpret_cast<std::uintptr_t>(launch_->kernel->code->run)};
  _Unwind_Backtrace(add_frame, &path);
  wait(arrive_in_warp(0, static_cast<long long>(path.hash)));
  return thread_->present;
}

// Lanes that have ended are not waited for.
bool Grid::release_warps() {
  for (Warp& warp : warps_) {
    const std::uint32_t alive = warp.parked_lanes;
    for (std::uint32_t left = warp.waiting_lanes; left != 0;) {
      const Thread& first = *warp.waiting[lowest_lane(left)];
      const std::uint32_t mask = first.mask;
      std::uint32_t present = 0;
      for (std::uint32_t rest = left; rest != 0; rest &= rest - 1) {
        const Thread& other = *warp.waiting[lowest_lane(rest)];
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
  for (std::uint32_t rest = is_plain_block_ ? 0 : present; rest != 0; rest &= rest - 1) {
    latest = std::max(latest, warp.waiting[lowest_lane(rest)]->clock.waited);
  }
  for (std::uint32_t rest = present; rest != 0; rest &= rest - 1) {
    Thread& parked = *warp.waiting[lowest_lane(rest)];
    warp.values[lowest_lane(rest)] = parked.value;
    parked.present = present;
    parked.clock.waited = latest;
    runnable_.push(&parked);
  }
  warp.waiting_lanes &= ~present;
}

void Grid::keep_lanes_in_step() {
  runnable_.push(thread_);
  wait(park());
}

void Grid::let_others_poll() {
  polling_.push(thread_);
  wait(park());
}

}  // namespace streams::sim::executor
