/// @file
/// Bounds checks and footprints of kernels.

#include "grid_memory.hpp"

#include <cstdio>
#include <cstring>

#include "grid.hpp"
#include "kernels.hpp"

// The linker's marks: the executable's constants lie between the first two, its variables after.
extern "C" char __executable_start[], __data_start[], _end[];

namespace streams::sim {
namespace executor {

alignas(128) STREAMS_SIM_THREAD_LOCAL
    char dynamic_shared[most_dynamic_shared_bytes] __asm__("streams_sim_dynamic_shared");

namespace {

std::uintptr_t number_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

Region region_of(Window window, Space space) {
  return {window.begin, window.begin + window.bytes, space};
}

Region region_of(const uint3& variable) {
  return region_of({number_of(&variable), sizeof variable}, Space::Private);
}

Region region_of(const DeviceVisible& visible) {
  if (visible.arena == Arena::Pinned) return region_of(visible.window, Space::Pinned);
  return region_of(visible.window,
                   visible.arena == Arena::Managed ? Space::Managed : Space::Device);
}

bool is_near_shared_memory(std::uintptr_t address) {
  constexpr std::uintptr_t reach = 4096;
  const std::uintptr_t dynamic = number_of(dynamic_shared);
  if (address - (dynamic - reach) < most_dynamic_shared_bytes + (2 * reach)) return true;
  for (std::uintptr_t distance = 1; distance <= reach; ++distance) {
    if (static_shared_around(address - distance) || static_shared_around(address + distance)) {
      return true;
    }
  }
  return false;
}

bool may_guard_shared(std::uintptr_t address) {
  return address - number_of(dynamic_shared) >= most_dynamic_shared_bytes &&
         is_near_shared_memory(address);
}

std::string bytes_text(std::uint64_t bytes) {
  return std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
}

std::string deed(std::uintptr_t address, std::size_t bytes, Mode mode) {
  std::array<char, 24> hexadecimal{};
  std::snprintf(hexadecimal.data(), hexadecimal.size(), "0x%zx", address);
  return (is_write(mode) ? "wrote " : "read ") + bytes_text(bytes) + " at " + hexadecimal.data();
}

std::optional<std::string> relative_to_nearest_allocation(std::uintptr_t address) {
  for (std::uintptr_t distance = 0; distance < (1U << 16U); distance += 1 + (distance / 16)) {
    for (const std::uintptr_t probe : {address - distance, address + distance}) {
      const Window near = visible_memory(probe).window;
      if (near.bytes == 0) continue;
      const auto offset = static_cast<std::intptr_t>(address - near.begin);
      return std::string(offset < 0 ? "before the start" : "past the end") +
             " of an allocation of " + bytes_text(near.bytes) + " (offset " +
             std::to_string(offset) + ")";
    }
  }
  return std::nullopt;
}

void append_pages(std::vector<Window>& pages, const Window& run) {
  constexpr std::uintptr_t page = 4096;
  const std::uintptr_t begin = run.begin / page * page;
  const std::uintptr_t end = (run.begin + run.bytes + page - 1) / page * page;
  if (!pages.empty() && begin - pages.back().begin <= pages.back().bytes) {
    pages.back().bytes = std::max(pages.back().bytes, end - pages.back().begin);
  } else {
    pages.push_back({begin, end - begin});
  }
}

}  // namespace

void GridMemory::begin(const Launch& launch, const void* stack_top) {
  const std::size_t shared_bytes = std::min(launch.dynamic_shared_bytes, most_dynamic_shared_bytes);
  constexpr int poison = 0xff;
  std::memset(dynamic_shared, poison, shared_bytes);
  // All of it, because the variables of the device functions that it calls belong to no kernel.
  if (launch.kernel->static_shared_bytes > 0) fill_static_shared(poison);
  dynamic_shared_ = region_of({number_of(dynamic_shared), shared_bytes}, Space::Shared);
  arguments_ = region_of(launch.arguments->memory(), Space::Private);
  stack_top_ = number_of(stack_top);
  work_ = {};
}

std::optional<Region> GridMemory::own_region(const Touch& touch) const {
  const Region fibers = region_of(grid_.fiber_stacks(), Space::Private);
  const std::uintptr_t frame = number_of(__builtin_frame_address(0));
  const Region stack{fibers.holds(frame, 1) ? stack_top_ : frame, stack_top_, Space::Private};
  for (const Region& region : {stack, fibers, dynamic_shared_, arguments_}) {
    if (region.holds(touch.address, touch.bytes)) return region;
  }
  const auto shared = static_shared_around(touch.address);
  if (shared && shared->holds(touch.address, touch.bytes)) return shared;
  if (is_write(touch.mode)) return std::nullopt;
  for (const Region& region :
       {Region{number_of(__executable_start), number_of(__data_start), Space::Private},
        region_of(thread_index), region_of(block_index), region_of(block_extent),
        region_of(grid_extent)}) {
    if (region.holds(touch.address, touch.bytes)) return region;
  }
  return std::nullopt;
}

Region GridMemory::locate(const Touch& touch) {
  if (arena_of(touch.address) == Arena::None) {
    if (const auto own = own_region(touch)) return *own;
  }
  grid_.catch_up();
  const Region global = region_of(visible_memory(touch.address));
  if (global.holds(touch.address, touch.bytes)) {
    has_global_regions_ = true;
    check_alignment(touch);
    return global;
  }
  // The compiler keeps a one-byte flag beside a static or shared variable that has a constructor.
  const bool is_static =
      touch.address - number_of(__data_start) < number_of(_end) - number_of(__data_start);
  const bool is_guard = touch.bytes == 1 && (is_static ? touch.mode == Mode::SynchronizingRead
                                                       : may_guard_shared(touch.address));
  if (is_guard) return {touch.address, touch.address + 1, Space::Private};
  grid_.set_fault(cudaErrorIllegalAddress,
                  deed(touch.address, touch.bytes, touch.mode) + ", " + explain_illegal(touch));
  grid_.stop();
}

std::string GridMemory::explain_illegal(const Touch& touch) const {
  constexpr std::uintptr_t lowest_mapped = 1U << 16U;
  if (touch.address < lowest_mapped) return "through a null pointer";
  if (is_near_shared_memory(touch.address)) {
    return "outside its shared memory (the launch gave it " +
           bytes_text(dynamic_shared_.end - dynamic_shared_.begin) + " of dynamic shared memory)";
  }
  const bool is_in_arena = arena_of(touch.address) != Arena::None;
  if (is_in_arena || visible_memory(touch.address - 1).window.bytes != 0) {
    if (const auto place = relative_to_nearest_allocation(touch.address)) {
      return *place + (is_in_arena ? ", or in one that was freed" : "");
    }
    return "in memory that was freed, was never allocated or belongs to another device";
  }
  return "in ordinary host memory, which a kernel cannot reach";
}

void GridMemory::check_alignment(const Touch& touch) {
  if (touch.address % touch.alignment == 0) return;
  grid_.set_fault(cudaErrorMisalignedAddress, deed(touch.address, touch.bytes, touch.mode) +
                                                  ", which is not a multiple of " +
                                                  std::to_string(touch.alignment));
  grid_.stop();
}

void GridMemory::record(const Site& site, const Run& run) {
  footprints_[static_cast<std::size_t>(site.mode)].add(run);
}

void GridMemory::count(const Site& site) {
  if (site.space == Space::Private) return;
  constexpr std::uint64_t widest_access = 16;
  const std::uint64_t accesses = site.accesses * ((site.bytes + widest_access - 1) / widest_access);
  const std::uint64_t bytes = site.accesses * site.bytes;
  (site.space == Space::Shared ? work_.shared_accesses : work_.accesses) += accesses;
  if (site.space == Space::Pinned) {
    (is_write(site.mode) ? work_.pinned_bytes_written : work_.pinned_bytes_read) += bytes;
  } else if (site.space != Space::Shared) {
    work_.device_bytes += bytes;
  }
}

void GridMemory::forget_global_regions() {
  if (std::exchange(has_global_regions_, false)) sites.close_all();
}

void GridMemory::finish(GridResult& result, bool list_accesses) {
  sites.close_all();
  result.work = work_;
  for (std::size_t index = 0; index < mode_count; ++index) {
    const auto mode = static_cast<Mode>(index);
    const std::vector<Window> runs = footprints_[index].take();
    for (const Window& run : runs) {
      if (arena_of(run.begin) != Arena::Pinned) result.work.distinct_bytes += run.bytes;
      if (arena_of(run.begin) == Arena::Managed) append_pages(result.managed, run);
    }
    if (!list_accesses) continue;
    trace::Access kind;
    kind.mode = is_write(mode) ? trace::AccessMode::Write : trace::AccessMode::Read;
    kind.synchronizing = mode != Mode::Read && mode != Mode::Write;
    const std::vector<trace::Access> described = describe(runs, kind);
    result.accesses.insert(result.accesses.end(), described.begin(), described.end());
  }
  result.work.distinct_bytes = std::min(result.work.distinct_bytes, result.work.device_bytes);
  merge(result.managed);
}

}  // namespace executor

}  // namespace streams::sim

void* streams_sim::dynamic_shared_memory() noexcept {
  return streams::sim::executor::dynamic_shared;
}
