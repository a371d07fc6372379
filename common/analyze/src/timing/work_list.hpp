/// @file
/// A stretch of a run as the model's input. A performance finding is an edit to this.
#pragma once

#include <optional>
#include <vector>

#include "analysis.hpp"
#include "model/work.hpp"

namespace streams::analyze {

/// An index into WorkList::steps.
using StepIndex = std::uint32_t;
inline constexpr StepIndex no_step = no_node;

/// Where the host's accesses are unknown, a download this small is a result.
inline constexpr std::uint64_t largest_result = std::uint64_t{4} << 10U;

/// A kernel's blocks before number `end`, of which every `count` ask this much of the device.
struct Blocks {
  std::uint64_t end = 0;
  std::uint64_t count = 0;
  model::WaveCost cost;
};

/// One piece of a call's work.
struct Task {
  NodeIndex node = no_node;  ///< Where it came from.
  model::Job job;
  std::vector<Blocks> blocks;  ///< Of a kernel.
  Time length{};               ///< Of a host function, or of a wait for a value after its write.
  std::vector<std::uint32_t> after;  ///< The earlier tasks of its call that it waits for.
  bool programmatic = false;  ///< It may start at the trigger of the one task that it waits for.
};

/// How far a step has got.
enum class Stage : std::uint8_t { Entered, Returned, Finished };

/// How far a program may rely on a wait. None may on that for a kernel to load.
enum class Sureness : std::uint8_t { ByChance, Seen, Promised };

/// Something to wait for.
struct Point {
  StepIndex step = no_step;
  Stage stage = Stage::Finished;
  trace::Optional<std::uint32_t> task;  ///< If not the last.
  Sureness sureness = Sureness::Promised;
  bool programmatic = false;  ///< See trace::Edge.
};

/// What a wait costs its thread.
struct Lag {
  Time wake{};  ///< Only if it had to wait.
  Time then{};
};

/// One call. Its thread works for `gap`, enters, spends `cost`, waits for earlier work, hands its
/// own work over, and waits for that.
struct Step {
  const trace::Call* source = nullptr;
  trace::Call call;    ///< As edited.
  StepIndex origin{};  ///< Its place before any edit.
  std::vector<Task> tasks;

  std::vector<StepIndex> needs;       ///< Whatever is edited, their work comes before this call's.
  std::vector<StepIndex> host_needs;  ///< The same, for what the host does in the gap.
  std::optional<Point> woken_by;      ///< Starts the gap, if that is after the thread's last call.
  std::vector<Point> awaits;          ///< Through locks or flags, before it is entered.

  Time gap{};
  Time cost{};
  Lag after_earlier;
  Lag after_own;
  std::optional<Lag> dropped_sync;  ///< The lag of the sync that an edit took from here.
  Time handed_over{};               ///< When, on the trace's clock.

  bool in_main_part = false;  ///< After the first launch, up to the last.
  bool work_follows = false;
  bool gap_overlaps_work = false;  ///< The device still had work for a fair part of the gap.
  bool waits = true;               ///< False if it did not make a wait that CUDA does not promise.
  bool holds_host = false;         ///< It waits for its own work, though no rule says so.
  bool may_race = false;           ///< Nothing orders it with some work whose data it shares.
};

/// Consecutive calls of one process. Earlier work counts as finished.
struct WorkList {
  /// The step that issued a node, if it is in the list as it was read.
  [[nodiscard]] StepIndex step_of(NodeIndex node) const {
    const std::size_t at = index(analysis->graph.nodes[node].call->id) - index(steps[0].source->id);
    return at < step_of_call.size() ? step_of_call[at] : no_step;
  }

  [[nodiscard]] const trace::Stream& stream_of(const Step& step) const {
    const std::vector<trace::Stream>& old = analysis->trace.streams;
    const std::size_t id = index(*step.call.stream);
    return id < old.size() ? old[id] : new_streams[id - old.size()];
  }

  /// The operation of a call that has exactly one and is no graph launch; else null.
  [[nodiscard]] const trace::Operation* operation_of(const Step& step) const {
    return step.tasks.size() == 1 ? analysis->graph.nodes[step.tasks[0].node].operation : nullptr;
  }

  const Analysis* analysis = nullptr;
  profile::Profile profile;
  std::size_t connections = 0;
  std::size_t stream_count = 0;  ///< Of those that run operations, in the whole window.
  std::size_t laps = 0;          ///< How many laps of a steady state it holds.
  std::vector<Step> steps;
  std::vector<StepIndex> step_of_call;
  std::vector<trace::Stream> new_streams;  ///< Numbered after the trace's own.
  Time added_wait_cost{};   ///< To the host. Until an edit, those added only repeat Seen ones.
  Time saved_afterwards{};  ///< What an edit saves the host after the last work.
  /// With a wait gone, a copy in a stream of its own runs beside kernels whose data is not known.
  bool frees_side_copies = false;
};

/// One process's calls within the window.
struct Script {
  Script(const Analysis& source, Span<CallId> all);

  /// Some of them as a list. If the model made the trace, a replay gives its timestamps back.
  [[nodiscard]] WorkList read(Span<CallId> part, std::size_t laps = 0) const;

  [[nodiscard]] bool in_main_part(const trace::Call& call) const {
    return call.id > first_launch && call.id <= last_launch;
  }

  const Analysis& analysis;
  Span<CallId> calls;
  CallId first_launch{};
  CallId last_launch{};
  CallId last_work{};
  std::size_t stream_count = 0;
};

/// Fills in what each step's work asks of the machine.
void read_tasks(WorkList& list);

/// Fills in each step's times, and what woke its thread.
void read_host_times(WorkList& list);

/// Where data is not known, work may need all that the host had waited for before it issued it.
void assume_waits_are_needed(WorkList& list);

}  // namespace streams::analyze
