/// @file
/// Where in a Python program a CUDA call came from.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "record/journal.hpp"

namespace streams::record {

/// The Python stacks that one thread has been seen in.
///
/// It never takes the GIL: PyTorch calls CUDA with its allocator's lock held, for which the GIL's
/// holder may be waiting. A thread's own frames stand still while it is in a call, so it reads
/// those, and calls only such functions of Python's as change nothing.
class PythonStacks {
 public:
  /// The id of the calling thread's frames within an operator; 0 if it has neither.
  [[nodiscard]] StackId current(NameId operator_name);

 private:
  std::unordered_map<std::uint64_t, StackId> known_;  ///< By a hash of the frames.
};

}  // namespace streams::record
