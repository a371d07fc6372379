/// @file
/// Explains a trace: what waited for what, what that cost, and what races.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyze/finding.hpp"
#include "trace/trace.hpp"

namespace streams::analyze {

/// The last thing that an operation waited for before it could start.
enum class WaitCause : std::uint8_t {
  Host,                ///< Nothing but its own call: the host issued it no sooner.
  HostBlocked,         ///< Its call, which came late because the host waited for the blocker.
  StreamOrder,         ///< Earlier work in its stream.
  DefaultStream,       ///< Work that the legacy default stream ordered before it.
  EventWait,           ///< Work behind an event.
  Graph,               ///< A node that it depends on, or the graph's previous launch.
  PeerCopy,            ///< The order that `cudaMemcpyPeer` imposes.
  SharedQueue,         ///< Another stream's work at the head of its hardware queue.
  CopyEngine,          ///< Another copy.
  DeviceFull,          ///< Kernels that filled the device.
  HostFunctionThread,  ///< Another stream's host function.
  ModuleLoad,          ///< The device draining so that its kernel could be loaded.
  Value,               ///< The work that wrote a value which its stream waited for.
};

/// A phrase that completes "waited for ...".
[[nodiscard]] std::string_view describe(WaitCause cause);

/// What one operation really waited for.
struct Wait {
  OperationIndex operation = 0;
  WaitCause cause = WaitCause::Host;
  trace::Optional<OperationIndex> blocker;
};

/// The last operation that a call waited for before it returned.
struct HostWait {
  trace::CallId call{};
  OperationIndex blocker = 0;
};

/// The run in a few figures.
struct Summary {
  std::size_t operations = 0;
  std::size_t streams = 0;  ///< Those that ran an operation.
  trace::Time span{};       ///< From the first operation's start to the last one's end.
  trace::Time busy{};       ///< While at least one operation ran.
  trace::Time work{};       ///< The operations' durations, added up.
  /// What no arrangement of the same operations can beat: the busiest direction of the link, the
  /// kernels packed onto the device, or the longest operation.
  trace::Time lower_bound{};

  /// How many operations ran at once, on average, while any did; 1 means no overlap.
  [[nodiscard]] double overlap() const;
};

/// The step that a program repeats, after its warm-up. Of several processes, the first's.
struct SteadyState {
  std::size_t steps = 0;
  std::size_t operations = 0;  ///< In one step, on average; and so are the times.
  trace::Time period{};
  trace::Time busy{};
};

/// Everything that the analysis found.
struct Report {
  bool simulated = false;
  bool watched = false;  ///< Run on a GPU with its accesses watched, and so without times.
  std::string profile;
  std::string imported_from;  ///< The profiler that wrote the trace, if it is another's.
  /// False if the trace has gaps or the race check had to stop: "no races" cannot be claimed.
  bool complete = true;
  bool has_all_times = true;           ///< Whatever is missing, it does not bear on speed.
  std::vector<std::string> gaps;       ///< Why it is not complete.
  std::vector<std::string> unchecked;  ///< What a trace of this kind cannot show.
  Summary summary;
  /// If there is one, the critical path and the findings about speed cover nothing else.
  std::optional<SteadyState> steady_state;
  std::vector<Finding> findings;  ///< Errors, then warnings, then notes; each costliest first.
  std::vector<OperationIndex> critical_path;  ///< In order of time.
  std::vector<Wait> waits;                    ///< One for each operation explained, by index.
  std::vector<HostWait> host_waits;           ///< One for each call that waited.

  /// Whether "no races" can be claimed: a GPU's trace holds only timing, unless it was watched.
  [[nodiscard]] bool races_checked() const { return (simulated || watched) && complete; }

  /// Whether there is a finding of this severity or worse.
  [[nodiscard]] bool has(Severity at_least) const;

  /// The first finding with this id, or else with a step of that id, or null.
  [[nodiscard]] const Finding* find(FindingId id) const;
};

/// A long run is costed on a sample. Finding the cases outside that takes longer.
enum class Cases : std::uint8_t { OfTheSample, All };

/// Explains a normalized trace, or the work issued within a window of it. Without a window, the
/// speed of an imported trace or of a Python program is judged on its steady state.
[[nodiscard]] Report explain(const trace::Trace& trace,
                             const std::optional<trace::Window>& window = std::nullopt,
                             Cases cases = Cases::OfTheSample);

/// The calls and operations of the same run, or window, as the model predicts them with every
/// performance warning fixed. Nothing if there is no such warning.
[[nodiscard]] std::optional<trace::Trace> predict_fixed(
    const trace::Trace& trace, const std::optional<trace::Window>& window = std::nullopt);

/// Whether CUDA guarantees that `first` has finished before `second` starts. Takes linear time.
[[nodiscard]] bool ordered(const trace::Trace& trace, OperationIndex first, OperationIndex second);

/// For each of `calls`, the operations issued before it that CUDA does not guarantee to have ended
/// when it is made. What its thread has learnt from other threads and from host functions counts.
[[nodiscard]] std::vector<std::vector<OperationIndex>> in_flight_at(
    const trace::Trace& trace, const std::vector<trace::CallId>& calls);

}  // namespace streams::analyze
