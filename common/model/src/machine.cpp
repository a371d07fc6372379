/// @file
/// Takes work from its dependencies, through a queue and an engine, to its end.
#include "model/machine.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "connections.hpp"
#include "multiprocessors.hpp"

namespace streams::model {
namespace {

constexpr std::uint32_t channels_per_device = 10000;

Engine engine_of(const Job& job) {
  if (job.is_marker()) return Engine::None;
  if (job.kind == Kind::Kernel) return Engine::Compute;
  return job.kind >= Kind::HostFunction ? Engine::Host : job.route.engine;
}

Time handover_delay(const profile::Latency& latency, const Work& from, const Work& to) {
  if (from.engine == Engine::None || to.job.is_marker()) return {};
  if (from.engine != to.engine) return ticks(latency.cross_engine);
  if (to.engine != Engine::Compute) return {};  // Its own overhead covers the gap.
  return ticks(from.job.in_graph && to.job.in_graph ? latency.graph_edge : latency.same_engine);
}

}  // namespace

class Machine::Parts {
 public:
  struct Device {
    Device(Parts& parts, std::uint32_t ordinal)
        : connections(parts.connections_, parts.profile.device.copy_engines == 1,
                      ordinal * channels_per_device),
          link(parts.profile.link, parts.agenda),
          multiprocessors({parts.profile, parts.agenda, parts.driver_, link,
                           copy_engines.at(copy_engine_of(parts.profile, Engine::Migration)),
                           [&parts](Work& kernel) { parts.trigger(kernel); },
                           [&parts](Work& kernel) {
                             parts.trigger(kernel);
                             parts.after<&Parts::finish>(parts.profile.kernel.overhead, kernel);
                           }}) {}

    Connections connections;
    HostLink link;
    std::array<CopyEngine, 4> copy_engines;
    Multiprocessors multiprocessors;
  };

  Parts(const profile::Profile& numbers, std::size_t connections, Agenda& events, Driver& driver)
      : profile(numbers), agenda(events), connections_(connections), driver_(driver) {}

  Device& device(int ordinal) {
    const auto wanted = static_cast<std::size_t>(ordinal);
    while (devices_.size() <= wanted) {
      const auto next = static_cast<std::uint32_t>(devices_.size());
      devices_.push_back(std::make_unique<Device>(*this, next));
    }
    return *devices_[wanted];
  }

  void remove_obstacle(Work& work) {
    if (--work.obstacles > 0) return;
    if (work.queue == nullptr) return dispatch(work);
    std::deque<Work*>& waiting = work.queue->waiting;
    for (; !waiting.empty() && waiting.front()->obstacles == 0; waiting.pop_front()) {
      dispatch(*waiting.front());
    }
  }

  void end_function(Work& work) {
    if (work.job.kind != Kind::HostFunction) return finish(work);
    functions_.pop_front();
    functions_idle_since_ = agenda.now();
    if (!functions_.empty()) after<&Parts::begin_function>({}, *functions_.front());
    finish(work);
  }

  const profile::Profile& profile;
  Agenda& agenda;

 private:
  template <auto method>
  void after(profile::Duration delay, Work& work) {
    agenda.at<method>(agenda.now() + ticks(delay), *this, work);
  }

  void dispatch(Work& work) {
    agenda.at<&Parts::start>(std::max(work.earliest, agenda.now()) + driver_.delay(), *this, work);
  }

  void start(Work& work) {
    work.start = agenda.now();
    if (work.job.is_marker()) {
      driver_.on_start(work);
      if (work.job.kind == Kind::Marker) return finish(work);
      const bool tests = work.job.kind == Kind::Condition;
      return after<&Parts::finish>(tests ? profile.latency.condition : profile.latency.event, work);
    }
    if (work.job.kind == Kind::HostFunction) return queue_function(work);
    if (work.job.kind == Kind::HostThread) return begin_function(work);
    work.skipped = driver_.skips(work);
    if (work.skipped) return finish(work);
    if (work.job.kind == Kind::ValueWait) return run_function(work);
    if (work.job.kind == Kind::Kernel) return device(work.job.device).multiprocessors.start(work);
    engine_for(work).acquire(agenda, work.order, [this, &work] {
      work.start = agenda.now();
      driver_.on_start(work);
      const profile::Transfers& link = profile.link;
      after<&Parts::move_bytes>(work.job.continues_batch ? link.batch_overhead : link.copy_overhead,
                                work);
    });
  }

  CopyEngine& engine_for(const Work& transfer) {
    const Route& route = transfer.job.route;
    return device(route.device).copy_engines.at(copy_engine_of(profile, route.engine));
  }

  void move_bytes(Work& work) {
    driver_.on_flow(work);
    const Job& job = work.job;
    if (job.route.link == Engine::None || job.amount == 0) {
      return after<&Parts::end_transfer>(job.route.limit.time_for(static_cast<double>(job.amount)),
                                         work);
    }
    device(job.route.device).link.carry(job.route, job.amount, [this, &work] {
      end_transfer(work);
    });
  }

