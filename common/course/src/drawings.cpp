/// @file
/// Finds a lesson's variants in its trace.
#include "course/drawings.hpp"

#include <cmath>
#include <utility>

#include "support/quantities.hpp"

namespace streams::course {
namespace {

double milliseconds(trace::Time time) { return static_cast<double>(time.count()) / 1e6; }

}  // namespace

std::optional<trace::Window> window_for(const trace::Trace& trace, const Drawing& drawing) {
  const auto distance = [&](const trace::Range& range) {
    return drawing.table_ms > 0 ? std::abs(milliseconds(range.time.duration()) - drawing.table_ms)
                                : 0;
  };
  const trace::Range* best = nullptr;
  for (const trace::Range& range : trace.ranges) {
    if (range.name != drawing.range) continue;
    if (best == nullptr || distance(range) <= distance(*best)) best = &range;
  }
  // A variant that failed in its warm-up, and took the lesson with it, has no other run.
  return best != nullptr ? trace::window_of(trace, *best)
                         : trace::find_window(trace, "warm-up: " + drawing.range);
}

void keep_only_drawings(LessonTrace& recorded) {
  std::vector<trace::Window> windows;
  std::vector<Drawing> found;
  for (const Drawing& drawing : recorded.drawings) {
    const std::optional<trace::Window> window = window_for(recorded.trace, drawing);
    if (!window) continue;
    windows.push_back(*window);
    found.push_back(drawing);
  }
  recorded.drawings = std::move(found);
  recorded.trace = trace::slice(recorded.trace, windows);
}

std::vector<render::Timeline> plain_timelines(const LessonTrace& recorded) {
  std::vector<render::Timeline> timelines;
  for (const Drawing& drawing : recorded.drawings) {
    const std::optional<trace::Window> window = window_for(recorded.trace, drawing);
    if (!window) continue;
    render::Timeline& timeline =
        timelines.emplace_back(render::make_timeline(recorded.trace, drawing.range, window));
    timeline.own_scale = drawing.own_scale;
    timeline.threads_apart = recorded.rows == "threads";
    if (recorded.rows == "engines") render::group_by_engine(timeline);
    constexpr double worth_a_word = 0.03;
    if (drawing.table_ms > 0 &&
        std::abs((milliseconds(timeline.span) / drawing.table_ms) - 1) > worth_a_word) {
      const trace::Time in_table(std::llround(drawing.table_ms * 1e6));
      timeline.aside = " while recorded, " + support::duration_text(in_table) + " in the table";
    }
  }
  return timelines;
}

}  // namespace streams::course
