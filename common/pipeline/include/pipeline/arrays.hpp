/// @file
/// How a caller describes a job: its host arrays, and the chunk that its callable is given.
/// @see @ref guide-pipeline
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace pipeline {

/// Every pointer that the callable receives is a multiple of this, whatever the host arrays are.
inline constexpr std::size_t chunk_alignment = 256;

/// The part of the job that one call of the callable must launch work for.
/// @see @ref guide-pipeline
struct Chunk {
  std::size_t offset = 0;         ///< Index, in the host arrays, of the chunk's first element.
  std::size_t count = 0;          ///< Elements in the chunk; never 0.
  cudaStream_t stream = nullptr;  ///< The stream to launch in.
};

/// Which way an array travels.
enum class Direction : std::uint8_t {
  in,         ///< To the device.
  out,        ///< Back from it.
  inout,      ///< Both ways.
  resident,   ///< To the device, whole, before the first chunk.
  per_chunk,  ///< Back from the device, once for each chunk.
};

/// A host array and its direction. Make one with in(), out(), inout() or resident().
/// @tparam T The type of its elements: trivially copyable, and aligned to at most 256 bytes.
/// @tparam Way Which way it travels.
/// @see @ref guide-pipeline
template <class T, Direction Way>
struct Array {
  static_assert(std::is_trivially_copyable_v<T>, "elements are copied to the device as bytes");
  static_assert(alignof(T) <= chunk_alignment, "elements cannot be aligned beyond 256 bytes");
  static_assert(Way == Direction::in || Way == Direction::resident || !std::is_const_v<T>,
                "an output cannot be const");

  T* data;                   ///< The first element, in pinned or pageable host memory.
  std::size_t width = 1;     ///< Values in a row; of a resident array, all that it has.
  std::size_t before = 0;    ///< Rows of halo before each chunk.
  std::size_t after = 0;     ///< Rows of halo after it.
  bool has_padding = false;  ///< Whether the array has a halo's rows beyond its ends too.

  /// Makes each of the job's elements a row of this array. No row is ever cut.
  /// @param values The values in a row. Rows follow each other with no gap.
  /// @return The array in rows.
  [[nodiscard]] Array rows(std::size_t values) const {
    static_assert(Way != Direction::resident, "a resident array is not cut, so it has no rows");
    return {data, values, before, after, has_padding};
  }

  /// Gives each chunk its neighbours too, as far as the array has them. The callable's pointer is
  /// still to the chunk's own first row, so those before it have negative indices.
  /// @param rows_before The elements, or rows, that the kernel reads before the chunk.
  /// @param rows_after Those that it reads after it.
  /// @return The array with that halo.
  [[nodiscard]] Array halo(std::size_t rows_before, std::size_t rows_after) const {
    static_assert(Way == Direction::in, "only an in() array can have a halo");
    return {data, width, rows_before, rows_after, has_padding};
  }

  /// Says that the array goes on beyond both its ends by as much as its halo, so that the first and
  /// the last chunk get a whole one too.
  /// @return The array, known to be padded.
  [[nodiscard]] Array padded() const {
    static_assert(Way == Direction::in, "only an in() array can have a halo");
    return {data, width, before, after, true};
  }
};

/// Where the chunks' results go. Make one with per_chunk().
/// @tparam T The type of a result's values: trivially copyable, and aligned to at most 256 bytes.
/// @see @ref guide-pipeline
template <class T>
struct Array<T, Direction::per_chunk> {
  static_assert(std::is_trivially_copyable_v<T>, "results are copied from the device as bytes");
  static_assert(alignof(T) <= chunk_alignment, "results cannot be aligned beyond 256 bytes");

  std::vector<T>* results;  ///< Replaced when a run succeeds.
  std::size_t width;        ///< Values in each chunk's result.
};

/// An array that the kernel only reads. The callable receives a `const T*`.
/// @tparam T The type of its elements.
/// @param data The first element, in pinned or pageable host memory.
/// @return The array as Pipeline::run() takes it, to be uploaded.
template <class T>
[[nodiscard]] Array<const T, Direction::in> in(const T* data) {
  return {data};
}

/// An array of which the kernel writes every element. The callable receives a `T*`.
/// @tparam T The type of its elements.
/// @param data The first element, in pinned or pageable host memory.
/// @return The array as Pipeline::run() takes it, to be downloaded.
template <class T>
[[nodiscard]] Array<T, Direction::out> out(T* data) {
  return {data};
}

/// An array that the kernel changes in place. The callable receives a `T*`.
/// @tparam T The type of its elements.
/// @param data The first element, in pinned or pageable host memory.
/// @return The array as Pipeline::run() takes it, to be uploaded and downloaded.
template <class T>
[[nodiscard]] Array<T, Direction::inout> inout(T* data) {
  return {data};
}

/// An input of which every chunk can read all, such as a table or a matrix. The callable receives a
/// `const T*` to its start.
/// @tparam T The type of its elements.
/// @param data The first element. A host array is uploaded once in each run; one in device memory
/// is used where it is.
/// @param size Its elements, which have nothing to do with the job's count.
/// @return The array as Pipeline::run() takes it.
template <class T>
[[nodiscard]] Array<const T, Direction::resident> resident(const T* data, std::size_t size) {
  return {data, size};
}

/// A result for each chunk, such as its sum. The callable receives a `T*` to zeroed device memory.
/// @tparam T The type of a result's values.
/// @param results Becomes the chunks' results, one after another. Combine them on the host.
/// @param width The values in each result, such as a histogram's bins.
/// @return The results as Pipeline::run() takes them.
template <class T>
[[nodiscard]] Array<T, Direction::per_chunk> per_chunk(std::vector<T>& results,
                                                       std::size_t width = 1) {
  return {&results, width};
}

}  // namespace pipeline
