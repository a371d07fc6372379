#include "support/quantities.hpp"

#include <array>
#include <cmath>
#include <cstdio>

namespace streams::support {

TimeUnit unit_for(Nanoseconds time) {
  constexpr std::array<TimeUnit, 3> units{
      {{Nanoseconds(1e9), "s"}, {Nanoseconds(1e6), "ms"}, {Nanoseconds(1e3), "us"}}};
  for (const TimeUnit& unit : units) {
    if (std::chrono::abs(time) >= unit.size) return unit;
  }
  return {Nanoseconds(1), "ns"};
}

std::string duration_text(Nanoseconds time) {
  const TimeUnit unit = unit_for(time * 1000 / 999.5);  // What rounds to 1000 us is 1.00 ms.
  const double value = time / unit.size;
  int decimals = 0;
  if (unit.name != "ns" && std::abs(value) < 99.95) decimals = std::abs(value) < 9.995 ? 2 : 1;
  return decimal_text(value, decimals).append(" ").append(unit.name);
}

std::string bytes_text(std::uint64_t bytes) {
  if (bytes < 1024) return count_text(bytes, "byte");
  constexpr std::array units{" KiB", " MiB", " GiB"};
  auto size = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; size >= 1024 && unit + 1 < units.size(); ++unit) size /= 1024;
  return decimal_text(size, size == std::floor(size) ? 0 : 1) + units[unit];
}

std::string count_text(std::uint64_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string decimal_text(double value, int decimals) {
  std::array<char, 352> digits{};  // A double can have 309 digits before its point.
  std::snprintf(digits.data(), digits.size(), "%.*f", decimals, value);
  return digits.data();
}

}  // namespace streams::support
