/// @file
/// Works on whole patterns of addresses, so its time does not grow with the batch.

#include "accesses.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "../grid.hpp"
#include "../kernels.hpp"
#include "memory/written.hpp"

namespace streams::sim::executor::batch {
namespace {

/// Each store is compared with every other access, which takes as long as running so many threads.
constexpr std::size_t threads_per_store = 16;

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

bool overlap(Window a, Window b) {
  return a.begin < b.begin + b.bytes && b.begin < a.begin + a.bytes;
}

Value uniform_at(std::uintptr_t address, std::uint8_t bytes) {
  std::uint64_t bits = 0;
  with_type_of(bytes, [&](auto value) {
    __builtin_memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
    bits = value;
  });
  return uniform(bits, bytes);
}

/// A pattern of addresses from the lowest upwards, with its shortest step first.
struct Lattice {
  struct Axis {
    std::uint64_t step = 0;
    std::uint64_t count = 1;
  };

  Lattice(const Value& address, const Extent& extent) : lowest(address.base) {
    for (std::size_t d = 0; d < dimensions; ++d) {
      if (extent[d] == 1) continue;
      axes[d] = {static_cast<std::uint64_t>(std::abs(address.steps[d])), extent[d]};
      if (address.steps[d] < 0) lowest -= axes[d].step * (extent[d] - 1);
    }
    for (const std::size_t d : {0, 1, 0}) {
      if (axes[d].step > axes[d + 1].step) std::swap(axes[d], axes[d + 1]);
    }
  }

  [[nodiscard]] Window hull(std::uint64_t bytes) const {
    for (const Axis& axis : axes) bytes += axis.step * (axis.count - 1);
    return {lowest, bytes};
  }

  /// Whether no two threads share a byte, if each has so many.
  [[nodiscard]] bool keeps_apart(std::uint64_t bytes) const {
    for (const Axis& axis : axes) {
      if (axis.count > 1 && axis.step < bytes) return false;
      bytes += axis.step * (axis.count - 1);
    }
    return true;
  }

  template <class Visit>
  void for_runs(std::uint64_t bytes, Visit visit) const {
    Run run{lowest, bytes};
    std::array<Axis, dimensions> outer{};
    for (std::size_t d = 0; d < dimensions; ++d) {
      const Axis& axis = axes[d];
      if (run.count == 1 && axis.step <= run.bytes) {
        run.bytes += axis.step * (axis.count - 1);
      } else if (run.count == 1) {
        run = {lowest, run.bytes, axis.step, axis.count};
      } else if (axis.step == run.step * run.count) {
        run.count *= axis.count;
      } else {
        outer[d] = axis;
      }
    }
    for (std::uint64_t i = 0; i < outer[2].count; ++i) {
      for (std::uint64_t j = 0; j < outer[1].count; ++j) {
        run.begin = lowest + (i * outer[2].step) + (j * outer[1].step);
        visit(run);
      }
    }
  }

