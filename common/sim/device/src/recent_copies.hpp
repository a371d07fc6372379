/// @file
/// What the host's last-level cache still holds of the program's large `memcpy` calls.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace streams::sim::executor {

/// The latest large copies. It allocates nothing, since it runs inside the program's `memcpy`.
class RecentCopies {
 public:
  /// Notes a copy, and says whether the same bytes were copied so lately that they are cached.
  bool repeats(const void* from, std::size_t bytes) {
    if (bytes < smallest) return false;
    bool is_cached = false;
    for (const Copy& copy : copies_) {
      is_cached |= copy.from == from && copy.bytes >= bytes && total_ - copy.after <= capacity;
    }
    copies_[count_++ % copies_.size()] = {from, bytes, total_};
    total_ += bytes;
    return is_cached;
  }

 private:
  static constexpr std::size_t smallest = std::size_t{64} << 10U;
  static constexpr std::size_t capacity = std::size_t{12} << 20U;  // And as much is written.

  struct Copy {
    const void* from = nullptr;
    std::size_t bytes = 0;
    std::uint64_t after = 0;  ///< The bytes of all the copies before it.
  };

  std::array<Copy, capacity / smallest> copies_{};
  std::size_t count_ = 0;
  std::uint64_t total_ = 0;
};

}  // namespace streams::sim::executor
