/// @file
/// The call stacks of the program's host code. stack_from() in sim/hooks.hpp gives them their ids.
#pragma once

#include <optional>
#include <vector>

#include "support/call_stacks.hpp"
#include "tracing/threads.hpp"

namespace streams::sim {

/// A stack's return addresses, innermost first.
[[nodiscard]] const std::vector<const void*>& addresses_of(Stack stack);

/// The stack of only this address, for device code.
[[nodiscard]] Stack stack_of(const void* address);

/// The frame of a function whose local variable has been handed to work that runs later.
class LentFrame {
 public:
  /// The frame on the calling thread's stack that holds `pointer`, if there is a trace.
  [[nodiscard]] static std::optional<LentFrame> around(const void* pointer);

  /// Whether its function has returned since.
  [[nodiscard]] bool is_gone() const;

  /// Where its variables lie.
  [[nodiscard]] Window bytes() const { return bytes_; }

 private:
  const Thread* owner_ = nullptr;
  support::StackSlot return_slot_{};
  std::uintptr_t variable_ = 0;
  Window bytes_;
};

}  // namespace streams::sim
