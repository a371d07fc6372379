/// @file
/// Where a CUDA call came from, at a small fraction of the cost of unwinding the stack.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "record/journal.hpp"

namespace streams::record {

/// The call stacks that one thread has been seen in.
///
/// Unwinding takes several microseconds, more than a launch. It is done once for each place, and
/// notes where on the stack every return address lay. A later call at the same depth whose stack
/// holds the same addresses in the same slots came the same way.
class CallStacks {
 public:
  /// The calling thread's stack, which is written to the journal if it is new.
  /// @param api Tells API functions apart, to keep the lists of candidates short.
  [[nodiscard]] StackId current(std::uint32_t api);

  /// A return address, and the word of the stack that holds it.
  struct Slot {
    const std::uintptr_t* location;
    std::uintptr_t address;
  };

 private:
  struct Known {
    std::vector<Slot> slots;
    StackId id;
  };

  std::unordered_map<std::uintptr_t, std::vector<Known>> known_;
};

}  // namespace streams::record
