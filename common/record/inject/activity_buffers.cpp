/// @file
/// A few spare buffers, shared without a lock.
#include "activity_buffers.hpp"

#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>

namespace streams::record {
namespace {

std::array<std::atomic<std::uint8_t*>, 8> spare_buffers{};

}  // namespace

void stock_activity_buffers() noexcept {
  for (std::size_t i = 0; i < spare_buffers.size(); ++i) {
    return_activity_buffer(static_cast<std::uint8_t*>(std::malloc(activity_buffer_bytes)));
  }
}

std::uint8_t* borrow_activity_buffer() noexcept {
  for (auto& spare : spare_buffers) {
    if (std::uint8_t* const buffer = spare.exchange(nullptr)) return buffer;
  }
  return static_cast<std::uint8_t*>(std::calloc(1, activity_buffer_bytes));
}

void return_activity_buffer(std::uint8_t* buffer) noexcept {
  if (buffer == nullptr) return;
  // A compiler turns malloc and memset into calloc, which would leave the pages untouched.
  explicit_bzero(buffer, activity_buffer_bytes);
  for (auto& spare : spare_buffers) {
    buffer = spare.exchange(buffer);
    if (buffer == nullptr) return;
  }
  std::free(buffer);
}

}  // namespace streams::record
