/// @file
/// How a warp's addresses fall into sectors, lines and banks.
#include "warp_request.hpp"

#include <algorithm>
#include <utility>

namespace streams::sim::executor {
namespace {

constexpr unsigned word_bytes = 4;
constexpr unsigned banks = 32;

}  // namespace

std::uintptr_t WarpRequest::first() const {
  return *std::find_if(addresses.begin(), addresses.end() - 1,
                       [](std::uintptr_t address) { return address != 0; });
}

Pieces WarpRequest::in_order() const {
  Pieces all;
  unsigned count = 0;
  bool is_sorted = true;
  std::uintptr_t last = 0;
  for (const std::uintptr_t address : addresses) {
    if (address == 0) continue;
    all.numbers[count++] = address;
    is_sorted = is_sorted && std::exchange(last, address) <= address;
  }
  if (!is_sorted) std::sort(all.numbers.begin(), all.numbers.begin() + count);
  all.count = count;
  return all;
}

Pieces Pieces::grouped(std::uintptr_t size) const {
  const int shift = __builtin_ctzll(size);
  Pieces groups;
  unsigned found = 0;
  std::uintptr_t last = 0;
  for (const std::uintptr_t number : *this) {
    groups.numbers[found] = number >> shift;
    found += std::exchange(last, number >> shift) != number >> shift ? 1 : 0;
  }
  groups.count = found;
  return groups;
}

unsigned Pieces::bank_passes(unsigned bytes, bool shares) const {
  const unsigned shift = bytes > 8 ? 4 : (bytes > word_bytes ? 3 : 2);
  const unsigned groups = banks * word_bytes >> shift;
  if (shares && (numbers[count - 1] >> shift) - (numbers[0] >> shift) < groups) return 1;
  std::array<std::uint8_t, banks> load{};
  std::uint8_t most = 0;
  std::uintptr_t last = 0;
  for (const std::uintptr_t address : *this) {
    const bool is_shared = std::exchange(last, address >> shift) == address >> shift && shares;
    if (!is_shared) most = std::max(most, ++load[last & (groups - 1)]);
  }
  return most;
}

unsigned Pieces::turns(std::uintptr_t bytes) const {
  unsigned sum = 0;
  unsigned most = 0;
  unsigned alike = 0;
  std::uintptr_t last = 0;
  for (const std::uintptr_t address : *this) {
    if ((address ^ last) >= bytes) sum += std::exchange(most, 0);
    alike = address == last ? alike + 1 : 1;
    most = std::max(most, alike);
    last = address;
  }
  return sum + most;
}

bool WarpRequest::is_beside(const WarpRequest& other) const {
  constexpr std::uintptr_t widest_load = 16;
  const std::uintptr_t offset = first() - other.first();
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const std::uintptr_t own = addresses[lane];
    const std::uintptr_t theirs = other.addresses[lane];
    if (own != 0 && (own - theirs != offset || own / widest_load != theirs / widest_load)) {
      return false;
    }
  }
  return true;
}

}  // namespace streams::sim::executor
