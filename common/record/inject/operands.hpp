/// @file
/// The bytes that CUDA's many kinds of copy touch, as the tail of a journal entry.
#pragma once

#include <cstddef>
#include <string>

#include "cupti_versions.hpp"
#include "journal_writer.hpp"

namespace streams::record {

/// Appends one operand to `tail`.
inline void add_operand(std::string& tail, const Operand& operand) {
  tail.append(bytes_of(&operand, 1));
}

/// One side of a pitched copy.
struct PitchedSide {
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  std::size_t x_bytes;
  std::size_t y;
  std::size_t pitch;
  std::size_t z = 0;
  std::size_t rows_per_slice = 0;
};

/// The extent of a pitched copy.
struct Box {
  std::size_t width_bytes;
  std::size_t height;
  std::size_t depth = 1;
};

/// Appends a box of one side, slice by slice.
inline void add_box(std::string& tail, const PitchedSide& side, const Box& box, bool written) {
  Operand slice{
      side.device, box.width_bytes, Space::Device, written, static_cast<std::uint32_t>(box.height),
      side.pitch};
  if (side.type == CU_MEMORYTYPE_UNIFIED) slice.space = Space::Unknown;
  if (side.type == CU_MEMORYTYPE_ARRAY) slice.space = Space::Array;
  if (side.type == CU_MEMORYTYPE_HOST) {
    slice.space = Space::Host;
    slice.address = handle_of(side.host);
  }
  slice.address += (((side.z * side.rows_per_slice) + side.y) * side.pitch) + side.x_bytes;
  for (std::size_t z = 0; z < box.depth; ++z) {
    add_operand(tail, slice);
    slice.address += side.rows_per_slice * side.pitch;
  }
}

/// Appends both sides of a 2D copy.
inline void add_pitched_copy(std::string& tail, const CUDA_MEMCPY2D& c) {
  const Box box{c.WidthInBytes, c.Height};
  add_box(tail, {c.srcMemoryType, c.srcHost, c.srcDevice, c.srcXInBytes, c.srcY, c.srcPitch}, box,
          false);
  add_box(tail, {c.dstMemoryType, c.dstHost, c.dstDevice, c.dstXInBytes, c.dstY, c.dstPitch}, box,
          true);
}

/// Appends both sides of a `CUDA_MEMCPY3D` or `CUDA_MEMCPY3D_PEER`.
template <typename Copy3D>
void add_pitched_copy(std::string& tail, const Copy3D& c) {
  const Box box{c.WidthInBytes, c.Height, c.Depth};
  add_box(tail,
          {c.srcMemoryType, c.srcHost, c.srcDevice, c.srcXInBytes, c.srcY, c.srcPitch, c.srcZ,
           c.srcHeight},
          box, false);
  add_box(tail,
          {c.dstMemoryType, c.dstHost, c.dstDevice, c.dstXInBytes, c.dstY, c.dstPitch, c.dstZ,
           c.dstHeight},
          box, true);
}

}  // namespace streams::record
