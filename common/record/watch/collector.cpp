/// @file
/// Sweeps the table from a stream of its own, and folds the runs into accesses.
#include "collector.hpp"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>

#include "accesses.hpp"
#include "cuda_calls.hpp"
#include "host_memory.hpp"

namespace streams::record::watch {
namespace {

using namespace std::chrono_literals;

/// As many as a 64th of the device's memory holds.
std::uint32_t slots_for(std::size_t device_bytes) {
  std::uint32_t slots = most_slots;
  while (slots > 1 && slots * sizeof(Slot) > device_bytes / 64) slots /= 2;
  return slots;
}

void write_group(const LaunchGroup& group, const std::vector<Run>& runs) {
  std::map<std::uint32_t, std::vector<Run>> by_grid;
  Sight sight = Sight::Kernel;
  for (const Run& run : runs) {
    if (run.bytes == 0 || group.numbers.count(run.grid) == 0) {
      sight = Sight::PartOfKernel;
    } else {
      by_grid[run.grid].push_back(run);
    }
  }
  for (const auto& [grid, number] : group.numbers) {
    const std::vector<trace::Access> accesses = accesses_of(std::move(by_grid[grid]));
    check_guarded(accesses, group.guarded);
    append(SightEntry{sight, number}, bytes_of(accesses));
  }
}

}  // namespace

Collector::Collector(CUcontext context, const std::string& sweep_file) : context_(context) {
  std::size_t free_bytes = 0;
  std::size_t all_bytes = 0;
  STREAMS_MUST(cuMemGetInfo, &free_bytes, &all_bytes);
  const std::uint32_t slots = slots_for(all_bytes);
  const std::size_t bytes = sizeof(TouchTable) + (slots * sizeof(Slot));
  STREAMS_MUST(cuMemAlloc, &table_, bytes + table_alignment);
  table_ = (table_ + table_alignment - 1) / table_alignment * table_alignment;
  STREAMS_MUST(cuMemHostAlloc, reinterpret_cast<void**>(&harvest_), sizeof(Harvest),
               CU_MEMHOSTALLOC_DEVICEMAP);
  std::memset(harvest_, 0, sizeof(Harvest));

  constexpr int most_urgent = -100;  // The driver clamps it.
  STREAMS_MUST(cuStreamCreateWithPriority, &stream_, CU_STREAM_NON_BLOCKING, most_urgent);
  STREAMS_MUST(cuMemsetD32Async, table_, 0, bytes / 4, stream_);
  STREAMS_MUST(cuMemsetD32Async, table_ + offsetof(TouchTable, slot_mask), slots - 1, 1, stream_);
  CUmodule module = nullptr;
  STREAMS_MUST(cuModuleLoad, &module, sweep_file.c_str());
  STREAMS_MUST(cuModuleGetFunction, &sweep_, module, "streams_sweep");
  // A kernel's first launch may wait for the device, so it is made while that is idle.
  std::map<Ticket, std::vector<Run>> none;
  sweep_into(none);
  for (Ticket ticket = 1; ticket < ticket_count; ++ticket) free_tickets_.push_back(ticket);

  // The thread inherits a full mask, so that the program's signals never go to it.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  std::thread(&Collector::keep_collecting, this).detach();
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

Ticket Collector::take_ticket() {
  const std::lock_guard lock(mutex_);
  if (free_tickets_.empty() || is_closed_ || has_stopped_) return 0;
  const Ticket ticket = free_tickets_.front();
  free_tickets_.pop_front();
  return ticket;
}

void* Collector::data_for(Ticket ticket, std::uintptr_t flags) const {
  return reinterpret_cast<void*>(table_ + ticket + flags);
}

void Collector::follow(LaunchGroup group, CUstream stream) {
  {
    const std::lock_guard lock(mutex_);
    if (!free_events_.empty()) {
      group.end = free_events_.back();
      free_events_.pop_back();
    }
  }
  if (group.end == nullptr) STREAMS_MUST(cuEventCreate, &group.end, CU_EVENT_DISABLE_TIMING);
  STREAMS_MUST(cuEventRecord, group.end, stream);
  const std::lock_guard lock(mutex_);
  running_.push_back(std::move(group));
  if (uncollected_++ == 0) changed_.notify_all();
}

bool Collector::flush() {
  std::unique_lock lock(mutex_);
  const auto is_done = [&] { return uncollected_ == 0 || has_stopped_; };
  // For as long as it gets on: the program's work may never end.
  for (std::size_t before = 0; !is_done() && before != uncollected_;) {
    before = uncollected_;
    changed_.wait_for(lock, 1500ms, is_done);
  }
  return uncollected_ == 0;
}

void Collector::close() {
  flush();
  std::unique_lock lock(mutex_);
  is_closed_ = true;
  changed_.notify_all();
  changed_.wait_for(lock, 2s, [&] { return has_stopped_; });
}

void Collector::keep_collecting() {
  try {
    STREAMS_MUST(cuCtxSetCurrent, context_);
    // Otherwise these calls would break a capture that another thread has under way.
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    STREAMS_MUST(cuThreadExchangeStreamCaptureMode, &mode);
    for (std::unique_lock lock(mutex_); !is_closed_;) {
      changed_.wait(lock, [&] { return is_closed_ || uncollected_ > 0; });
      if (is_closed_) break;
      lock.unlock();
      collect();
      lock.lock();
    }
  } catch (const std::exception& error) {
    note_missed(std::string("kernels were no longer watched after ") + error.what());
  }
  const std::lock_guard lock(mutex_);
  has_stopped_ = true;
  changed_.notify_all();
}

/// Only this thread takes groups out of the list, so it may look at them without the lock. Most
/// groups behind one that still runs do too, so it gives up after a number of those.
std::vector<LaunchGroup> Collector::take_finished() {
  constexpr int most_in_vain = 64;
  std::vector<LaunchGroup> finished;
  std::unique_lock lock(mutex_);
  auto group = running_.begin();
  for (int in_vain = 0; group != running_.end() && in_vain < most_in_vain;) {
    lock.unlock();
    const CUresult state = STREAMS_TRY(cuEventQuery, group->end);
    if (state != CUDA_ERROR_NOT_READY) require(state, "a kernel");
    lock.lock();
    if (state == CUDA_SUCCESS) {
      finished.push_back(std::move(*group));
      group = running_.erase(group);
    } else {
      ++in_vain;
      ++group;
    }
  }
  return finished;
}

void Collector::sweep_into(std::map<Ticket, std::vector<Run>>& runs) {
  constexpr unsigned block = 64;
  const CUdeviceptr taken = table_ + offsetof(TouchTable, runs_taken);
  void* arguments[] = {&table_, static_cast<void*>(&harvest_)};
  do {
    STREAMS_MUST(cuMemsetD32Async, taken, 0, 1, stream_);
    STREAMS_MUST(cuLaunchKernel, sweep_, most_slots / block, 1, 1, block, 1, 1, 0, stream_,
                 arguments, nullptr);
    STREAMS_MUST(cuMemcpyDtoHAsync, &harvest_->runs_wanted, taken, sizeof(std::uint32_t), stream_);
    STREAMS_MUST(cuStreamSynchronize, stream_);
    const std::size_t filled =
        std::min<std::size_t>(harvest_->runs_wanted, std::size(harvest_->runs));
    for (std::size_t i = 0; i < filled; ++i) {
      Run& run = harvest_->runs[i];
      if (run.ticket != 0) runs[run.ticket].push_back(run);
      run.ticket = 0;
    }
  } while (harvest_->runs_wanted >= Harvest::capacity);
}

void Collector::collect() {
  const std::vector<LaunchGroup> finished = take_finished();
  if (finished.empty()) return std::this_thread::sleep_for(200us);
  for (const LaunchGroup& group : finished) harvest_->is_finished[group.ticket] = 1;
  std::map<Ticket, std::vector<Run>> runs;
  sweep_into(runs);
  for (const LaunchGroup& group : finished) {
    harvest_->is_finished[group.ticket] = 0;
    write_group(group, runs[group.ticket]);
  }
  const std::lock_guard lock(mutex_);
  for (const LaunchGroup& group : finished) {
    free_tickets_.push_back(group.ticket);
    free_events_.push_back(group.end);
  }
  uncollected_ -= finished.size();
  changed_.notify_all();
}

}  // namespace streams::record::watch
