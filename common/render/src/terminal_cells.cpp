/// @file
/// Turns bars into character cells.
#include "terminal_cells.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace streams::render {
namespace {

/// For each activity, the share of one cell that it takes.
using Coverage = std::array<double, looks.size()>;

std::vector<Coverage> measure(const Band& band, double cell_ns, std::size_t count) {
  constexpr double instant = 1e-9;  // What a bar of no length counts for, so that it still shows.
  std::vector<Coverage> cells(count);
  for (const Row* row : band.rows) {
    for (const Bar& bar : row->bars) {
      const double start = static_cast<double>(bar.time.start.count()) / cell_ns;
      const double end = static_cast<double>(bar.time.end.count()) / cell_ns;
      const auto cells_up_to = [count](double x) {
        return static_cast<std::size_t>(std::min(x, static_cast<double>(count)));
      };
      const std::size_t first = std::min(cells_up_to(start), count - 1);
      const std::size_t stop = std::max(cells_up_to(std::ceil(end)), first + 1);
      for (std::size_t cell = first; cell < stop; ++cell) {
        const auto left = static_cast<double>(cell);
        cells[cell][trace::index(bar.activity)] +=
            std::max(std::min(end, left + 1) - std::max(start, left), instant);
      }
    }
  }
  return cells;
}

bool shown_beside(const std::vector<Cell>& cells, std::size_t i, Activity activity) {
  return (i > 0 && cells[i - 1] == activity) || (i + 1 < cells.size() && cells[i + 1] == activity);
}

}  // namespace

std::vector<Cell> rasterize(const Band& band, trace::Time span, double cell_ns, std::size_t count) {
  std::vector<Cell> cells(count);
  if (count == 0) return cells;
  const std::vector<Coverage> coverage = measure(band, cell_ns, count);
  for (std::size_t i = 0; i < count; ++i) {
    const Coverage& shares = coverage[i];
    if (std::accumulate(shares.begin(), shares.end(), 0.0) < 0.5) continue;
    cells[i] =
        static_cast<Activity>(std::max_element(shares.begin(), shares.end()) - shares.begin());
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (const Look& look : looks) {
      const bool hidden = coverage[i][trace::index(look.activity)] > 0 &&
                          cells[i] != look.activity && !shown_beside(cells, i, look.activity);
      if (hidden && (!cells[i] || shown_beside(cells, i, *cells[i]))) cells[i] = look.activity;
    }
  }
  const double end = band.kind == RowKind::Thread ? static_cast<double>(span.count()) / cell_ns : 0;
  for (std::size_t i = 0; i < count && static_cast<double>(i) + 0.5 <= end; ++i) {
    if (!cells[i]) cells[i] = Activity::HostWork;
  }
  return cells;
}

}  // namespace streams::render
