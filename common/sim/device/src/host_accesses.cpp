/// @file
/// Hands the accesses of host code to the runtime.

#include <algorithm>
#include <utility>

#include "access_sites.hpp"
#include "sim/launch.hpp"

namespace streams::sim {
namespace executor {
namespace {

Window variables;  // from the first of the program's device variables to the last

class HostObserver final : public Observer {
 public:
  Region locate(const Touch& touch) override {
    constexpr std::uintptr_t arena_bytes = std::uintptr_t{1} << arena_bits;
    Region region{0, UINTPTR_MAX, Space::Host};
    if (is_watched_on_host(touch.address, touch.bytes)) {
      region.space = Space::Watched;
      region.stack = stack_from(touch.caller);
    }
    if (arena_of(touch.address) == Arena::Device) {
      host_access({touch.address, touch.bytes}, touch.mode, region.stack);
    }
    // Library code that goes on to another buffer has probably been called from another line.
    if (const Window block = block_around(touch.address); block.bytes > 0) {
      region.begin = block.begin;
      region.end = block.begin + block.bytes;
    }
    for (const std::uintptr_t border :
         {arenas_begin, arenas_begin + arena_bytes, arenas_begin + (2 * arena_bytes),
          arenas_begin + (3 * arena_bytes), watched_window.begin,
          watched_window.begin + watched_window.bytes, variables.begin,
          variables.begin + variables.bytes}) {
      if (border <= touch.address) region.begin = std::max(region.begin, border);
      if (border > touch.address) region.end = std::min(region.end, border);
    }
    if (region.holds(touch.address, touch.bytes)) return region;
    region.begin = touch.address;  // It lies across a border.
    region.end = touch.address + touch.bytes;
    return region;
  }

  void record(const Site& site, const Run& run, Stack stack) override {
    host_access(run, site.mode, stack);
  }

  void count(const Site& site) override { host_work.accesses += site.accesses; }
};

HostObserver observer_of_host;

}  // namespace

bool is_watched_on_host(std::uintptr_t address, std::size_t bytes) {
  const auto overlaps = [&](Window window) {
    return address - window.begin < window.bytes || window.begin - address < bytes;
  };
  return arena_of(address) != Arena::None || overlaps(watched_window) || overlaps(variables);
}

void note_host_buffer(const void* buffer, std::size_t bytes, Mode mode, const void* caller) {
  const auto address = reinterpret_cast<std::uintptr_t>(buffer);
  if (bytes > 0 && current_sites == &host_sites && is_in_programs_code() &&
      is_watched_on_host(address, bytes)) {
    host_access({address, bytes}, mode, stack_from(caller));
  }
}

void watch_variable(Window variable) {
  if (variables.bytes == 0) variables = variable;
  const std::uintptr_t end =
      std::max(variables.begin + variables.bytes, variable.begin + variable.bytes);
  variables.begin = std::min(variables.begin, variable.begin);
  variables.bytes = end - variables.begin;
}

Observer& host_observer() { return observer_of_host; }

}  // namespace executor

void flush_host_accesses() {
  if (!executor::host_sites.is_muted) executor::host_sites.close_all();
}

bool is_in_programs_code() {
  const executor::SiteTable& sites = *executor::current_sites;
  return !sites.is_muted && (sites.grid_observer != nullptr || is_program_calling());
}

std::uint64_t take_host_operations() { return std::exchange(counted_operations, 0); }

}  // namespace streams::sim

namespace streams_sim {

unsigned long long counted_operations = 0;
unsigned long long rolled_rounds = 0;

// A volatile or atomic access empties the count, so a loop that makes one does not poll twice.
void let_others_run() noexcept {
  constexpr unsigned long long operations_per_poll = 256;
  if (counted_operations >= operations_per_poll) streams::sim::host_poll();
}

#if !defined(__x86_64__)
void add_to(unsigned long long& counter, unsigned long long count) noexcept { counter += count; }
#endif

}  // namespace streams_sim
