/// @file
/// A Timeline: what is drawn of a trace, whichever way it is drawn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "trace/trace.hpp"

namespace streams::render {

/// What a bar stands for. Each has its own colour and its own character.
enum class Activity : std::uint8_t {
  Upload,
  Kernel,
  Download,
  LocalCopy,  ///< Within the device, between devices, or within the host.
  Memset,
  PageFaults,
  HostFunction,
  ValueWait,
  HostCall,  ///< A CUDA call that does not wait.
  HostWait,  ///< A CUDA call that holds its thread up.
  HostWork,  ///< The time between a thread's calls. It has no bars: pictures fill it in.
  HostBusy,  ///< An NVTX range in which a thread makes no CUDA call.
  Race,      ///< One side of a race; see mark_race().
};

/// Names an operation by its index in Trace::operations.
enum class OperationIndex : std::size_t {};

/// Names a read or write of the host's by its index in Trace::host_actions.
enum class HostActionIndex : std::size_t {};

/// The record of a trace behind a bar, if any.
using Item = std::variant<std::monostate, OperationIndex, trace::CallId, HostActionIndex>;

/// One operation or call.
struct Bar {
  Activity activity = Activity::Kernel;
  trace::Interval time;  ///< From the start of the timeline.
  trace::Name name;
  Item item;
};

/// What the bars of a row have in common.
enum class RowKind : std::uint8_t { Thread, DefaultStream, Stream, Engine, Memory };

/// One host thread, stream or engine, or the page faults.
struct Row {
  RowKind kind = RowKind::Stream;
  std::string label;
  std::vector<Bar> bars;  ///< By start time. They may overlap, as the branches of a graph do.
};

/// One run, or one NVTX range of it. It does not refer to the trace that it was made from.
struct Timeline {
  std::string title;
  std::string note;    ///< Shown below it: the caller's remark, such as the top finding.
  std::string source;  ///< The GPU's name, or "simulated, profile NAME".
  bool complete = true;
  trace::Time span{};
  std::vector<Row> rows;       ///< Host threads first, then the streams that did something.
  std::string aside;           ///< Shown after its length.
  bool own_scale = false;      ///< Whether it has a time scale to itself, among others.
  bool threads_apart = false;  ///< Whether a terminal gives each thread a row.
  trace::Time start{};         ///< On the trace's clock.
  std::optional<trace::ProcessId> process;  ///< If it shows only one.
};

/// The timeline of `window`, up to the end of the last work issued in it. Without a window, that
/// of the whole run from the first call that issued work to the end of the last work, which leaves
/// out set-up and tear-down.
[[nodiscard]] Timeline make_timeline(const trace::Trace& trace, std::string title,
                                     const std::optional<trace::Window>& window = std::nullopt);

/// The timeline of the last NVTX range called `name`, which becomes its title.
/// @throws support::UsageError, listing the ranges that there are, if none has that name.
[[nodiscard]] Timeline make_range_timeline(const trace::Trace& trace, std::string_view name);

/// Replaces the streams' rows with one each for uploads, kernels and downloads, and for whatever
/// else the device did.
void group_by_engine(Timeline& timeline);

/// Marks the two sides of a race: the ends of these operations, and the host at these times.
void mark_race(Timeline& timeline, const std::vector<OperationIndex>& operations,
               const std::vector<trace::Time>& host_times);

/// The window of the last NVTX range called `name`.
/// @throws support::UsageError, listing the ranges that there are, if none has that name.
[[nodiscard]] trace::Window require_window(const trace::Trace& trace, std::string_view name);

}  // namespace streams::render
