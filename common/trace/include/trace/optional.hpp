/// @file
/// An optional id in four bytes. A call and its operation have a dozen.
#pragma once

#include <cstdint>
#include <optional>

namespace streams::trace {

/// Stands in for a `std::optional` of an id or a `std::uint32_t`, which is at most `largest`.
template <typename T>
class Optional {
 public:
  using value_type = T;
  static constexpr std::uint32_t largest = UINT32_MAX - 1;

  constexpr Optional() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Optional(std::nullopt_t /*none*/) {}
  constexpr Optional(T value) : value_(value) {}
  template <typename Other>
  constexpr Optional(const std::optional<Other>& other) {
    if (other) value_ = *other;
  }
  constexpr operator std::optional<T>() const {
    return has_value() ? std::optional<T>(value_) : std::nullopt;
  }
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] constexpr bool has_value() const { return rank() != 0; }
  constexpr explicit operator bool() const { return has_value(); }
  [[nodiscard]] constexpr const T& operator*() const { return value_; }
  [[nodiscard]] constexpr T value() const { return operator std::optional<T>().value(); }
  [[nodiscard]] constexpr T value_or(T other) const { return has_value() ? value_ : other; }
  constexpr T& emplace(T value = {}) { return value_ = value; }
  constexpr void reset() { *this = {}; }

  friend constexpr bool operator==(Optional a, Optional b) { return a.rank() == b.rank(); }
  friend constexpr bool operator!=(Optional a, Optional b) { return a.rank() != b.rank(); }
  friend constexpr bool operator<(Optional a, Optional b) { return a.rank() < b.rank(); }
  friend constexpr bool operator<=(Optional a, Optional b) { return a.rank() <= b.rank(); }
  friend constexpr bool operator>(Optional a, Optional b) { return a.rank() > b.rank(); }
  friend constexpr bool operator>=(Optional a, Optional b) { return a.rank() >= b.rank(); }

 private:
  /// None wraps around to 0, and so sorts first.
  [[nodiscard]] constexpr std::uint32_t rank() const {
    return static_cast<std::uint32_t>(value_) + 1;
  }

  T value_{UINT32_MAX};
};

/// @name Comparisons with std::optional
/// Its own operators would take an empty Optional for a value.
/// @{
template <typename T>
constexpr bool operator==(Optional<T> a, const std::optional<T>& b) {
  return a == Optional<T>(b);
}
template <typename T>
constexpr bool operator==(const std::optional<T>& a, Optional<T> b) {
  return Optional<T>(a) == b;
}
template <typename T>
constexpr bool operator!=(Optional<T> a, const std::optional<T>& b) {
  return a != Optional<T>(b);
}
template <typename T>
constexpr bool operator!=(const std::optional<T>& a, Optional<T> b) {
  return Optional<T>(a) != b;
}
template <typename T>
constexpr bool operator<(Optional<T> a, const std::optional<T>& b) {
  return a < Optional<T>(b);
}
template <typename T>
constexpr bool operator<(const std::optional<T>& a, Optional<T> b) {
  return Optional<T>(a) < b;
}
template <typename T>
constexpr bool operator<=(Optional<T> a, const std::optional<T>& b) {
  return a <= Optional<T>(b);
}
template <typename T>
constexpr bool operator<=(const std::optional<T>& a, Optional<T> b) {
  return Optional<T>(a) <= b;
}
template <typename T>
constexpr bool operator>(Optional<T> a, const std::optional<T>& b) {
  return a > Optional<T>(b);
}
template <typename T>
constexpr bool operator>(const std::optional<T>& a, Optional<T> b) {
  return Optional<T>(a) > b;
}
template <typename T>
constexpr bool operator>=(Optional<T> a, const std::optional<T>& b) {
  return a >= Optional<T>(b);
}
template <typename T>
constexpr bool operator>=(const std::optional<T>& a, Optional<T> b) {
  return Optional<T>(a) >= b;
}
/// @}

}  // namespace streams::trace
