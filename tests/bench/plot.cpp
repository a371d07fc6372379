/// @file
/// Draws the benchmark's plot as SVG.
#include "plot.hpp"

#include <algorithm>
#include <string>

#include "lab/text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace bench {
namespace {

constexpr double width = 880;
constexpr double margin = 16;
constexpr double axis = 300;  // Where the bars begin.
constexpr double unit = 220;  // The length of a ratio of 1.
constexpr double longest_ratio = 2;
constexpr double row = 20;

std::string number(const char* name, double value) {
  return std::string(" ") + name + "=\"" + lab::fixed(value, 1) + '"';
}

std::string text(double x, double y, const std::string& style, const std::string& content) {
  return "<text" + number("x", x) + number("y", y) + ' ' + style + '>' +
         streams::support::escape_markup(content) + "</text>\n";
}

std::string rule(double ratio, double top, double bottom, const std::string& style) {
  const double x = axis + (unit * ratio);
  return "<line" + number("x1", x) + number("x2", x) + number("y1", top) + number("y2", bottom) +
         ' ' + style + "/>\n";
}

std::string draw(const Bar& bar, double top) {
  const std::string weight = bar.is_pipeline ? " font-weight=\"bold\"" : "";
  const bool cut = bar.ratio > longest_ratio;
  const double length = unit * std::min(bar.ratio, longest_ratio);
  const double baseline = top + row - 6;
  return text(axis - 8, baseline, "text-anchor=\"end\"" + weight, bar.label) + "<rect" +
         number("x", axis) + number("y", top + 2) + number("width", length) +
         number("height", row - 4) + " fill=\"" + (bar.is_pipeline ? "#56a0d3" : "#c4c9cf") +
         "\"/>\n" +
         text(axis + (unit * longest_ratio) + 8, baseline, weight,
              lab::fixed(bar.ratio, 3) + (cut ? "x (bar cut)" : "x"));
}

/// Draws a panel at `top`, and moves that below it.
std::string draw(const Panel& panel, double& top) {
  std::string svg = text(margin, top + row, "font-weight=\"bold\"", panel.title);
  svg += text(margin, top + (2 * row) - 4, "fill=\"#555\"",
              "Time over that of " + panel.yardstick + " (solid line). Target for the pipeline: " +
                  lab::fixed(panel.target) + "x (dashed line).");
  top += 2 * row;
  const double first_bar = top;
  for (const Bar& bar : panel.bars) {
    svg += draw(bar, top);
    top += row;
  }
  svg += rule(1, first_bar, top, "stroke=\"#222\"");
  svg += rule(panel.target, first_bar, top, R"(stroke="#c0392b" stroke-dasharray="4 3")");
  top += row / 2;
  return svg;
}

}  // namespace

std::string to_svg(const std::string& heading, const std::vector<Panel>& panels) {
  std::string body = text(margin, 26, R"(font-size="16" font-weight="bold")", heading);
  double top = 2 * row;
  for (const Panel& panel : panels) body += draw(panel, top);
  return R"(<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="12")" +
         number("width", width) + number("height", top + margin) + ">\n" +
         R"(<rect width="100%" height="100%" fill="white"/>)" + '\n' + body + "</svg>\n";
}

void write_svg(const std::string& path, const std::string& heading,
               const std::vector<Panel>& panels) {
  streams::support::write_file(path, to_svg(heading, panels));
}

}  // namespace bench
