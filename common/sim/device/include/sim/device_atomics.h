/// @file
/// CUDA's atomic functions.
#pragma once

#include <type_traits>

/// @cond CUDA
namespace streams_sim {

/// Leaves an argument out of deduction, so that `atomicAdd(float_pointer, 1)` converts the 1.
template <class T>
using Operand = std::enable_if_t<std::is_arithmetic_v<T>, T>;

// No other thread can run between an atomic load and the store that follows it.
template <class T, class Change>
T update(T* address, Change change) {
  T old;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  T changed = change(old);
  __atomic_store(address, &changed, __ATOMIC_RELAXED);
  return old;
}

}  // namespace streams_sim

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and expressions of `old`.
#define STREAMS_SIM_ATOMIC(name, result)                                                        \
  template <class T>                                                                            \
  T name(T* address, streams_sim::Operand<T> value) {                                           \
    return streams_sim::update(address,                                                         \
                               [=]([[maybe_unused]] T old) { return static_cast<T>(result); }); \
  }
#define STREAMS_SIM_ATOMICS(scope)                                                             \
  STREAMS_SIM_ATOMIC(atomicAdd##scope, old + value)                                            \
  STREAMS_SIM_ATOMIC(atomicSub##scope, old - value)                                            \
  STREAMS_SIM_ATOMIC(atomicExch##scope, value)                                                 \
  STREAMS_SIM_ATOMIC(atomicMin##scope, value < old ? value : old)                              \
  STREAMS_SIM_ATOMIC(atomicMax##scope, value > old ? value : old)                              \
  STREAMS_SIM_ATOMIC(atomicInc##scope, old >= value ? 0 : old + 1)                             \
  STREAMS_SIM_ATOMIC(atomicDec##scope, old == 0 || old > value ? value : old - 1)              \
  STREAMS_SIM_ATOMIC(atomicAnd##scope, old& value)                                             \
  STREAMS_SIM_ATOMIC(atomicOr##scope, old | value)                                             \
  STREAMS_SIM_ATOMIC(atomicXor##scope, old ^ value)                                            \
  template <class T>                                                                           \
  T atomicCAS##scope(T* address, streams_sim::Operand<T> expected,                             \
                     streams_sim::Operand<T> value) {                                          \
    return streams_sim::update(address, [=](T old) { return old == expected ? value : old; }); \
  }
// NOLINTEND(bugprone-macro-parentheses)

STREAMS_SIM_ATOMICS()
STREAMS_SIM_ATOMICS(_block)
STREAMS_SIM_ATOMICS(_system)
#undef STREAMS_SIM_ATOMICS
#undef STREAMS_SIM_ATOMIC
/// @endcond
