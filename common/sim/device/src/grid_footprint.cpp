/// @file
/// Ends steps, and adds them up.
#include "grid_footprint.hpp"

#include <algorithm>
#include <utility>

#include "reuse.hpp"

namespace streams::sim::executor {
namespace {

/// The least that a device's memory reads or writes: two sectors.
constexpr std::uintptr_t burst_bytes = 64;
/// Going on at another address takes it as long as so many bytes.
constexpr std::uintptr_t jump_bytes = 20;

/// Appends the aligned units, of a power of two bytes, that `run` touches.
void append_whole(std::vector<Window>& units, const Window& run, std::uintptr_t unit) {
  const std::uintptr_t begin = run.begin & ~(unit - 1);
  const std::uintptr_t end = (run.begin + run.bytes + unit - 1) & ~(unit - 1);
  if (!units.empty() && begin - units.back().begin <= units.back().bytes) {
    units.back().bytes = std::max(units.back().bytes, end - units.back().begin);
  } else {
    units.push_back({begin, end - begin});
  }
}

}  // namespace

void GridFootprint::begin(AccessOrder* order) {
  order_ = order;
  is_early_ = false;
  seen_.forget();
  if (order != nullptr) tick_ = run_order.current(order);
}

bool GridFootprint::may_cut() {
  const bool may = order_->cuts < Ticks::cuts_in_a_row;
  order_->cuts += may ? 1 : 0;
  run_order.any_cut_missed = run_order.any_cut_missed || !may;
  return may;
}

void GridFootprint::look(Window bytes, Mode mode) {
  if (order_ == nullptr || seen_.is_repeat(bytes.begin, bytes.bytes)) return;
  const Muted muted(sites_);
  if (mode == Mode::Look) set_early(false);
  run_order.any_look = run_order.any_look || mode == Mode::Look;
  if (may_cut() || !run_order.is_held_by(order_)) {
    end_step();
    tick_ = run_order.begin(order_);
  }
  looks_[mode == Mode::Look ? 0 : 1].add({bytes.begin, bytes.bytes});
}

void GridFootprint::signal() {
  seen_.forget();
  if (order_ == nullptr || !may_cut()) return;
  const Muted muted(sites_);
  end_step();
  tick_ = run_order.begin(order_);
}

void GridFootprint::resume() {
  if (order_ == nullptr) return;
  if (!run_order.is_held_by(order_)) order_->cuts = 0;
  const trace::Tick now = run_order.current(order_);
  if (now == tick_) return;
  end_step();
  tick_ = now;
}

void GridFootprint::set_early(bool is_early) {
  if (order_ != nullptr && is_early != is_early_) end_step();
  is_early_ = is_early;
}

void GridFootprint::end_step() {
  sites_.close_all();
  const auto list = [&](const std::vector<Window>& runs, Mode mode) {
    if (order_ == nullptr || runs.empty()) return;
    for (trace::Access& access : describe(runs, mode, tick_)) {
      if (is_early_ && access.manner == trace::Manner::Usual) access.manner = trace::Manner::Early;
      accesses_.push_back(access);
    }
  };
  list(looks_[0].take(), Mode::Look);
  list(looks_[1].take(), Mode::Exchange);
  for (std::size_t mode = 0; mode < mode_count; ++mode) {
    std::vector<Window> runs = sets_[mode].take();
    if (static_cast<Mode>(mode) != Mode::Look) list(runs, static_cast<Mode>(mode));
    std::vector<Window>& all = all_runs_[mode];
    if (all.empty()) {
      all = std::move(runs);
    } else if (!runs.empty()) {
      const bool is_full = all.size() + runs.size() > all.capacity();
      all.insert(all.end(), runs.begin(), runs.end());
      if (is_full) merge(all);
    }
  }
}

void GridFootprint::finish(GridResult& result, std::uint64_t cache_bytes) {
  end_step();
  result.accesses = std::exchange(accesses_, {});
  constexpr std::uintptr_t page_bytes = 4096;
  std::vector<Window> used;
  for (std::size_t mode = 0; mode < mode_count; ++mode) {
    merge(all_runs_[mode]);
    std::vector<Window> bursts;
    std::uint64_t touched = 0;
    for (const Window& run : std::exchange(all_runs_[mode], {})) {
      if (arena_of(run.begin) == Arena::Pinned) continue;
      if (arena_of(run.begin) == Arena::Managed) append_whole(result.managed, run, page_bytes);
      append_whole(bursts, run, burst_bytes);
      touched += run.bytes;
    }
    std::uint64_t moved = 0;
    for (const Window& burst : bursts) moved += burst.bytes;
    moved += bursts.size() * jump_bytes;
    // What is written only in part has to be read first.
    if (static_cast<Mode>(mode) == Mode::Write) moved += std::min(moved, 2 * (moved - touched));
    result.work.distinct_bytes += moved;
    used.insert(used.end(), bursts.begin(), bursts.end());
  }
  merge(used);
  result.work.cached_share = use_cache(used, cache_bytes, result.work.begins_grid);
  merge(result.managed);
}

}  // namespace streams::sim::executor
