/// @file
/// What the executor needs to know of a program's kernels and their variables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "access_sites.hpp"
#include "sim/launch.hpp"

namespace streams::sim {

/// A launch's arguments. As in CUDA they are copied byte for byte, and never destroyed.
class KernelArguments {
 public:
  KernelArguments(const KernelCode& code, const void* const* arguments);
  KernelArguments(const KernelArguments&) = delete;
  KernelArguments& operator=(const KernelArguments&) = delete;

  /// A pointer to each.
  [[nodiscard]] void* const* pointers() const { return pointers_.data(); }
  /// Where they all are.
  [[nodiscard]] Window memory() const {
    return {reinterpret_cast<std::uintptr_t>(storage_.data()), storage_.size() * sizeof(Unit)};
  }
  /// Where the pointers are.
  [[nodiscard]] Window memory_of_pointers() const {
    return {reinterpret_cast<std::uintptr_t>(pointers_.data()), pointers_.size() * sizeof(void*)};
  }

 private:
  struct alignas(32) Unit {
    std::byte bytes[32];
  };

  std::vector<Unit> storage_;
  std::vector<void*> pointers_;
};

namespace executor {

/// The most dynamic shared memory that a block can have.
inline constexpr std::size_t most_dynamic_shared_bytes = 256 * 1024;

/// The calling thread's copy of the static `__shared__` variable that holds `address`.
[[nodiscard]] std::optional<Region> static_shared_around(std::uintptr_t address);

/// Fills the calling thread's copy of every static `__shared__` variable with `byte`.
void fill_static_shared(int byte);

}  // namespace executor
}  // namespace streams::sim