  void end_transfer(Work& work) {
    CopyEngine& engine = engine_for(work);
    const Time pause = work.follows_other_engine ? ticks(profile.link.copy_handover) : Time{};
    finish(work);
    engine.release(agenda, pause);
  }

  /// One thread runs the host functions of all streams, in the order in which their turn came.
  /// Left without work it falls asleep, and has to be woken like a blocking sync.
  void queue_function(Work& work) {
    functions_.push_back(&work);
    if (functions_.size() > 1) return;
    const bool sleeps =
        functions_idle_since_ && agenda.now() - *functions_idle_since_ >= profile.host.cooling_time;
    after<&Parts::begin_function>(sleeps ? profile.latency.wake_blocking : Time{}, work);
  }

  void begin_function(Work& work) {
    work.skipped = driver_.skips(work);
    if (work.skipped) return end_function(work);
    after<&Parts::run_function>(profile.latency.host_function, work);
  }

  void run_function(Work& work) {
    work.start = agenda.now();
    driver_.run_function(work);
  }

  void trigger(Work& kernel) {
    if (std::exchange(kernel.has_triggered, true) || kernel.secondary == nullptr) return;
    Work& next = *kernel.secondary;
    next.earliest = std::max(next.earliest, agenda.now() + ticks(profile.kernel.overhead));
    remove_obstacle(next);
  }

  void release_secondary(Work& primary) {
    trigger(primary);  // If it was skipped.
    Work& next = *primary.secondary;
    next.primary = nullptr;
    device(next.job.device).multiprocessors.pass_sync(next);
    if (next.ends_with_primary) after<&Parts::finish>({}, next);
  }

  void finish(Work& work) {
    work.ends_with_primary = work.primary != nullptr;
    if (work.ends_with_primary) return;
    if (work.secondary != nullptr) release_secondary(work);
    work.finished = true;
    work.end = agenda.now();
    if (work.stream != nullptr) device(work.job.device).connections.leave(*work.stream);
    for (Work* const dependent : std::exchange(work.dependents, {})) {
      dependent->earliest = std::max(dependent->earliest,
                                     work.end + handover_delay(profile.latency, work, *dependent));
      if (dependent->job.is_marker()) dependent->engine = work.engine;
      remove_obstacle(*dependent);
    }
    driver_.on_end(work);
  }

  std::size_t connections_;
  Driver& driver_;
  std::vector<std::unique_ptr<Device>> devices_;
  std::deque<Work*> functions_;  ///< The first is under way.
  std::optional<Time> functions_idle_since_;
};

Machine::Machine(const profile::Profile& profile, std::size_t connections, Agenda& agenda,
                 Driver& driver)
    : parts_(std::make_unique<Parts>(profile, connections, agenda, driver)) {}

Machine::~Machine() = default;

void Machine::issue(Work& work, Stream* stream) {
  work.engine = engine_of(work.job);
  if (stream == nullptr) return;
  parts_->device(work.job.device).connections.enqueue(work, *stream);
  if (work.job.is_marker()) return;
  const Engine before = std::exchange(stream->last_engine, work.engine);
  work.follows_other_engine = before != Engine::None && before != work.engine;
}

void Machine::follow(Work& work, Work& predecessor) {
  if (predecessor.finished) return;
  predecessor.dependents.push_back(&work);
  ++work.obstacles;
}

void Machine::follow_trigger(Work& kernel, Work& primary) {
  if (primary.finished || primary.secondary != nullptr) return follow(kernel, primary);
  kernel.primary = &primary;
  primary.secondary = &kernel;
  if (!primary.has_triggered) ++kernel.obstacles;
}

void Machine::release(Work& work) {
  const profile::Latency& latency = parts_->profile.latency;
  const Time on_its_way = ticks(work.job.kind == Kind::Copy ? latency.submit_copy : latency.submit);
  work.earliest = std::max(work.earliest, parts_->agenda.now() + on_its_way);
  parts_->remove_obstacle(work);
}

void Machine::release_on_device(Work& work) { parts_->remove_obstacle(work); }

Work* Machine::room_after(const Work& work) const {
  const auto depth = static_cast<std::size_t>(parts_->profile.device.queue_depth);
  if (work.queue == nullptr || work.job.continues_batch || work.queue->waiting.size() <= depth)
    return nullptr;
  // Waking for every single entry would cost the simulator two thread switches for each kernel.
  const std::size_t entries = std::max<std::size_t>(1, depth / 64);
  return work.queue->waiting[work.queue->waiting.size() - depth - 2 + entries];
}

void Machine::has_run(Wave& wave, const WaveCost& cost) {
  parts_->device(wave.kernel->job.device).multiprocessors.has_run(wave, cost);
}

void Machine::has_triggered(Wave& wave, const Milestones& so_far) {
  parts_->device(wave.kernel->job.device).multiprocessors.has_triggered(wave, so_far);
}

void Machine::has_returned(Work& work, Time time) {
  parts_->agenda.at<&Parts::end_function>(time, *parts_, work);
}

}  // namespace streams::model
