/// @file
/// Drives the model with a work list, as the simulator does with a program's calls.
#include "timing/replay.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "model/machine.hpp"

namespace streams::analyze {
namespace {

class Player final : model::Driver {
 public:
  /// If `to_fit` is given, it is `list`, and its lags are cut to what makes each call end on time.
  Player(const WorkList& list, WorkList* to_fit)
      : list_(list),
        to_fit_(to_fit),
        orders_(arrange(list)),
        machine_(list.profile, list.connections, agenda_, *this),
        states_(list.steps.size()) {
    std::size_t count = 0;
    for (StepIndex i = 0; i < states_.size(); ++i) {
      states_[i].first_work = std::exchange(count, count + list.steps[i].tasks.size());
      if (orders_[i].previous != no_step) states_[orders_[i].previous].next = i;
      threads_.try_emplace(list.steps[i].call.thread, Thread{i});
    }
    works_.resize(count);
    find_writers();
    result_.calls.resize(states_.size());
  }

  Replay play() {
    for (auto& [id, thread] : threads_) resume_at({}, thread);
    while (agenda_.next() != Time::max()) agenda_.run_next();
    for (const Played& work : works_) {
      result_.tasks.push_back({work.start, work.end});
      if (!work.job.is_marker()) result_.end = std::max(result_.end, work.end);
    }
    // An edit that puts a write behind the wait for it gains nothing.
    if (!value_waits_.empty()) result_.end += std::chrono::hours(1);
    result_.end -= list_.saved_afterwards;
    return std::move(result_);
  }

 private:
  enum class Phase : std::uint8_t { Gap, Enter, Earlier, HandOver, Own, Return };

  struct Thread {
    StepIndex step = no_step;
    Phase phase = Phase::Gap;
    bool has_waited = false;
    std::vector<Point> own;  ///< What it waits for once its work is handed over.
  };

  struct State {
    std::size_t first_work = 0;
    StepIndex next = no_step;
    std::optional<Stage> stage;
    std::vector<Thread*> watchers;
  };

  struct Played : model::Work {
    StepIndex step = no_step;
    const Task* task = nullptr;
  };

  void find_writers() {
    for (const auto& [wait, writer] : list_.analysis->observed.value_writers) writers_[writer];
    for (StepIndex i = 0; i < states_.size() && !writers_.empty(); ++i) {
      for (std::uint32_t k = 0; k < list_.steps[i].tasks.size(); ++k) {
        const auto found = writers_.find(list_.steps[i].tasks[k].node);
        if (found != writers_.end()) found->second = &work_at({i, Stage::Finished, k});
      }
    }
  }

  Played& work_at(const Point& point) {
    const std::size_t last = list_.steps[point.step].tasks.size() - 1;
    return works_[states_[point.step].first_work + (point.task ? *point.task : last)];
  }

  /// If the point has not been reached, the thread is resumed when its step has got further.
  bool reached(const Point& point, Thread& thread) {
    State& state = states_[point.step];
    const bool is_work = point.stage == Stage::Finished && !list_.steps[point.step].tasks.empty();
    if (is_work ? work_at(point).finished : state.stage >= std::min(point.stage, Stage::Returned))
      return true;
    state.watchers.push_back(&thread);
    thread.has_waited = true;
    return false;
  }

  bool reached(const std::vector<Point>& points, Thread& thread, std::optional<Stage> only = {}) {
    return std::all_of(points.begin(), points.end(), [&](const Point& point) {
      return reached({point.step, only.value_or(point.stage), point.task}, thread);
    });
  }

  void notify(StepIndex step) {
    for (Thread* thread : std::exchange(states_[step].watchers, {})) resume_at({}, *thread);
  }

  void resume_at(Time time, Thread& thread) {
    agenda_.at<&Player::resume>(time, *this, thread, model::Agenda::first_late_ticket + turns_++);
  }

  void resume(Thread& thread) {
    while (thread.step != no_step) {
      const std::optional<Time> pause = advance(thread);
      if (!pause) return;
      thread.has_waited = false;
      thread.phase =
          thread.phase == Phase::Return ? Phase::Gap : static_cast<Phase>(index(thread.phase) + 1);
      const Time until = agenda_.now() + *pause;
      if (agenda_.next() <= until) return resume_at(until, thread);
      agenda_.skip_to(until);
    }
  }

  /// Does the thread's next phase and returns how long that takes, unless it has to wait first.
  std::optional<Time> advance(Thread& thread) {
    const StepIndex i = thread.step;
    const Step& step = list_.steps[i];
    const Order& order = orders_[i];
    switch (thread.phase) {
      case Phase::Gap:
        if (step.woken_by && !reached(*step.woken_by, thread)) return {};
        if (!reached(order.added_syncs, thread)) return {};
        return step.gap +
               (order.added_syncs.empty() ? Time{} : length(order.after_added_syncs, thread));
      case Phase::Enter:
        if (!reached(step.awaits, thread) || !reached(order.start_after, thread, Stage::Entered))
          return {};
        enter(i);
        return step.cost + (list_.added_wait_cost * order.added_waits.size());
      case Phase::Earlier:
        if (!reached(order.return_after, thread)) return {};
        return fitted(&Step::after_earlier, step.handed_over, thread);
      case Phase::HandOver:
        hand_over(thread);
        return Time{};
      case Phase::Own:
        if (!reached(thread.own, thread)) return {};
        return fitted(&Step::after_own, step.source->time.end, thread);
      default:
        result_.calls[i].end = agenda_.now();
        states_[i].stage = Stage::Returned;
        notify(i);
        thread.step = states_[i].next;
        return Time{};
    }
  }