  std::uintptr_t lowest;
  std::array<Axis, dimensions> axes{};
};

}  // namespace

void Accesses::forget_regions(const Launch& launch) {
  const Window pointers = launch.arguments->memory_of_pointers();
  // The first word of a thread's control block holds its address, from which code finds variables.
  const std::uintptr_t own = address_of(__builtin_thread_pointer());
  regions_ = {{pointers.begin, pointers.begin + pointers.bytes}, {own, own + sizeof own}};
}

Value Accesses::begin() {
  loads_.clear();
  stores_.clear();
  announced_.clear();
  cells_.clear();
  counts_ = {};
  return uniform(address_of(stack_.data()) + stack_.size() - sizeof(void*));
}

const Region* Accesses::region_for(const Value& address, Touch touch) {
  touch.address = address.base;
  auto region = std::find_if(regions_.begin(), regions_.end(), [&](const Region& known) {
    return known.holds(touch.address, touch.bytes);
  });
  if (region == regions_.end()) {
    if (const auto found = memory_.find(touch)) region = regions_.insert(region, *found);
  }
  if (region == regions_.end() || !address.is_pattern() || !address.is_aligned(touch.alignment) ||
      region->space == Space::Shared) {
    arithmetic_.refuse();
    return nullptr;
  }
  if (!address.is_uniform()) arithmetic_.confine(address, region->begin, region->end - touch.bytes);
  return &*region;
}

bool Accesses::is_on_stack(const Value& address, std::size_t bytes) const {
  const std::uintptr_t begin = address_of(stack_.data());
  return address.is_uniform() && Region{begin, begin + stack_.size()}.holds(address.base, bytes);
}

std::uint64_t* Accesses::counter_at(const Value& address, std::size_t bytes) {
  if (bytes != sizeof(std::uint64_t) || !address.is_uniform()) return nullptr;
  if (address.base == address_of(&counted_operations)) return &counts_.operations;
  return address.base == address_of(&rolled_rounds) ? &counts_.rolled_rounds : nullptr;
}

Value Accesses::load_from_stack(std::uintptr_t address, std::uint8_t bytes) {
  for (auto cell = cells_.rbegin(); cell != cells_.rend(); ++cell) {
    const Value& value = cell->value;
    if (!overlap({cell->address, value.bytes}, {address, bytes})) continue;
    if (address < cell->address || address + bytes > cell->address + value.bytes) {
      arithmetic_.refuse();
    }
    if (address <= cell->address) return arithmetic_.resize(value, bytes);
    const Value bits = uniform(8 * (address - cell->address));
    return arithmetic_.resize(arithmetic_.apply(Operator::ShiftRight, value, bits), bytes);
  }
  return uniform_at(address, bytes);
}

void Accesses::store_on_stack(std::uintptr_t address, const Value& value) {
  bool needs_cell = !value.is_uniform();
  const auto is_covered = [&](const Cell& cell) {
    const Window known{cell.address, cell.value.bytes};
    if (known.begin >= address && known.begin + known.bytes <= address + value.bytes) return true;
    needs_cell = needs_cell || overlap(known, {address, value.bytes});
    return false;
  };
  cells_.erase(std::remove_if(cells_.begin(), cells_.end(), is_covered), cells_.end());
  if (needs_cell) cells_.push_back({address, value});
  with_type_of(value.bytes, [&](auto bits) {
    bits = static_cast<decltype(bits)>(value.base);
    __builtin_memcpy(reinterpret_cast<void*>(address), &bits, sizeof bits);
  });
}

void Accesses::release_stack(std::uintptr_t top) {
  const auto is_unused = [&](const Cell& cell) { return cell.address < top; };
  cells_.erase(std::remove_if(cells_.begin(), cells_.end(), is_unused), cells_.end());
}

// Memory holds the first thread's indices.
Value Accesses::load_own(std::uintptr_t address, std::uint8_t bytes) {
  Value value = uniform_at(address, bytes);
  const std::array<const unsigned*, dimensions> indices{&thread_index.x, &thread_index.y,
                                                        &block_index.x};
  for (std::size_t d = 0; d < dimensions; ++d) {
    const Window index{address_of(indices[d]), sizeof(unsigned)};
    if (!overlap(index, {address, bytes})) continue;
    if (index.begin < address) arithmetic_.refuse();
    const Value change =
        arithmetic_.apply(Operator::ShiftLeft, {0, arithmetic_.steps_of_index(d), 0, bytes},
                          uniform(8 * (index.begin - address)));
    value = arithmetic_.apply(Operator::Add, value, change);
  }
  return value;
}

Value Accesses::load(const Value& address, std::uint8_t bytes) {
  if (is_on_stack(address, bytes)) return load_from_stack(address.base, bytes);
  if (const std::uint64_t* counter = counter_at(address, bytes)) return uniform(*counter);
  const Region* const region = region_for(address, {0, bytes});
  if (region == nullptr) return uniform(0, bytes);
  if (region->space == Space::Private) return load_own(arithmetic_.number_in(address), bytes);
  const Value value = address.is_uniform() ? uniform_at(address.base, bytes)
                                           : arithmetic_.program.load(address, bytes);
  loads_.push_back({address, bytes, value.data});
  return value;
}

void Accesses::store(const Value& address, const Value& value) {
  if (is_on_stack(address, value.bytes)) return store_on_stack(address.base, value);
  if (std::uint64_t* counter = counter_at(address, value.bytes)) {
    *counter = arithmetic_.number_in(value);
    return;
  }
  // Memory outside the arenas may be read-only.
  if (arena_of(address.base) == Arena::None ||
      stores_.size() * threads_per_store > threads_in(arithmetic_.extent()) ||
      region_for(address, {0, value.bytes, Mode::Write}) == nullptr) {
    return arithmetic_.refuse();
  }
  stores_.push_back({address, value.bytes});
  arithmetic_.program.store(address, value);
}

void Accesses::announce(const Value& address, Touch touch) {
  if (touch.bytes - 1 >= UINT32_MAX) return arithmetic_.refuse();
  constexpr Region stack;
  const Region* const region =
      is_on_stack(address, touch.bytes) ? &stack : region_for(address, touch);
  if (region == nullptr || (region->space == Space::Private && !is_sampling)) return;
  announced_.push_back({address, site_for(touch, *region), counts_.rolled_rounds});
}

bool Accesses::are_independent() {
  const Extent& extent = arithmetic_.extent();
  for (std::vector<Access>* const list : {&loads_, &stores_}) {
    for (Access& access : *list) access.hull = Lattice(access.address, extent).hull(access.bytes);
  }
  for (const Access& store : stores_) {
    const Lattice lattice(store.address, extent);
    for (const std::vector<Access>* const list : {&loads_, &stores_}) {
      for (const Access& other : *list) {
        if (!overlap(store.hull, other.hull)) continue;
        const std::uintptr_t begin = std::min(store.address.base, other.address.base);
        const std::uintptr_t end =
            std::max(store.address.base + store.bytes, other.address.base + other.bytes);
        const auto& [x, y, z] = other.address.steps;
        const auto& steps = store.address.steps;
        if (x != steps[0] || y != steps[1] || z != steps[2]) return false;
        if (!lattice.keeps_apart(end - begin)) return false;
        arithmetic_.program.copy_load(other.load);
      }
    }
  }
  return true;
}

bool Accesses::reads_only_written() {
  bool is_written = true;
  for (const auto& [address, site, rounds] : announced_) {
    if (site.mode != Mode::Read || !site.may_be_unwritten) continue;
    const Lattice lattice(address, arithmetic_.extent());
    if (is_all_written(lattice.hull(site.bytes))) continue;
    lattice.for_runs(site.bytes, [&](const Run& run) {
      for (std::size_t i = 0; i < run.count && is_written; ++i) {
        is_written = is_all_written({run.begin + (i * run.step), run.bytes});
      }
    });
  }
  return is_written;
}

bool Accesses::can_run() { return are_independent() && reads_only_written(); }

void Accesses::sample() {
  const Extent& extent = arithmetic_.extent();
  const std::uint64_t rounds_before = rolled_rounds;
  for (std::uint32_t rank = 0; rank < threads_in(extent) && memory_.sampler.turn_to(rank);
       rank += lanes) {
    const unsigned active = std::min<std::uint64_t>(lanes, threads_in(extent) - rank);
    for (const auto& [address, site, rounds] : announced_) {
      WarpRequest request;
      std::uint64_t x = rank % extent[0];
      std::uint64_t next = address.base + (rank / extent[0] * address.steps[1]);
      for (unsigned lane = 0; lane < active; ++lane) {
        request.addresses[lane] = next + (x * address.steps[0]);
        if (++x < extent[0]) continue;
        x = 0;
        next += address.steps[1];
      }
      rolled_rounds = rounds_before + rounds;
      if (!memory_.sampler.note(site, request, active)) break;
    }
  }
  rolled_rounds = rounds_before;
}

void Accesses::record() {
  if (is_sampling) sample();
  const Extent& extent = arithmetic_.extent();
  for (Announced& each : announced_) {
    Site& site = each.site;
    if (site.space == Space::Private) continue;
    Lattice(each.address, extent).for_runs(site.bytes, [&](const Run& run) {
      memory_.record(site, run, {});
    });
    site.accesses = threads_in(extent);
    memory_.count(site);
  }
}

}  // namespace streams::sim::executor::batch
