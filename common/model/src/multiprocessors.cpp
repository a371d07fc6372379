/// @file
/// Runs kernels wave by wave.
#include "multiprocessors.hpp"

#include <algorithm>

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

void Multiprocessors::start_waves() {
  const profile::Hardware& device = around_.profile.device;
  const std::uint64_t places =
      places_per_multiprocessor * static_cast<std::uint64_t>(device.multiprocessors);
  Agenda& agenda = around_.agenda;
  for (auto entry = waiting_.begin(); entry != waiting_.end();) {
    Work& kernel = *entry->second;
    const bool is_new = kernel.next_block == 0;
    if (is_new && resident_kernels_ == device.concurrent_kernels) {
      // Only a kernel that is resident already can go on, and none of those is behind its equals.
      entry = waiting_.upper_bound(entry->first);
      continue;
    }
    const std::uint64_t each = places_per_multiprocessor /
                               static_cast<std::uint64_t>(kernel.job.blocks_per_multiprocessor);
    const std::uint64_t blocks =
        std::min((places - taken_) / each, kernel.job.amount - kernel.next_block);
    if (blocks == 0) return;
    if (is_new) {
      ++resident_kernels_;
      kernel.start = agenda.now();
    }
    if (unused_waves_.empty()) unused_waves_.push_back(&waves_.emplace_back());
    RunningWave& wave = *unused_waves_.back();
    unused_waves_.pop_back();
    static_cast<Wave&>(wave) = {&kernel, kernel.next_block, blocks, agenda.now()};
    wave.places = blocks * each;
    wave.ticket = agenda.take_ticket();
    taken_ += wave.places;
    kernel.next_block += blocks;
    ++kernel.waves_running;
    agenda.at<&Multiprocessors::run>(agenda.now(), *this, wave);
    if (kernel.next_block < kernel.job.amount) return;
    entry = waiting_.erase(entry);
  }
}

/// An event of its own, so that waves which start at one instant share the device equally.
void Multiprocessors::run(RunningWave& wave) {
  wave.occupied_share = static_cast<double>(wave.places) / static_cast<double>(taken_);
  around_.driver.run_wave(wave);
}

void Multiprocessors::has_run(Wave& answered, const WaveCost& cost) {
  auto& wave = static_cast<RunningWave&>(answered);
  wave.cost = cost;
  wave.duration = wave_time(around_.profile, cost, wave.blocks, wave.occupied_share);
  if (cost.faulted + cost.pinned_read + cost.pinned_written == 0) return hold_places(wave);
  around_.agenda.at<&Multiprocessors::use_link>(wave.start + cost.wait, *this, wave, wave.ticket);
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
  unused_waves_.push_back(&wave);
  if (--kernel.waves_running == 0 && kernel.next_block == kernel.job.amount) {
    --resident_kernels_;
    around_.after_last_block(kernel);
  }
  start_waves();
}

}  // namespace streams::model
