/// @file
/// Motion blur in bands: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace blur {

/// Four channels of 16 bits.
using Pixel = grade::Word;

inline constexpr std::size_t width = 1024;  ///< Pixels in a row.
inline constexpr std::size_t row_bytes = width * sizeof(Pixel);
inline constexpr std::size_t max_bands = 64;
inline constexpr std::size_t stream_count = 8;
inline constexpr unsigned blur_threads = 256;

/// One photograph. Row `r` of `blurred` is made from rows `r`, `r + 1` and `r + 2` of `photo`.
struct Job {
  std::size_t rows;
  const Pixel* photo;           ///< Pinned; `rows + 2` rows.
  Pixel* blurred;               ///< Pinned; `rows` rows. Your result.
  Pixel* device_photo;          ///< Room for `rows + 2 * max_bands` rows. Lay it out as you like.
  Pixel* device_blurred;        ///< Room for `rows` rows.
  const cudaStream_t* streams;  ///< `stream_count` idle, non-blocking streams.
};

/// Reads `rows + 2` rows at `photo` and writes `rows` rows at `blurred`.
/// Launch `blocks_for(rows)` blocks of `blur_threads`.
__global__ void blur_rows(const Pixel* photo, Pixel* blurred, std::size_t rows);

/// The grid that has a thread for each pixel of `rows` rows.
constexpr unsigned blocks_for(std::size_t rows) {
  return static_cast<unsigned>(rows * width / blur_threads);
}

/// Blurs the photograph. `job.blurred` is complete when it returns.
void solve(const Job& job);

}  // namespace blur
