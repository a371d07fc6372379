/// @file
/// Decides which causes matter, and what each costs.
#pragma once

#include <vector>

#include "timing/replay.hpp"

namespace streams::analyze {

/// A cause that is worth a warning.
struct CostedCause {
  FindingId id{};
  Time cost{};
  std::vector<FindingId> hidden_by;  ///< If any, `cost` is what it saves once they are removed.
  std::vector<FindingId> others;     ///< The other causes that are worth removing.
  Time total{};                      ///< What removing it and the others saves.
};

/// Costs the causes that are present. A cause is kept if removing it saves enough by itself, or
/// if removing the others would leave it in the way.
[[nodiscard]] std::vector<CostedCause> cost_causes(const Analysis& analysis, Replay& replay,
                                                   Causes present);

/// The causes that a replay can remove. Where two would cure the same delay, the later is blamed:
/// it is the more specific.
inline constexpr FindingId removable_causes[] = {
    FindingId::LaunchBound,   FindingId::SameStream,   FindingId::EventWait,
    FindingId::SharedQueue,   FindingId::HostFunction, FindingId::HostSync,
    FindingId::DefaultStream, FindingId::ImplicitSync, FindingId::LazyLoad,
    FindingId::PageFaults,    FindingId::PageableCopy};

}  // namespace streams::analyze
