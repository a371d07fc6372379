/// @file
/// The real memory behind the arenas.
#pragma once

#include "sim/hooks.hpp"

namespace streams::sim {

/// What fresh device memory is filled with: -1 as an integer, and NaN as a float or a double.
inline constexpr unsigned char poison_byte = 0xFF;

/// The addresses of an arena.
[[nodiscard]] constexpr Window window_of(Arena arena) {
  constexpr std::uintptr_t bytes = std::uintptr_t{1} << arena_bits;
  return {arenas_begin + static_cast<std::uintptr_t>(arena) * bytes, bytes};
}

/// Makes the addresses usable. They take no real memory until they are written.
/// @returns false if the operating system refuses.
[[nodiscard]] bool map_pages(Window window);

/// Fills with poison_byte. A huge window still takes no real memory until it is written.
void poison(Window window);

/// Gives the whole pages within `window` back to the operating system. They stay usable.
void discard_pages(Window window);

}  // namespace streams::sim
