/// @file
/// Times, sizes and counts as the tools print them.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace streams::support {

/// A time that any `std::chrono` duration converts to.
using Nanoseconds = std::chrono::duration<double, std::nano>;

/// A unit of time, named in ASCII.
struct TimeUnit {
  Nanoseconds size;       ///< How long one of it is.
  std::string_view name;  ///< "ns", "us", "ms" or "s".
};

/// The largest unit of which `time` holds at least one.
[[nodiscard]] TimeUnit unit_for(Nanoseconds time);

/// Three significant digits and a unit: "3.50 ms", "820 us".
[[nodiscard]] std::string duration_text(Nanoseconds time);

/// "80 MiB", "1.5 KiB" or "12 bytes".
[[nodiscard]] std::string bytes_text(std::uint64_t bytes);

/// "1 call" or "3 calls".
[[nodiscard]] std::string count_text(std::uint64_t count, std::string_view noun);

/// `value` with `decimals` digits after the point.
[[nodiscard]] std::string decimal_text(double value, int decimals);

}  // namespace streams::support
