/// @file
/// CUDA's atomic functions.
#pragma once

#include <type_traits>

/// @cond CUDA
namespace streams_sim {

/// Leaves an argument out of deduction, so that `atomicAdd(float_pointer, 1)` converts the 1.
template <class T>
using Operand = std::enable_if_t<std::is_arithmetic_v<T>, T>;

/// What an atomic function means for the order of work in different streams.
enum class Atomic : unsigned char {
  Look,      ///< It only reads: it adds 0, or its comparison fails.
  Count,     ///< It changes a number, and waits for nothing unless the kernel uses fences.
  Compare,   ///< Its comparison succeeds, as when taking a lock.
  Exchange,  ///< The same with no comparison, so the old value need not have been written.
};

// No other thread can run between these two. A value is the first bytes of a word.
unsigned long long begin_atomic(const void* address, unsigned bytes) noexcept;
void end_atomic(void* address, unsigned bytes, unsigned long long word, Atomic kind,
                bool is_integer) noexcept;

template <class T>
union AtomicWord {
  unsigned long long word;
  T value;
};

}  // namespace streams_sim

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and expressions of `old`.
#define STREAMS_SIM_ATOMIC(name, result, kind, ...)                                      \
  template <class T>                                                                     \
  [[gnu::always_inline, gnu::artificial]] inline T name(                                 \
      T* address, __VA_ARGS__ streams_sim::Operand<T> value) {                           \
    using streams_sim::Atomic;                                                           \
    streams_sim::AtomicWord<T> bits{streams_sim::begin_atomic(address, sizeof(T))};      \
    const T old = bits.value;                                                            \
    bits.value = static_cast<T>(result);                                                 \
    streams_sim::end_atomic(address, sizeof(T), bits.word, kind, std::is_integral_v<T>); \
    return old;                                                                          \
  }
#define STREAMS_SIM_UNLESS_ZERO (value == 0 ? Atomic::Look : Atomic::Count)
#define STREAMS_SIM_ATOMICS(scope)                                                                 \
  STREAMS_SIM_ATOMIC(atomicAdd##scope, old + value, STREAMS_SIM_UNLESS_ZERO, )                     \
  STREAMS_SIM_ATOMIC(atomicSub##scope, old - value, STREAMS_SIM_UNLESS_ZERO, )                     \
  STREAMS_SIM_ATOMIC(atomicOr##scope, old | value, STREAMS_SIM_UNLESS_ZERO, )                      \
  STREAMS_SIM_ATOMIC(atomicXor##scope, old ^ value, STREAMS_SIM_UNLESS_ZERO, )                     \
  STREAMS_SIM_ATOMIC(atomicAnd##scope, old& value, Atomic::Count, )                                \
  STREAMS_SIM_ATOMIC(atomicMin##scope, value < old ? value : old, Atomic::Count, )                 \
  STREAMS_SIM_ATOMIC(atomicMax##scope, value > old ? value : old, Atomic::Count, )                 \
  STREAMS_SIM_ATOMIC(atomicInc##scope, old >= value ? 0 : old + 1, Atomic::Count, )                \
  STREAMS_SIM_ATOMIC(atomicDec##scope, old == 0 || old > value ? value : old - 1, Atomic::Count, ) \
  STREAMS_SIM_ATOMIC(atomicExch##scope, value, Atomic::Exchange, )                                 \
  STREAMS_SIM_ATOMIC(atomicCAS##scope, old == expected ? value : old,                              \
                     old == bits.value ? Atomic::Look : Atomic::Compare,                           \
                     streams_sim::Operand<T> expected, )
// NOLINTEND(bugprone-macro-parentheses)

STREAMS_SIM_ATOMICS()
STREAMS_SIM_ATOMICS(_block)
STREAMS_SIM_ATOMICS(_system)
#undef STREAMS_SIM_ATOMICS
#undef STREAMS_SIM_UNLESS_ZERO
#undef STREAMS_SIM_ATOMIC
/// @endcond
