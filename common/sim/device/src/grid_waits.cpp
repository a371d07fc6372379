/// @file
/// Threads that wait for a clock or a flag. thread_clock.hpp explains the method.

#include <algorithm>
#include <utility>

#include "grid.hpp"

namespace streams::sim::executor {
namespace {

using std::chrono::nanoseconds;

constexpr nanoseconds clock_read_time{10};
constexpr nanoseconds poll_time{200};
constexpr std::chrono::minutes longest_wait{10};
constexpr unsigned unhurried_rounds = 64;
constexpr int steps_per_wait = 256;
// Until a grid has spent this many rounds, each of its threads works its wait out for itself.
constexpr std::uint64_t rounds_before_hints = 20'000;

nanoseconds time_for(std::uint64_t cycles, int clock_mhz) {
  return nanoseconds(cycles * 1000 / clock_mhz);
}

void follow_hint(WaitHints& all, OpenLoop& loop, ThreadClock& clock, const void* code) {
  ++all.rounds;
  if (loop.waiting_rounds == 1) loop.ordinal = clock.waits++;
  if (loop.ordinal >= all.hints.size()) return;
  WaitHints::Hint& hint = all.hints[loop.ordinal];
  if (hint.loop != code || (hint.is_doubtful && loop.waiting_rounds == 1)) hint = {code};

  const nanoseconds began(loop.began);
  const nanoseconds so_far = clock.last_read - began;
  hint.is_doubtful =
      loop.waiting_rounds == 1 && all.rounds > rounds_before_hints && hint.unfinished > so_far;
  if (hint.is_doubtful) {
    clock.skip_to = began + hint.unfinished;
    loop.waiting_rounds = unhurried_rounds;
  } else if (loop.waiting_rounds > unhurried_rounds) {
    hint.unfinished = std::max(hint.unfinished, so_far);
  }
}

}  // namespace

nanoseconds Grid::read_clock() {
  ThreadClock& clock = thread_->clock;
  clock.last_read = clock.waited = std::max(clock.waited, clock.skip_to);
  clock.signs.read_clock = true;
  sleep(clock_read_time);
  return environment_.start + clock.last_read + time_for(clock.operations, clock_mhz());
}

void Grid::sleep(nanoseconds length) {
  if (length.count() != 0) is_plain_block_ = false;
  thread_->clock.waited += length;
  check_clock();
}

[[gnu::noinline]] void Grid::run_ahead() {
  memory_.forget_global_regions();
  if (thread_->clock.waited <= longest_wait) return;
  KernelFault& fault =
      set_fault(cudaErrorLaunchTimeout, "was still waiting after 10 minutes of simulated time");
  if (next_block_ < end_block_) {
    fault.message +=
        " (the simulator runs a grid's blocks in order, so a block cannot wait for a later one)";
  }
  fault.instruction = endless_poll_;
  fault.is_deadlock = endless_poll_ != nullptr;
  stop();
}

void Grid::catch_up() {
  if (thread_->clock.waited <= reached_) return;
  settle();
  reached_ = thread_->clock.waited;
  memory_.sites.close_all();  // Another grid may run the same kernel meanwhile.
  kernel_wait_until(reached_, endless_poll_);
  memory_.footprint.resume();
  counted_operations = 0;
}

bool Grid::note_poll(Space space, const void* address, std::uint64_t value, const void* caller) {
  constexpr std::uint64_t mixer = 0x9e3779b97f4a7c15U;
  const std::uint64_t mixed = ((value * mixer) ^ reinterpret_cast<std::uintptr_t>(address)) * mixer;
  const auto hash = static_cast<std::uint32_t>(mixed >> 32U) | 1U;

  ThreadClock& clock = thread_->clock;
  if (std::find(clock.polled.begin(), clock.polled.end(), hash) == clock.polled.end()) {
    clock.polled[clock.polls++ % clock.polled.size()] = hash;
    clock.signs.saw_new_value = true;
    endless_poll_ = nullptr;
    return false;
  }
  clock.signs.saw_same_value = true;
  last_poll_ = caller;
  clock.signs.polled_host = space == Space::Pinned;
  if (space != Space::Shared) clock.owed += poll_time;
  return true;
}

void Grid::begin_round(OpenLoop& loop, unsigned operations, const void* caller) {
  ThreadClock& clock = thread_->clock;
  const WaitSigns signs = std::exchange(clock.signs, {});
  const bool holds_no_other_loop = std::exchange(clock.loop, &loop) == &loop;
  if (!loop.has_begun || !holds_no_other_loop || !signs.is_waiting()) {
    clock.operations += operations;
    loop = {true, 0, 0, clock.waited.count(), clock.waited.count(), clock.operations};
    return;
  }
  ++loop.waiting_rounds;
  is_plain_block_ = false;
  endless_poll_ = signs.read_clock ? nullptr : last_poll_;
  clock.waited += time_for(clock.operations - loop.operations, clock_mhz());
  clock.operations = loop.operations;
  if (loop.waiting_rounds > unhurried_rounds) {
    const long long step = (loop.round_began - loop.began) / steps_per_wait;
    clock.waited = std::max(clock.waited, nanoseconds(loop.round_began + std::max(step, 10LL)));
  }
  loop.round_began = clock.waited.count();
  if (signs.read_clock) follow_hint(hints_, loop, clock, caller);
  if (signs.saw_same_value) {
    // What it polls may change at any time that the simulation has not reached yet.
    clock.skip_to = std::min(clock.skip_to, reached_);
    const bool is_power_of_two = (loop.waiting_rounds & (loop.waiting_rounds - 1)) == 0;
    if (!signs.polled_host || is_power_of_two) let_others_poll();
  }
  check_clock();
}

}  // namespace streams::sim::executor
