/// @file
/// How a warp's addresses fall into sectors, lines and banks.
#include "warp_request.hpp"

#include <algorithm>
#include <utility>

namespace streams::sim::executor {
namespace {

constexpr unsigned word_bytes = 4;
constexpr unsigned banks = 32;

Pieces with_repeats(const WarpRequest& request, std::uintptr_t bytes) {
  const int shift = __builtin_ctzll(bytes);
  Pieces all;
  for (const std::uintptr_t address : request.addresses) {
    if (address != 0) all.numbers[all.count++] = address >> shift;
  }
  if (!std::is_sorted(all.begin(), all.end())) {
    std::sort(all.numbers.begin(), all.numbers.begin() + all.count);
  }
  return all;
}

}  // namespace

std::uintptr_t WarpRequest::first() const {
  return *std::find_if(addresses.begin(), addresses.end() - 1,
                       [](std::uintptr_t address) { return address != 0; });
}

Pieces WarpRequest::pieces(std::uintptr_t bytes) const {
  Pieces all = with_repeats(*this, bytes);
  all.count = std::unique(all.numbers.data(), all.numbers.data() + all.count) - all.begin();
  return all;
}

unsigned WarpRequest::bank_passes(unsigned bytes, bool shares) const {
  const unsigned width = bytes > 8 ? 16 : (bytes > word_bytes ? 8 : word_bytes);
  const unsigned groups = banks * word_bytes / width;
  std::array<unsigned, banks> load{};
  unsigned most = 0;
  for (const std::uintptr_t piece : shares ? pieces(width) : with_repeats(*this, width)) {
    most = std::max(most, ++load[piece % groups]);
  }
  return most;
}

unsigned WarpRequest::turns(std::uintptr_t bytes) const {
  unsigned sum = 0;
  unsigned most = 0;
  unsigned alike = 0;
  std::uintptr_t last = 0;
  for (const std::uintptr_t address : with_repeats(*this, 1)) {
    if ((address ^ last) >= bytes) sum += std::exchange(most, 0);
    alike = address == last ? alike + 1 : 1;
    most = std::max(most, alike);
    last = address;
  }
  return sum + most;
}

unsigned WarpRequest::active() const {
  return lanes - std::count(addresses.begin(), addresses.end(), 0);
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