  static Time length(const Lag& lag, const Thread& thread) {
    return lag.then + (thread.has_waited ? lag.wake : Time{});
  }

  Time fitted(Lag Step::* which, Time due, const Thread& thread) {
    if (to_fit_ != nullptr) {
      Lag& lag = to_fit_->steps[thread.step].*which;
      const Time now = list_.steps[0].source->time.start + agenda_.now();
      const Time left = std::max(due - now, Time{});
      if (thread.has_waited)
        lag.wake = std::min(model::ticks(list_.profile.latency.wake_spinning), left);
      lag.then = std::min(lag.then, left - (thread.has_waited ? lag.wake : Time{}));
    }
    return length(list_.steps[thread.step].*which, thread);
  }

  /// An edit may have put other work in a kernel's place.
  static void follow(Played& work, Played& earlier, bool programmatic) {
    const bool starts_early = programmatic && work.job.kind == model::Kind::Kernel &&
                              earlier.job.kind == model::Kind::Kernel;
    (starts_early ? model::Machine::follow_trigger : model::Machine::follow)(work, earlier);
  }

  void enter(StepIndex i) {
    const Step& step = list_.steps[i];
    const Order& order = orders_[i];
    Played* const works = works_.data() + states_[i].first_work;
    for (std::size_t k = 0; k < step.tasks.size(); ++k) {
      Played& work = works[k];
      work.step = i;
      work.task = &step.tasks[k];
      work.job = work.task->job;
      work.order = entries_;
      const bool is_graph = step.call.kind == CallKind::GraphLaunch;
      machine_.issue(work, is_graph ? nullptr : &streams_[*step.call.stream]);
      for (const std::uint32_t earlier : work.task->after)
        follow(work, works[earlier], work.task->programmatic);
    }
    for (const Point& point : order.start_after)
      follow(works[0], work_at(point), point.programmatic);
    for (const StepIndex added : order.added_waits) {
      if (!step.tasks.empty()) model::Machine::follow(works[0], work_at({added}));
    }
    for (const auto& [task, point] : order.tasks_after)
      model::Machine::follow(works[task], work_at(point));
    ++entries_;
    result_.calls[i].start = agenda_.now();
    states_[i].stage = Stage::Entered;
    notify(i);
  }

  void hand_over(Thread& thread) {
    const StepIndex i = thread.step;
    thread.own.clear();
    for (std::uint32_t k = 0; k < list_.steps[i].tasks.size(); ++k) {
      Played& work = work_at({i, Stage::Finished, k});
      machine_.release(work);
      const auto* const ahead = static_cast<const Played*>(machine_.room_after(work));
      if (ahead != nullptr && ahead->step != i) thread.own.push_back({ahead->step});
    }
    if (orders_[i].own) thread.own.push_back({i});
  }

  void run_wave(model::Wave& wave) override {
    const std::vector<Blocks>& all = static_cast<Played&>(*wave.kernel).task->blocks;
    const Blocks& blocks =
        *std::partition_point(all.begin(), all.end() - 1,
                              [&](const Blocks& each) { return each.end <= wave.first_block; });
    const double part = static_cast<double>(wave.blocks) / static_cast<double>(blocks.count);
    machine_.has_run(wave, blocks.cost.scaled(part));
  }

  void run_function(model::Work& work) override {
    const Task& task = *static_cast<Played&>(work).task;
    const auto& all = list_.analysis->observed.value_writers;
    const auto found = all.find(task.node);
    const model::Work* const writer = found != all.end() ? writers_.at(found->second) : nullptr;
    if (writer == nullptr || writer->finished)
      return machine_.has_returned(work, agenda_.now() + task.length);
    value_waits_.emplace(writer, &work);
  }

  void on_end(model::Work& work) override {
    while (const auto wait = value_waits_.extract(&work)) run_function(*wait.mapped());
    notify(static_cast<Played&>(work).step);
  }

  const WorkList& list_;
  WorkList* to_fit_;
  std::vector<Order> orders_;
  model::Agenda agenda_;
  model::Machine machine_;
  std::vector<State> states_;  ///< By step.
  std::vector<Played> works_;
  std::map<trace::ThreadId, Thread> threads_;
  std::unordered_map<trace::StreamId, model::Stream> streams_;
  std::unordered_map<NodeIndex, const model::Work*> writers_;    ///< Null if outside the list.
  std::multimap<const model::Work*, model::Work*> value_waits_;  ///< By their unfinished writers.
  std::uint64_t entries_ = 0;
  std::uint64_t turns_ = 0;
  Replay result_;
};

}  // namespace

Replay replay(const WorkList& list) { return Player(list, nullptr).play(); }

void fit_lags(WorkList& list) { static_cast<void>(Player(list, &list).play()); }

}  // namespace streams::analyze
