/// @file
/// Replays a simulated trace as it is.
#pragma once

#include <gtest/gtest.h>

#include "slowdowns/costing.hpp"
#include "timing/replay.hpp"

namespace streams::analyze {

/// Fails the test unless the replay gives every call and operation its own times.
inline void expect_exact_replay(const trace::Trace& trace, unsigned seed) {
  const Analysis analysis(trace, std::nullopt);
  const Script script = scripts_of(analysis).at(0);
  const WorkList list = script.read(script.calls);
  const Replay times = replay(list);
  const auto numbers = [](trace::Interval time, Time origin = {}) {
    return std::pair((time.start + origin).count(), (time.end + origin).count());
  };
  const Time origin = trace.calls.at(0).time.start;
  auto task_time = times.tasks.begin();
  for (const Step& step : list.steps) {
    SCOPED_TRACE(testing::Message()
                 << "seed " << seed << ", call " << step.origin << ": " << step.call.name.str());
    ASSERT_EQ(numbers(times.calls.at(step.origin), origin), numbers(step.call.time));
    for (const Task& task : step.tasks) {
      const trace::Interval time = *task_time++;
      if (const trace::Operation* operation = analysis.graph.nodes[task.node].operation) {
        ASSERT_EQ(numbers(time, origin), numbers(operation->time));
      }
    }
  }
}

}  // namespace streams::analyze
