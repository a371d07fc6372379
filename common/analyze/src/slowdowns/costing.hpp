/// @file
/// Decides which edits are worth making, and which of them belong together.
#pragma once

#include "slowdowns/trials.hpp"

namespace streams::analyze {

/// The edits of one finding.
struct Remedy {
  std::size_t leader = 0;  ///< The cause that comes first.
  Plan plan;
};

/// Which causes are judged together.
enum class Round : std::uint8_t { All, Waits, HostWork, Launches };

/// A framework's host is slow enough for quicker launches to cure any idle time, even that which a
/// wait or a data loader causes. So there each round is judged on what the fixes before it leave.
[[nodiscard]] std::vector<Round> rounds_for(const Analysis& analysis);

/// The fewest edits, at the fewest places, that gain about as much as all of them. Empty if that
/// is too little for a warning.
[[nodiscard]] Plan best_plan(const Analysis& analysis, Trials& trials, Round round);

/// An edit that pays by itself leads a remedy. One that does not follows the one that it needs.
[[nodiscard]] std::vector<Remedy> remedies_of(const Analysis& analysis, Trials& trials,
                                              const Plan& plan);

}  // namespace streams::analyze
