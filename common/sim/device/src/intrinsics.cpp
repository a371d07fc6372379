/// @file
/// The functions that device code calls, in terms of the running grid.

#include <algorithm>
#include <cassert>
#include <cstdarg>
#include <cstdio>
#include <ctime>
#include <string>

#include "grid.hpp"
#include "sim/device_threads.h"

namespace executor = streams::sim::executor;
using executor::GridCall;

long long clock64() noexcept {
  const GridCall grid;
  return grid->read_clock().count() * grid->clock_mhz() / 1000;
}

void __nanosleep(unsigned nanoseconds) noexcept {
  constexpr unsigned longest = 1'000'000;  // a GPU's limit
  GridCall()->sleep(std::chrono::nanoseconds(std::min(nanoseconds, longest)));
}

void __trap() noexcept {
  const GridCall grid;
  grid->set_fault(cudaErrorLaunchFailure, "called __trap()");
  grid->stop();
}

void __threadfence() noexcept {
  if (executor::running_grid != nullptr) executor::running_grid->memory().has_fenced = true;
}

namespace {

executor::Votes vote_at_barrier(int predicate) {
  const GridCall grid;
  grid->wait(grid->arrive_at_barrier(predicate != 0));
  return grid->votes();
}

}  // namespace

int __syncthreads_count(int predicate) noexcept { return vote_at_barrier(predicate).yes; }

int __syncthreads_or(int predicate) noexcept { return __syncthreads_count(predicate) > 0 ? 1 : 0; }

int __syncthreads_and(int predicate) noexcept {
  const auto votes = vote_at_barrier(predicate);
  return votes.yes == votes.all ? 1 : 0;
}

unsigned __activemask() noexcept { return GridCall()->active_lanes(); }

namespace streams_sim {
namespace {

long long combined(long long a, long long b, Combine how) {
  switch (how) {
    case Combine::Add:
      return a + b;
    case Combine::Min:
      return std::min(a, b);
    case Combine::Max:
      return std::max(a, b);
    case Combine::And:
      return a & b;
    case Combine::Xor:
      return a ^ b;
    default:
      return a | b;
  }
}

bool can_pass_on() {
  return executor::running_grid != nullptr && executor::running_grid->can_pass_on();
}

[[gnu::noinline, gnu::flatten]] Turn park_at_barrier() noexcept {
  return GridCall()->arrive_at_barrier(false);
}

[[gnu::noinline, gnu::flatten]] Turn park_in_warp(unsigned mask, long long value) noexcept {
  return GridCall()->arrive_in_warp(mask, value);
}

std::string format_text(const char* format, std::va_list arguments) {
  std::va_list again;
  va_copy(again, arguments);
  std::string text(std::max(std::vsnprintf(nullptr, 0, format, arguments), 0), '\0');
  std::vsnprintf(text.data(), text.size() + 1, format, again);
  va_end(again);
  return text;
}

}  // namespace

[[gnu::flatten]] Turn next_thread() noexcept { return GridCall()->next_thread(); }

bool is_cooperative() noexcept { return GridCall()->is_cooperative(); }

void wait_for_grid() noexcept { GridCall()->wait_for_grid(); }

[[gnu::flatten]] Turn arrive_at_barrier() noexcept {
  return can_pass_on() ? executor::running_grid->pass_on_at_barrier() : park_at_barrier();
}

[[gnu::flatten]] Turn arrive_in_warp(unsigned mask, long long value) noexcept {
  return can_pass_on() ? executor::running_grid->pass_on_in_warp(mask, value)
                       : park_in_warp(mask, value);
}

// CUDA leaves the value of a lane that is not there undefined; here it is the caller's own.
long long value_of_lane(unsigned source_lane) noexcept {
  const executor::Meeting meeting = executor::running_grid->meeting();
  const bool is_there =
      source_lane < executor::lanes && ((meeting.present >> source_lane) & 1U) != 0;
  return is_there ? (*meeting.values)[source_lane] : meeting.own;
}

long long warp_combine(unsigned mask, long long value, Combine how) noexcept {
  const GridCall grid;
  grid->wait(grid->arrive_in_warp(mask, value));
  const executor::Meeting meeting = grid->meeting();
  const unsigned own = grid->lane();
  long long result = how == Combine::LanesEqual ? 1LL << own : value;
  for (unsigned other = 0; other < executor::lanes; ++other) {
    if (other == own || ((meeting.present >> other) & 1U) == 0) continue;
    long long brought = (*meeting.values)[other];
    if (how == Combine::LanesEqual) brought = brought == value ? 1LL << other : 0;
    result = combined(result, brought, how);
  }
  return result;
}

unsigned long long global_timer() noexcept { return GridCall()->read_clock().count(); }

// The rest can also be reached from the host, through a `__host__ __device__` function.

bool is_in_device_code() noexcept { return executor::running_grid != nullptr; }

void OpenLoop::begin_round(unsigned count) noexcept {
  if (is_in_device_code()) {
    count_round(false);
    GridCall()->begin_round(*this, count, __builtin_return_address(0));
  } else {
    counted_operations += count;
  }
}

long device_clock() noexcept { return is_in_device_code() ? clock64() : std::clock(); }

int device_printf(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  const std::string text = format_text(format, arguments);
  va_end(arguments);
  if (is_in_device_code()) {
    GridCall()->print(text);
  } else {
    std::fwrite(text.data(), 1, text.size(), stdout);
  }
  return static_cast<int>(text.size());
}

void device_assert_failed(const char* condition, const char* file, unsigned line,
                          const char* function) noexcept {
  if (!is_in_device_code()) {
    std::fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
    std::abort();
  }
  const GridCall grid;
  grid->set_fault(cudaErrorAssert, std::string("failed the assertion `") + condition + "` at " +
                                       file + ":" + std::to_string(line));
  grid->stop();
}

}  // namespace streams_sim
