/// @file
/// Runs kernels wave by wave.
#include "multiprocessors.hpp"

#include <algorithm>
#include <utility>

namespace streams::model {
namespace {

/// Fine enough that rounding a block's share down never makes room for another block.
constexpr std::uint64_t places_per_multiprocessor = std::uint64_t{1} << 32U;

}  // namespace

void Multiprocessors::start(Work& kernel) {
  if (arriving_.empty())
    around_.agenda.at<&Multiprocessors::admit>(around_.agenda.now(), *this, arriving_);
  arriving_.emplace(kernel.order, &kernel);
}

/// An event of its own, so that kernels which are ready at one instant queue in the order of issue.
void Multiprocessors::admit(Arrivals& kernels) {
  for (const auto& [order, kernel] : kernels) waiting_.emplace(kernel->job.priority, kernel);
  kernels.clear();
  start_waves();
}

std::uint64_t Multiprocessors::places_of(Partition partition) const {
  const int all = around_.profile.device.multiprocessors;
  const int own = partition.number == 0 ? all : std::clamp<int>(partition.multiprocessors, 1, all);
  return places_per_multiprocessor * static_cast<std::uint64_t>(own);
}

std::uint64_t Multiprocessors::free_places(Partition partition) {
  const std::uint64_t on_device = places_of({}) - taken_;
  if (partition.number == 0) return on_device;
  const std::uint64_t own = places_of(partition);
  return std::min(on_device, own - std::min(own, taken_in_[partition.number]));
}

void Multiprocessors::start_waves() {
  std::vector<std::uint16_t> full_partitions;
  for (auto entry = waiting_.begin(); entry != waiting_.end();) {
    Work& kernel = *entry->second;
    const Job& job = kernel.job;
    if (kernel.next_block == 0 && resident_kernels_ == around_.profile.device.concurrent_kernels) {
      // Only a kernel that is resident already can go on. Without partitions, none of those is
      // behind its equals.
      entry = taken_in_.empty() ? waiting_.upper_bound(entry->first) : std::next(entry);
      continue;
    }
    const std::uint64_t each =
        places_per_multiprocessor / static_cast<std::uint64_t>(job.blocks_per_multiprocessor);
    const std::uint64_t blocks =
        std::min(free_places(job.partition) / each, job.amount - kernel.next_block);
    const bool is_behind =
        std::count(full_partitions.begin(), full_partitions.end(), job.partition.number) > 0;
    const std::uint64_t least = job.is_cooperative ? job.amount : 1;
    if (blocks >= least && !is_behind) start_wave(kernel, blocks, blocks * each);
    if (kernel.next_block == job.amount) {
      entry = waiting_.erase(entry);
      continue;
    }
    if (job.partition.number == 0) return;
    if (!is_behind) full_partitions.push_back(job.partition.number);
    ++entry;
  }
}

void Multiprocessors::start_wave(Work& kernel, std::uint64_t blocks, std::uint64_t places) {
  Agenda& agenda = around_.agenda;
  if (kernel.next_block == 0) {
    ++resident_kernels_;
    kernel.start = agenda.now();
  }
  if (unused_waves_.empty()) unused_waves_.push_back(&waves_.emplace_back());
  RunningWave& wave = *unused_waves_.back() = {};
  unused_waves_.pop_back();
  static_cast<Wave&>(wave) = {&kernel, kernel.next_block, blocks, agenda.now()};
  wave.places = places;
  wave.trigger_ticket = agenda.take_ticket();
  wave.ticket = agenda.take_ticket();
  taken_ += places;
  if (kernel.job.partition.number != 0) taken_in_[kernel.job.partition.number] += places;
  if (kernel.primary != nullptr) early_.push_back(&wave);
  kernel.next_block += blocks;
  ++kernel.waves_running;
  agenda.at<&Multiprocessors::run>(agenda.now(), *this, wave);
}

/// Kernels that have started early mostly wait, so they take nothing from those that have not.
double Multiprocessors::share_of(const RunningWave& wave) {
  const Partition partition = wave.kernel->job.partition;
  const bool is_whole = partition.number == 0;
  std::uint64_t busy = is_whole ? taken_ : taken_in_[partition.number];
  for (const RunningWave* other : early_) {
    const bool is_beside = is_whole || other->kernel->job.partition.number == partition.number;
    if (is_beside && wave.kernel->primary == nullptr) busy -= other->places;
  }
  return static_cast<double>(wave.places) / static_cast<double>(busy) *
         (static_cast<double>(places_of(partition)) / static_cast<double>(places_of({})));
}

/// An event of its own, so that waves which start at one instant share the device equally.
void Multiprocessors::run(RunningWave& wave) {
  wave.occupied_share = share_of(wave);
  around_.driver.run_wave(wave);
}

void Multiprocessors::has_triggered(Wave& running, const Milestones& so_far) {
  auto& wave = static_cast<RunningWave&>(running);
  wave.cost.milestones = so_far;
  plan_trigger(wave);
}

void Multiprocessors::has_run(Wave& answered, const WaveCost& cost) {
  auto& wave = static_cast<RunningWave&>(answered);
  wave.cost = cost;
  plan_trigger(wave);
  wave.is_at_sync = cost.milestones.syncs() && wave.kernel->primary != nullptr;
  if (!wave.is_at_sync) plan_end(wave);
}

void Multiprocessors::pass_sync(const Work& kernel) {
  const auto first =
      std::stable_partition(early_.begin(), early_.end(),
                            [&](const RunningWave* wave) { return wave->kernel != &kernel; });
  const std::vector<RunningWave*> waves(first, early_.end());
  early_.erase(first, early_.end());
  for (RunningWave* const wave : waves) {
    wave->primary_end = around_.agenda.now();
    wave->later_share = share_of(*wave);
    plan_trigger(*wave);
    if (wave->is_at_sync) plan_end(*wave);
  }
}

/// A kernel has triggered once all of its blocks have, so only its last wave counts.
void Multiprocessors::plan_trigger(RunningWave& wave) {
  const Milestones& own = wave.cost.milestones;
  Work& kernel = *wave.kernel;
  const bool is_after_sync = own.syncs() && own.sync < own.trigger;
  if (!own.triggers() || wave.first_block + wave.blocks < kernel.job.amount ||
      (is_after_sync && kernel.primary != nullptr) ||
      std::exchange(wave.has_planned_trigger, true)) {
    return;
  }
  const Time time = wave.start + own.trigger + (is_after_sync ? wave.stall() : Time());
  around_.agenda.at<&Multiprocessors::trigger>(time, *this, kernel, wave.trigger_ticket);
}

void Multiprocessors::plan_end(RunningWave& wave) {
  const WaveCost& cost = wave.cost;
  const Time stall = wave.stall();
  const double share = stall > Time() ? wave.later_share : wave.occupied_share;
  wave.duration = stall + std::max({wave_time(around_.profile, cost, wave.blocks, share),
                                    cost.milestones.sync, cost.milestones.trigger});
  if (cost.faulted + cost.pinned_read + cost.pinned_written == 0) return hold_places(wave);
  around_.agenda.at<&Multiprocessors::use_link>(wave.start + stall + cost.wait, *this, wave,
                                                wave.ticket);
}

void Multiprocessors::use_link(RunningWave& wave) {
  if (wave.cost.faulted == 0) return hold_places(wave);
  wave.stalled_since = around_.agenda.now();
  around_.migration.acquire(around_.agenda, wave.kernel->order, [this, &wave] {
    const Route route{0, Engine::Migration, Engine::Upload,
                      around_.profile.managed.fault_to_device};
    around_.link.carry(route, wave.cost.faulted, [this, &wave] { after_faults(wave); });
  });
}

void Multiprocessors::after_faults(RunningWave& wave) {
  const Time now = around_.agenda.now();
  Work& kernel = *wave.kernel;
  if (kernel.fault_time == Time{}) kernel.first_fault = wave.stalled_since;
  kernel.fault_time =
      std::min(kernel.fault_time + (now - wave.stalled_since), now - kernel.first_fault);
  wave.duration += now - wave.stalled_since;
  around_.migration.release(around_.agenda, {});
  hold_places(wave);
}

void Multiprocessors::hold_places(RunningWave& wave) {
  const auto carry = [&](Engine direction, std::uint64_t bytes) {
    if (bytes == 0) return;
    ++wave.parts_left;
    around_.link.carry({0, Engine::Compute, direction, around_.profile.link.zero_copy}, bytes,
                       [this, &wave] { end_part(wave); });
  };
  wave.parts_left = 1;
  carry(Engine::Upload, wave.cost.pinned_read);
  carry(Engine::Download, wave.cost.pinned_written);
  around_.agenda.at<&Multiprocessors::end_part>(wave.start + wave.duration, *this, wave,
                                                wave.ticket);
}

void Multiprocessors::end_part(RunningWave& wave) {
  if (--wave.parts_left > 0) return;
  taken_ -= wave.places;
  Work& kernel = *wave.kernel;
  if (kernel.job.partition.number != 0) taken_in_[kernel.job.partition.number] -= wave.places;
  early_.erase(std::remove(early_.begin(), early_.end(), &wave), early_.end());
  unused_waves_.push_back(&wave);
  if (--kernel.waves_running == 0 && kernel.next_block == kernel.job.amount) {
    --resident_kernels_;
    around_.after_last_block(kernel);
  }
  start_waves();
}

}  // namespace streams::model
