/// @file
/// Stacks for device threads that must stop and go on later, as at a barrier.
///
/// `ucontext` makes each stack's first frame. Every switch after that is a bare jump, because
/// `swapcontext` makes a system call each time, for a signal mask that fibers never change.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sim/hooks.hpp"
#include "sim/turns.h"

namespace streams::sim::executor {

/// A place to go on from, and the stack that it is on.
struct Context {
  std::array<void*, 5> registers{};    ///< As hand_over() or `__builtin_setjmp` keeps them.
  const void* below_frames = nullptr;  ///< Only `__builtin_setjmp` needs it.
  const void* stack = nullptr;
  std::size_t stack_bytes = 0;
};

/// Once hand_over() has the result, the caller's place is in `from`, and `to` goes on.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
[[nodiscard]] inline Turn turn_between(Context& from, Context& to) {
  return {from.registers.data(), to.registers.data()};
}
#else
[[nodiscard]] Turn turn_between(Context& from, Context& to);
#endif

/// Calls `function`, which ends with leave_for(`exit`), on this stack or another.
void run_until_exit(Context& exit, void (*function)());

/// Ends run_until_exit(`to`), and abandons the caller's frames without destroying anything in them.
[[noreturn]] void leave_for(Context& to);

/// Copies bytes that may be a stack's frames, to or from a place of safety.
void copy_frames(void* to, const void* from, std::size_t bytes);

/// Up to one stack for each thread of a block. They last as long as the program.
class Fibers {
 public:
  static constexpr std::size_t most = 1024;

  /// @param entry is called on a stack each time that its start() is switched to. Never returns.
  explicit Fibers(void (*entry)()) : entry_(entry) {}

  /// The place from which the stack numbered `index` starts afresh.
  [[nodiscard]] Context& start(std::size_t index);

  /// The frames of a thread that has stopped at `place`, on one of these stacks.
  [[nodiscard]] Window frames_of(const Context& place) const;

  /// Where all the stacks are.
  [[nodiscard]] Window memory() const { return memory_; }

 private:
  void prepare(std::size_t index);

  void (*entry_)();
  Window memory_;
  std::array<Context, most> starts_{};
};

}  // namespace streams::sim::executor
