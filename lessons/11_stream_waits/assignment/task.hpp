/// @file
/// The spreadsheet: what the grader gives you, and the function that you write.
#pragma once

#include "grade/student.hpp"

namespace sheet {

using grade::Word;

inline constexpr int columns = 6;
inline constexpr int none = -1;

/// One formula. It reads the cell above it (in the top row, the user's input), and `other`.
struct Cell {
  int index;  ///< Its place in Job::cells. Its column is `index % columns`.
  int other;  ///< The index of a cell in an earlier row and another column, or `none`.
};

/// One recalculation.
struct Job {
  int cell_count;               ///< The last row may be short.
  const Cell* cells;            ///< Row by row.
  Word* device_sheet;           ///< The inputs and all values. Pass it to every launch.
  cudaStream_t stream;          ///< The caller's. Work already in it writes the inputs.
  const cudaStream_t* streams;  ///< `columns` idle, non-blocking streams.
};

/// Evaluates one cell; a few are slow. Launch one block of one thread.
__global__ void evaluate(Cell cell, Word* sheet);

/// Issues the recalculation and returns without waiting for it. Work that the caller puts into
/// `job.stream` afterwards must see every cell's value.
void solve(const Job& job);

}  // namespace sheet
