/// @file
/// How a caller describes a job: its host arrays, and the chunk that its callable is given.
/// @see @ref guide-pipeline
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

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
  in,     ///< To the device.
  out,    ///< Back from it.
  inout,  ///< Both ways.
};

/// A host array and its direction. Make one with in(), out() or inout().
/// @tparam T The type of its elements: trivially copyable, and aligned to at most 256 bytes.
/// @tparam Way Which way it travels.
/// @see @ref guide-pipeline
template <class T, Direction Way>
struct Array {
  static_assert(std::is_trivially_copyable_v<T>, "elements are copied to the device as bytes");
  static_assert(alignof(T) <= chunk_alignment, "elements cannot be aligned beyond 256 bytes");
  static_assert(Way == Direction::in || !std::is_const_v<T>, "an output cannot be const");

  T* data;  ///< The first element, in pinned or pageable host memory.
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

}  // namespace pipeline
