/// @file
/// A second stack for each thread.
#pragma once

#include <cstddef>
#include <memory>

namespace streams::sim {

/// Room for the calling thread's signal handlers, which cannot run on a stack that has overflowed.
class HandlerStack {
 public:
  HandlerStack();
  ~HandlerStack();
  HandlerStack(const HandlerStack&) = delete;
  HandlerStack& operator=(const HandlerStack&) = delete;

 private:
  std::unique_ptr<std::byte[]> memory_;  ///< Null if the thread had such room already.
};

}  // namespace streams::sim
