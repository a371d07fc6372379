/// @file
/// Tells one callable from another, so that what was learnt about one is not used for the other.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace pipeline::detail {

/// Numbers for a job's types, and for its code where the callable's type does not settle that.
using Identity = std::pair<std::uintptr_t, std::uintptr_t>;

/// Each lambda has a type of its own, but all functions with the same parameters share one.
template <class Callable>
std::uintptr_t code_of([[maybe_unused]] const Callable& callable) {
  if constexpr (std::is_function_v<Callable>) {
    return code_of(&callable);
  } else if constexpr (std::is_pointer_v<Callable>) {
    if (callable == nullptr) throw std::invalid_argument("pipeline: the callable is null");
    return reinterpret_cast<std::uintptr_t>(callable);
  } else {
    return 0;
  }
}

/// A `std::function` is known by what it holds, which only run-time type information can tell.
template <class Signature>
std::uintptr_t code_of(const std::function<Signature>& callable) {
  if (!callable) throw std::invalid_argument("pipeline: the callable is null");
#if defined(__cpp_rtti) || defined(__GXX_RTTI)
  if (const auto* function = callable.template target<Signature*>()) return code_of(*function);
  return reinterpret_cast<std::uintptr_t>(&callable.target_type());
#else
  return 0;
#endif
}

/// A different number for each list of types.
template <class... Types>
std::uintptr_t number_of() {
  static char one_for_each_instantiation = 0;
  return reinterpret_cast<std::uintptr_t>(&one_for_each_instantiation);
}

}  // namespace pipeline::detail
