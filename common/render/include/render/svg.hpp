/// @file
/// Draws timelines as an SVG image.
#pragma once

#include <string>
#include <vector>

#include "render/timeline.hpp"

namespace streams::render {

/// The timelines on one time scale, with a legend and where they came from. The image brings its
/// own background, so it reads on light and dark pages. Bars closer than a pixel are merged, so
/// its pixels limit its size, however long the trace is.
[[nodiscard]] std::string to_svg(const std::vector<Timeline>& timelines);

}  // namespace streams::render
