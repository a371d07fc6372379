/// @file
/// Bounds checks and footprints of kernels.

#include "grid_memory.hpp"

#include <cstdio>
#include <cstring>

#include "grid.hpp"
#include "kernels.hpp"
#include "memory/constants.hpp"
#include "memory/written.hpp"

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

}  // namespace

void GridMemory::begin(const Launch& launch, const void* stack_top, AccessOrder* order) {
  const std::size_t shared_bytes = std::min(launch.dynamic_shared_bytes, most_dynamic_shared_bytes);
  constexpr int poison = 0xff;
  std::memset(dynamic_shared, poison, shared_bytes);
  // All of it, because the variables of the device functions that it calls belong to no kernel.
  if (launch.kernel->static_shared_bytes > 0) fill_static_shared(poison);
  dynamic_shared_ = region_of({number_of(dynamic_shared), shared_bytes}, Space::Shared);
  arguments_ = region_of(launch.arguments->memory(), Space::Private);
  stack_top_ = number_of(stack_top);
  shared_in_use_.clear();
  has_fenced = false;
  checks_written_ = order != nullptr;
  footprint.begin(order);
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

std::optional<Region> GridMemory::other_region(const Touch& touch) const {
  Region global = region_of(visible_memory(touch.address));
  global.may_be_unwritten = checks_written_ && arena_of(touch.address) == Arena::Device;
  if (global.holds(touch.address, touch.bytes)) return global;
  const auto constants = is_write(touch.mode) ? std::nullopt : constants_around(touch.address);
  const Region of_library = region_of(constants.value_or(Window{}), Space::Private);
  return of_library.holds(touch.address, touch.bytes) ? std::optional(of_library) : std::nullopt;
}

std::optional<Region> GridMemory::find(const Touch& touch) const {
  const auto own = arena_of(touch.address) == Arena::None ? own_region(touch) : std::nullopt;
  return own ? own : other_region(touch);
}

Region GridMemory::locate(const Touch& touch) {
  if (arena_of(touch.address) == Arena::None) {
    if (const auto own = own_region(touch)) {
      if (own->space == Space::Shared && grid_.is_cooperative()) {
        shared_in_use_.push_back({own->begin, own->end - own->begin});
        merge(shared_in_use_);
      }
      return *own;
    }
  }
  grid_.catch_up();
  if (const auto other = other_region(touch)) {
    if (other->space == Space::Private) return *other;
    has_global_regions_ = true;
    if (touch.address % touch.alignment != 0) {
      stop_at(touch, cudaErrorMisalignedAddress,
              "which is not a multiple of " + std::to_string(touch.alignment));
    }
    return *other;
  }
  // The compiler keeps a one-byte flag beside a static or shared variable that has a constructor.
  const bool is_static =
      touch.address - number_of(__data_start) < number_of(_end) - number_of(__data_start);
  const bool is_guard =
      touch.bytes == 1 && (is_static ? touch.mode == Mode::Look : may_guard_shared(touch.address));
  if (is_guard) return {touch.address, touch.address + 1, Space::Private};
  stop_at(touch, cudaErrorIllegalAddress, explain_illegal(touch));
}

std::string GridMemory::explain_illegal(const Touch& touch) const {
  constexpr std::uintptr_t lowest_mapped = 1U << 16U;
  if (touch.address < lowest_mapped) return "through a null pointer";
  if (is_near_shared_memory(touch.address)) {
    return "outside its shared memory (the launch gave it " +
           bytes_text(dynamic_shared_.end - dynamic_shared_.begin) + " of dynamic shared memory)";
  }
  const bool is_in_arena = arena_of(touch.address) != Arena::None;
  const Absence absence = is_in_arena ? absence_at(touch.address) : Absence::Unallocated;
  if (absence == Absence::Freed) return "in memory that was freed";
  if (absence == Absence::OtherDevice)
    return "in memory of another device that it has no access to";
  if (is_in_arena || visible_memory(touch.address - 1).window.bytes != 0) {
    return relative_to_nearest_allocation(touch.address).value_or("far outside every allocation");
  }
  return "in ordinary host memory, which a kernel cannot reach";
}

void GridMemory::stop_at(const Touch& touch, cudaError_t error, std::string&& why) {
  KernelFault& fault = grid_.set_fault(
      error, deed(touch.address, touch.bytes, touch.mode) + ", " + std::string(std::move(why)));
  fault.instruction = touch.caller;
  if (absence_at(touch.address) == Absence::Freed) fault.freed = touch.address;
  grid_.stop();
}

[[gnu::noinline]] void GridMemory::check_written(Site& site, std::uintptr_t address,
                                                 std::size_t bytes) {
  if (sites.is_muted) return;
  site.may_be_unwritten = checks_written_;
  if (!checks_written_ || !is_all_unwritten({address, bytes})) return;
  const void* const instruction = site.caller;
  sites.close_all();  // The grid's own writes may still be in open runs.
  if (!is_all_unwritten({address, bytes})) return;
  unwritten_read_ = {address, instruction};
  checks_written_ = false;
}

[[gnu::flatten]] void GridMemory::record(const Site& site, const Run& run, Stack /*stack*/) {
  footprint.add(site.mode, run);
  if (!is_write(site.mode)) return;
  // The threads of a grid-stride loop fill each other's gaps.
  if (run.begin == written_.begin + written_.bytes && run.step == written_.step &&
      run.count == written_.count) {
    written_.bytes += run.bytes;
    return;
  }
  mark_writes();
  written_ = run;
}

[[gnu::noinline]] void GridMemory::mark_writes() {
  if (written_.bytes > 0) mark_written(written_);
  written_ = {};
}

void GridMemory::note_atomic(const Site& site, std::uintptr_t address, Use use) {
  if (site.space == Space::Private) return;
  const Muted muted(sites);
  sampler.note_atomic(site, address, use);
}

void GridMemory::sample(const Site& site, std::uintptr_t address) {
  is_sampling = sampler.note(site, address);
}

void GridMemory::count(const Site& site) {
  mark_writes();
  if (site.space == Space::Private) return;
  sampler.count(site);
  if (site.space != Space::Pinned) return;
  (is_write(site.mode) ? pinned_bytes_written_ : pinned_bytes_read_) += site.accesses * site.bytes;
}

void GridMemory::forget_global_regions() {
  if (std::exchange(has_global_regions_, false)) sites.close_all();
}

void GridMemory::finish(GridResult& result, std::uint64_t cache_bytes) {
  sites.close_all();
  result.work.traffic = sampler.finish();
  result.work.pinned_bytes_read = std::exchange(pinned_bytes_read_, 0);
  result.work.pinned_bytes_written = std::exchange(pinned_bytes_written_, 0);
  result.unwritten_read = std::exchange(unwritten_read_, std::nullopt);
  footprint.finish(result, cache_bytes);
}

}  // namespace executor

}  // namespace streams::sim

void* streams_sim::dynamic_shared_memory() noexcept {
  return streams::sim::executor::dynamic_shared;
}
