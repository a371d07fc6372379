/// @file
/// Tells apart the contexts that a process has on one device.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "record/journal.hpp"

namespace streams::record {

/// Gives each call its trace::Stream::context, in the order in which a device's contexts are used.
/// All that `cuCtxCreate` did not make count as one: the primary context and its green ones.
class ContextNumbers {
 public:
  /// Takes note of a call of Verb::CreateContext.
  void create(const CallEntry& call) {
    made_.insert(by_handle_[call.object] = static_cast<std::uint32_t>(call.value));
  }

  /// Whether `cuCtxCreate` made the context that was current during the call.
  [[nodiscard]] bool is_made(const CallEntry& call) const { return made_.count(call.context) > 0; }

  /// The number of the context that a call acts on.
  std::uint32_t of(const CallEntry& call) {
    std::uint32_t context = is_made(call) ? call.context : 0;
    if (call.verb == Verb::SyncDevice && call.object != 0) context = by_handle_[call.object];
    if (call.verb == Verb::CreateStream && call.object != 0) context = 0;
    std::vector<std::uint32_t>& used = by_device_[call.device];
    const auto number = std::find(used.begin(), used.end(), context) - used.begin();
    if (used.begin() + number == used.end()) used.push_back(context);
    return static_cast<std::uint32_t>(number);
  }

 private:
  std::map<Handle, std::uint32_t> by_handle_;
  std::set<std::uint32_t> made_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> by_device_;
};

}  // namespace streams::record
