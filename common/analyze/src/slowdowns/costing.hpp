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

/// The fewest edits, at the fewest places, that gain about as much as all of them. Empty if that
/// is too little for a warning.
[[nodiscard]] Plan best_plan(const Analysis& analysis, Trials& trials);

/// An edit that pays by itself leads a remedy. One that does not follows the one that it needs.
[[nodiscard]] std::vector<Remedy> remedies_of(const Analysis& analysis, Trials& trials,
                                              const Plan& plan);

}  // namespace streams::analyze
