/// @file
/// The buffers that CUPTI fills with activity records. It asks for one in the middle of the
/// program's own launch, so they are cleared and paged in beforehand, on another thread.
#pragma once

#include <cstddef>
#include <cstdint>

namespace streams::record {

/// Small, because CUPTI keeps back a whole buffer for one unfinished kernel: that is what a killed
/// process loses.
inline constexpr std::size_t activity_buffer_bytes = std::size_t{256} << 10U;

/// Makes the first few buffers ready.
void stock_activity_buffers() noexcept;

/// A buffer of zeros; null if memory has run out.
[[nodiscard]] std::uint8_t* borrow_activity_buffer() noexcept;

/// Takes back a buffer whose records have been read. Null is ignored.
void return_activity_buffer(std::uint8_t* buffer) noexcept;

}  // namespace streams::record
