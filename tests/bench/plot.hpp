/// @file
/// The benchmark's plot: a panel of horizontal bars for each job.
#pragma once

#include <string>
#include <vector>

namespace bench {

/// One variant's time over that of its panel's yardstick.
struct Bar {
  std::string label;
  double ratio = 0;
  bool is_pipeline = false;
};

/// One row of the table of targets.
struct Panel {
  std::string title;
  std::string yardstick;  ///< What a ratio of 1 is, such as "the floor".
  double target = 1;      ///< The highest ratio that the pipeline should have.
  std::vector<Bar> bars;
};

/// Draws the panels under `heading`. A bar too long for its panel is cut, and says so.
std::string to_svg(const std::string& heading, const std::vector<Panel>& panels);

/// Writes to_svg() to a file. Throws if that fails.
void write_svg(const std::string& path, const std::string& heading,
               const std::vector<Panel>& panels);

}  // namespace bench
