/// @file
/// What work is taken to need where its data is not known.
#include <algorithm>
#include <map>
#include <set>

#include "timing/work_list.hpp"

namespace streams::analyze {
namespace assumed_needs_parts {
namespace {

/// The last work that the host has waited for in each stream.
class Awaited {
 public:
  void add(const Step& work, const Step& wait) {
    Latest& latest = by_stream_[*work.call.stream];
    latest.work = std::max(latest.work, work.origin);
    latest.wait = last_wait_ = wait.origin;
  }

  /// Makes a step need what has been waited for since the last one in its stream.
  void put_before(Step& step) {
    const StepIndex since = std::exchange(last_work_[*step.call.stream], step.origin);
    for (auto each = by_stream_.begin(); last_wait_ >= since && each != by_stream_.end(); ++each) {
      if (each->second.wait >= since) step.needs.push_back(each->second.work);
    }
  }

 private:
  struct Latest {
    StepIndex work = 0;
    StepIndex wait = 0;
  };

  std::map<trace::StreamId, Latest> by_stream_;
  std::map<trace::StreamId, StepIndex> last_work_;
  StepIndex last_wait_ = 0;
};

/// A side copy is a large one in a stream with no kernels. An upload needs earlier kernels, or
/// later kernels a download, only if a buffer is reused, and a second buffer cures that whatever
/// they do. That is worth advising only for a wait that comes in every lap.
class Assumptions {
 public:
  explicit Assumptions(WorkList& list) : list_(list), graph_(list.analysis->graph) {
    for (const Step& step : list.steps) {
      for (const Task& task : step.tasks) {
        if (task.job.kind == model::Kind::Kernel) computing_.insert(*step.call.stream);
      }
      if (!graph_.return_after[index(step.call.id)].empty())
        ++repeats_[{step.call.site, step.call.kind}];
    }
  }

  void add_work(Step& step) {
    const trace::StreamId stream = *step.call.stream;
    if (computing_.count(stream) == 0 && step.tasks[0].job.is_marker()) {
      for (const Prerequisite& link : graph_.start_after[step.tasks[0].node]) {
        const StepIndex work = list_.step_of(link.from);
        if (work != no_step && stream_of(work) != stream) followed_[stream][stream_of(work)] = work;
      }
    } else if (is_side_copy(step, trace::Direction::Upload)) {
      rarely_awaited_.put_before(step);
      list_.frees_side_copies = list_.frees_side_copies || awaits_kernels_in_every_lap_;
    } else {
      awaited_.put_before(step);
    }
  }

  void add_waits(const Step& wait) {
    for (const Prerequisite& link : graph_.return_after[index(wait.call.id)]) {
      const StepIndex work = list_.step_of(link.from);
      if (work == no_step || link.reason == Reason::PageableCopy ||
          link.reason == Reason::ModuleLoad) {
        continue;
      }
      if (!is_in_every_lap(wait)) {
        awaited_.add(list_.steps[work], wait);
        rarely_awaited_.add(list_.steps[work], wait);
      } else if (is_side_copy(list_.steps[work], trace::Direction::Download)) {
        list_.frees_side_copies = true;
        for (const auto& [stream, earlier] : followed_[stream_of(work)])
          awaited_.add(list_.steps[earlier], wait);
      } else {
        awaited_.add(list_.steps[work], wait);
        if (computing_.count(stream_of(work)) > 0) awaits_kernels_in_every_lap_ = true;
      }
    }
  }

 private:
  [[nodiscard]] trace::StreamId stream_of(StepIndex work) const {
    return *list_.steps[work].call.stream;
  }

  [[nodiscard]] bool is_side_copy(const Step& step, trace::Direction way) const {
    return step.call.kind == CallKind::Copy && direction(step.call.transfer) == way &&
           step.call.transfer.bytes > largest_result && computing_.count(*step.call.stream) == 0;
  }

  /// The last lap's wait may come after the list's end.
  [[nodiscard]] bool is_in_every_lap(const Step& wait) const {
    const std::size_t repeats = repeats_.at({wait.call.site, wait.call.kind});
    return list_.laps > 1 && repeats > 1 && repeats + 1 >= list_.laps;
  }

  WorkList& list_;
  const WorkGraph& graph_;
  std::set<trace::StreamId> computing_;
  std::map<std::pair<trace::Optional<trace::SiteId>, CallKind>, std::size_t> repeats_;
  /// By stream with no kernels: the last work that it waited for in each other stream.
  std::map<trace::StreamId, std::map<trace::StreamId, StepIndex>> followed_;
  Awaited awaited_;
  Awaited rarely_awaited_;
  bool awaits_kernels_in_every_lap_ = false;
};

}  // namespace
}  // namespace assumed_needs_parts

void assume_waits_are_needed(WorkList& list) {
  assumed_needs_parts::Assumptions assumptions(list);
  for (Step& step : list.steps) {
    if (!step.tasks.empty()) assumptions.add_work(step);
    assumptions.add_waits(step);
  }
}

}  // namespace streams::analyze
