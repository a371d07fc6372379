/// @file
/// Turns bars into SVG paths.
#pragma once

#include <string>
#include <vector>

#include "layout.hpp"

namespace streams::render {

/// A coordinate, to a tenth of a pixel.
[[nodiscard]] std::string number(double value);

/// Maps times to pixels.
struct Plot {
  double left;
  double pixels_per_ns;

  [[nodiscard]] double x(trace::Time time) const {
    return left + static_cast<double>(time.count()) * pixels_per_ns;
  }
};

/// Where a band is drawn.
struct Slot {
  double top;
  double pitch;

  [[nodiscard]] double middle() const { return top + pitch / 2; }
};

/// The bars of a timeline that lasts `span`, each band in its slot.
///
/// Wide bars stand a pixel apart, so that they can be counted. Narrow ones are widened until they
/// show, and merged where they then touch; a merged run that is mostly idle is drawn pale.
[[nodiscard]] std::string bar_paths(const std::vector<Band>& bands, const std::vector<Slot>& slots,
                                    const Plot& plot, trace::Time span);

}  // namespace streams::render
