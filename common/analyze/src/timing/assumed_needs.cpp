/// @file
/// What work is taken to need where its data is not known.
#include <algorithm>
#include <map>
#include <set>

#include "timing/work_list.hpp"

namespace streams::analyze {
namespace assumed_needs_parts {
namespace {

class Assumptions {
 public:
  explicit Assumptions(WorkList& list) : list_(list), graph_(list.analysis->graph) {
    for (const Step& step : list.steps) {
      for (const Task& task : step.tasks) {
        if (task.job.kind == model::Kind::Kernel) computing_.insert(*step.call.stream);
      }
    }
  }

  /// Makes a step's work follow all that the host has waited for, unless it is a side upload.
  void add_needs(Step& step) {
    const trace::StreamId stream = *step.call.stream;
    if (computing_.count(stream) == 0 && step.tasks[0].job.is_marker()) {
      for (const Prerequisite& link : graph_.start_after[step.tasks[0].node]) {
        const StepIndex work = list_.step_of(link.from);
        if (work != no_step && stream_of(work) != stream) followed_[stream][stream_of(work)] = work;
      }
    } else if (is_side_copy(step, trace::Direction::Upload)) {
      if (awaited_.size() > awaited_.count(stream)) list_.frees_side_copies = true;
    } else {
      const StepIndex since = std::exchange(last_work_[stream], step.origin);
      for (auto each = awaited_.begin(); last_wait_ >= since && each != awaited_.end(); ++each) {
        if (each->second.wait >= since) step.needs.push_back(each->second.work);
      }
    }
  }

  /// Notes what a call waited for. A side download stands only for the work that it followed.
  void add_waits(const Step& wait) {
    for (const Prerequisite& link : graph_.return_after[index(wait.call.id)]) {
      const StepIndex work = list_.step_of(link.from);
      if (work == no_step || link.reason == Reason::PageableCopy ||
          link.reason == Reason::ModuleLoad) {
        continue;
      }
      if (!is_side_copy(list_.steps[work], trace::Direction::Download)) {
        await(work, wait);
        continue;
      }
      list_.frees_side_copies = true;
      for (const auto& [stream, earlier] : followed_[stream_of(work)]) await(earlier, wait);
    }
  }

 private:
  struct Awaited {
    StepIndex work = 0;
    StepIndex wait = 0;
  };

  [[nodiscard]] trace::StreamId stream_of(StepIndex work) const {
    return *list_.steps[work].call.stream;
  }

  /// A large copy in a stream with no kernels. Kernels can have a buffer in common with it in the
  /// wrong order only by reusing that buffer, which a second one cures whatever they do.
  [[nodiscard]] bool is_side_copy(const Step& step, trace::Direction way) const {
    return step.call.kind == CallKind::Copy && direction(step.call.transfer) == way &&
           step.call.transfer.bytes > largest_result && computing_.count(*step.call.stream) == 0;
  }

  void await(StepIndex work, const Step& wait) {
    Awaited& latest = awaited_[stream_of(work)];
    latest.work = std::max(latest.work, work);
    latest.wait = last_wait_ = wait.origin;
  }

  WorkList& list_;
  const WorkGraph& graph_;
  std::set<trace::StreamId> computing_;
  std::map<trace::StreamId, Awaited> awaited_;
  /// By stream with no kernels: the last work that it waited for in each other stream.
  std::map<trace::StreamId, std::map<trace::StreamId, StepIndex>> followed_;
  std::map<trace::StreamId, StepIndex> last_work_;
  StepIndex last_wait_ = 0;
};

}  // namespace
}  // namespace assumed_needs_parts

void assume_waits_are_needed(WorkList& list) {
  assumed_needs_parts::Assumptions assumptions(list);
  for (Step& step : list.steps) {
    if (!step.tasks.empty()) assumptions.add_needs(step);
    assumptions.add_waits(step);
  }
}

}  // namespace streams::analyze
