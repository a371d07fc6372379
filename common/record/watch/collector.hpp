/// @file
/// One context's table of touches, and the thread that moves finished launches' touches from it to
/// the journal. It makes the program wait for nothing, and orders none of its work.
#pragma once

#include <cuda.h>

#include <condition_variable>
#include <deque>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "notes.hpp"
#include "touch_table.hpp"

namespace streams::record::watch {

/// Kernel launches that end together: one alone, or those of a graph.
struct LaunchGroup {
  Ticket ticket = 0;
  std::map<std::uint32_t, std::uint32_t> numbers;  ///< By Run::grid; see SightEntry::work.
  std::vector<Stretch> guarded;  ///< The host's memory that is guarded while they run.
  CUevent end = nullptr;
};

/// Must be made and closed outside the driver, or as a call enters it, with its context current.
class Collector {
 public:
  /// @param sweep_file The module that holds the sweep.
  /// @throws std::runtime_error if the driver refuses something.
  Collector(CUcontext context, const std::string& sweep_file);

  /// A ticket that no launch has, or 0 if all are taken.
  [[nodiscard]] Ticket take_ticket();

  /// The user data for a launch's patches.
  [[nodiscard]] void* data_for(Ticket ticket, std::uintptr_t flags) const;

  /// Where TouchTable::volatile_code lies on the device.
  [[nodiscard]] char* volatile_code() const {
    return reinterpret_cast<char*>(table_ + offsetof(TouchTable, volatile_code));
  }

  /// Collects the group, which was just put into `stream`, once it has finished.
  void follow(LaunchGroup group, CUstream stream);

  /// Collects what has finished, and gives the rest a moment to.
  /// @return whether all is collected.
  bool flush();

  /// Stops for good, before the context ends.
  void close();

 private:
  void keep_collecting();
  void collect();
  std::vector<LaunchGroup> take_finished();
  void sweep_into(std::map<Ticket, std::vector<Run>>& runs);

  CUcontext context_;
  CUdeviceptr table_ = 0;
  Harvest* harvest_ = nullptr;
  CUstream stream_ = nullptr;
  CUfunction sweep_ = nullptr;

  std::mutex mutex_;  ///< For all below. Never held during a call of the driver.
  std::condition_variable changed_;
  std::deque<Ticket> free_tickets_;
  std::vector<CUevent> free_events_;
  std::list<LaunchGroup> running_;
  std::size_t uncollected_ = 0;  ///< Groups.
  bool is_closed_ = false;
  bool has_stopped_ = false;
};

}  // namespace streams::record::watch
