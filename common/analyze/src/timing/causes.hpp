/// @file
/// Sets of the causes that a replay can remove.
#pragma once

#include <cstdint>

#include "analyze/finding.hpp"

namespace streams::analyze {

/// A set of performance findings.
class Causes {
 public:
  [[nodiscard]] bool has(FindingId id) const { return (bits_ & bit(id)) != 0; }
  [[nodiscard]] Causes with(FindingId id) const { return Causes(bits_ | bit(id)); }
  [[nodiscard]] Causes without(FindingId id) const { return Causes(bits_ & ~bit(id)); }

  /// The same causes, removed from a program whose host takes no time except to wait.
  [[nodiscard]] Causes with_instant_host() const { return Causes(bits_ | instant_host); }
  [[nodiscard]] bool has_instant_host() const { return (bits_ & instant_host) != 0; }

  friend bool operator<(Causes a, Causes b) { return a.bits_ < b.bits_; }

  Causes() = default;

 private:
  static constexpr std::uint32_t instant_host = std::uint32_t{1} << 31U;

  explicit Causes(std::uint32_t bits) : bits_(bits) {}
  static std::uint32_t bit(FindingId id) { return std::uint32_t{1} << static_cast<unsigned>(id); }

  std::uint32_t bits_ = 0;
};

}  // namespace streams::analyze
