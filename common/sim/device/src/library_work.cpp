/// @file
/// A library's kernel is taken to be well written: whole lines, and several loads under way at
/// once.

#include "library_work.hpp"

#include "grid.hpp"

void streams_sim::share_out(LibraryWork work) noexcept {
  streams::sim::executor::GridCall()->share_out(work);
}

namespace streams::sim::executor {

void Grid::share_out(LibraryWork work) {
  if (library_work_) work.operations += library_work_->operations;
  library_work_ = work;
  is_sampling = false;
}

void spread_evenly(model::GridWork& work, const LibraryWork& declared) {
  constexpr double independent_operations = 4;
  constexpr double loads_under_way = 16;
  const auto warps = static_cast<double>(work.warps);
  const double blocks = warps * lanes / library_block_threads;
  const double operations = (declared.operations + static_cast<double>(work.operations)) / lanes;
  const double in_sequence = operations / warps / independent_operations;
  work.operations = static_cast<std::uint64_t>(operations);
  work.most_operations = static_cast<std::uint64_t>(in_sequence);
  work.slowest_operations = static_cast<std::uint64_t>(in_sequence * blocks);

  const double bytes = static_cast<double>(work.distinct_bytes) * declared.passes;
  work.distinct_bytes = static_cast<std::uint64_t>(bytes);
  work.traffic = {};
  work.traffic.requests = work.traffic.passes = bytes / line_bytes;
  work.traffic.sectors_loaded = bytes / sector_bytes;
  work.traffic.waits = work.traffic.far_waits = warps + (work.traffic.requests / loads_under_way);
}

}  // namespace streams::sim::executor
