/// @file
/// Making stacks, and jumping between them.

#include "fiber.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace streams::sim::executor {
namespace {

constexpr std::size_t guard_bytes = 64 * 1024;
constexpr std::size_t slot_bytes = 640 * 1024;  // CUDA allows a thread 512 KiB of local memory

// What a new stack's first frame needs; makecontext can pass it only integers.
struct Birth {
  Context* start;
  Context* parent;
  void (*entry)();
} birth;

#ifdef __SANITIZE_ADDRESS__
Context* departed = nullptr;

void announce_departure(Context* from, const Context& to) {
  departed = from;
  __asan_handle_no_return();  // these frames may be abandoned, and their stack used again
  __sanitizer_start_switch_fiber(nullptr, to.stack, to.stack_bytes);
}

void announce_arrival() {
  Context unused;
  Context& from = departed != nullptr ? *departed : unused;
  __sanitizer_finish_switch_fiber(nullptr, &from.stack, &from.stack_bytes);
}

// Only a switch reveals the bounds of the stack that it left, so this pretends to make two.
void learn_stack(Context& context) {
  __sanitizer_start_switch_fiber(nullptr, nullptr, 0);
  __sanitizer_finish_switch_fiber(nullptr, &context.stack, &context.stack_bytes);
  __sanitizer_start_switch_fiber(nullptr, context.stack, context.stack_bytes);
  __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
}
#else
void announce_departure(Context* /*from*/, const Context& /*to*/) {}
void announce_arrival() {}
void learn_stack(Context& /*context*/) {}
#endif

// The builtin may not stand in the function that calls __builtin_setjmp.
[[noreturn, gnu::noinline, gnu::no_sanitize_address]] void jump_to(Context& to) {
  __builtin_longjmp(to.registers.data(), 1);
}

// This frame stays on its stack for ever, and is resumed once for each grid.
[[gnu::no_sanitize_address]] void first_frame() {
  announce_arrival();
  void (*const volatile entry)() = birth.entry;
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
  hand_over(turn_between(*birth.start, *birth.start));
#else
  __builtin_setjmp(birth.start->registers.data());
#endif
  if (birth.parent != nullptr) {
    announce_departure(nullptr, *birth.parent);
    jump_to(*birth.parent);
  }
  announce_arrival();
  entry();
  std::abort();  // Without it, the call could take this frame over.
}

[[noreturn]] void fail_for_want_of_stacks() {
  std::perror("simulator: cannot make stacks for a block's threads");
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

#if !defined(__x86_64__) || defined(__SANITIZE_ADDRESS__)
[[gnu::noipa]] static const void* below_callers_frame() { return __builtin_frame_address(0); }

// It makes the switch itself, and leaves hand_over() one that goes nowhere.
[[gnu::noinline, gnu::no_sanitize_address]] Turn turn_between(Context& from, Context& to) {
  if (&from != &to) {
    from.below_frames = below_callers_frame();
    if (__builtin_setjmp(from.registers.data()) == 0) {
      announce_departure(&from, to);
      jump_to(to);
    }
    announce_arrival();
  }
  return {from.registers.data(), from.registers.data()};
}
#endif

[[gnu::noinline, gnu::no_sanitize_address]] void run_until_exit(Context& exit, void (*function)()) {
  learn_stack(exit);
  if (__builtin_setjmp(exit.registers.data()) == 0) function();
  announce_arrival();
}

[[gnu::no_sanitize_address]] void leave_for(Context& to) {
  announce_departure(nullptr, to);
  jump_to(to);
}

void copy_frames(void* to, const void* from, std::size_t bytes) {
#ifdef __SANITIZE_ADDRESS__
  __asan_unpoison_memory_region(from, bytes);
  __asan_unpoison_memory_region(to, bytes);
#endif
  std::memcpy(to, from, bytes);
}

Window Fibers::frames_of(const Context& place) const {
  constexpr std::size_t red_zone = 128;  // A function may use it without moving the stack pointer.
  const void* const lowest =
      place.below_frames != nullptr ? place.below_frames : place.registers[1];
  const std::uintptr_t begin = reinterpret_cast<std::uintptr_t>(lowest) - red_zone;
  const Context& own = starts_[(begin - memory_.begin) / slot_bytes];
  return {begin, reinterpret_cast<std::uintptr_t>(own.stack) + own.stack_bytes - begin};
}

Context& Fibers::start(std::size_t index) {
  if (starts_[index].stack == nullptr) prepare(index);
  return starts_[index];
}

[[gnu::noinline, gnu::no_sanitize_address]] void Fibers::prepare(std::size_t index) {
  if (memory_.bytes == 0) {
    void* const memory = mmap(nullptr, most * slot_bytes, PROT_NONE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) fail_for_want_of_stacks();
    memory_ = {reinterpret_cast<std::uintptr_t>(memory), most * slot_bytes};
  }
  void* const stack = reinterpret_cast<void*>(memory_.begin + (index * slot_bytes) + guard_bytes);
  if (mprotect(stack, slot_bytes - guard_bytes, PROT_READ | PROT_WRITE) != 0) {
    fail_for_want_of_stacks();
  }
  // Stacks that all began at the same place in a page would evict each other from the cache.
  const std::size_t bytes = slot_bytes - guard_bytes - (index * 320 % 32768);
  starts_[index].stack = stack;
  starts_[index].stack_bytes = bytes;

  ucontext_t context{};
  getcontext(&context);
  context.uc_stack.ss_sp = stack;
  context.uc_stack.ss_size = bytes;
  makecontext(&context, first_frame, 0);
  Context parent;
  birth = {&starts_[index], &parent, entry_};
  if (__builtin_setjmp(parent.registers.data()) == 0) {
    announce_departure(&parent, *birth.start);
    setcontext(&context);
  }
  announce_arrival();
  birth = {};
}

}  // namespace streams::sim::executor
