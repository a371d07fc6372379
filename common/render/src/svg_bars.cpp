/// @file
/// Draws all bars that look alike as one path of thick lines, which keeps files small.
#include "svg_bars.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

namespace streams::render {
namespace {

struct Segment {
  double left;
  double right;
  double busy;  ///< The pixels that its bars would take if they were not widened.

  [[nodiscard]] bool mostly_idle() const { return right - left > 4 && busy < (right - left) / 2; }
};

/// The bars of one activity; with none given, all of them.
std::vector<Segment> segments_of(const Band& band, std::optional<Activity> activity,
                                 const Plot& plot) {
  std::vector<Segment> bars;
  for (const Row* row : band.rows) {
    for (const Bar& bar : row->bars) {
      if (activity && bar.activity != activity) continue;
      const double left = plot.x(bar.time.start);
      const double width = plot.x(bar.time.end) - left;
      if (bar.activity == Activity::Race) bars.push_back({left - 3, left + 3, 6});
      bars.push_back({left, left + (width > 6 ? width - 1 : std::max(width, 1.2)), width});
    }
  }
  std::sort(bars.begin(), bars.end(), [](auto& a, auto& b) { return a.left < b.left; });
  std::vector<Segment> merged;
  for (const Segment& bar : bars) {
    if (merged.empty() || bar.left > merged.back().right + 0.6) merged.push_back({bar.left, 0, 0});
    merged.back().right = std::max(merged.back().right, bar.right);
    merged.back().busy += bar.busy;
  }
  return merged;
}

/// Horizontal lines of one colour, gathered by their other attributes.
class Lines {
 public:
  void add(const Segment& segment, double y, double thickness) {
    const std::string attributes = fmt::format(R"(stroke-width="{}"{})", number(thickness),
                                               segment.mostly_idle() ? R"( opacity=".4")" : "");
    paths_[attributes] +=
        fmt::format("M{} {}H{}", number(segment.left), number(y), number(segment.right));
  }

  [[nodiscard]] std::string drawn_as(Activity activity) const {
    std::string text;
    for (const auto& [attributes, path] : paths_) {
      text += fmt::format("<path stroke=\"{}\" {} d=\"{}\"/>\n", look_of(activity).colour,
                          attributes, path);
    }
    return text;
  }

 private:
  std::map<std::string, std::string> paths_;
};

/// A thin line wherever a thread is between calls.
std::string host_work(const std::vector<Band>& bands, const std::vector<Slot>& slots,
                      const Plot& plot, trace::Time span) {
  Lines lines;
  for (std::size_t i = 0; i < bands.size() && bands[i].kind == RowKind::Thread; ++i) {
    std::vector<Segment> calls = segments_of(bands[i], std::nullopt, plot);
    calls.push_back({plot.x(span), 0, 0});
    double left = plot.left;
    for (const Segment& call : calls) {
      const double gap = call.left - left;
      if (gap > 3) lines.add({left, call.left, gap}, slots[i].middle(), 1);
      left = call.right;
    }
  }
  return lines.drawn_as(Activity::HostWork);
}

}  // namespace

std::string number(double value) { return fmt::format("{:g}", std::round(value * 10) / 10); }

std::string bar_paths(const std::vector<Band>& bands, const std::vector<Slot>& slots,
                      const Plot& plot, trace::Time span) {
  std::string text = host_work(bands, slots, plot, span);
  // Long work goes first, so that a short kernel or call between two copies or waits is on top.
  for (const Activity activity :
       {Activity::HostWait, Activity::Upload, Activity::Download, Activity::LocalCopy,
        Activity::PageFaults, Activity::HostFunction, Activity::ValueWait, Activity::Memset,
        Activity::Kernel, Activity::HostBusy, Activity::HostCall, Activity::Race}) {
    Lines lines;
    for (std::size_t i = 0; i < bands.size(); ++i) {
      const double thickness = slots[i].pitch - (slots[i].pitch > 10 ? 4 : 1);
      for (const Segment& segment : segments_of(bands[i], activity, plot)) {
        lines.add(segment, slots[i].middle(), thickness);
      }
    }
    text += lines.drawn_as(activity);
  }
  return text;
}

}  // namespace streams::render
