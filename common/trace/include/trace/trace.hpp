/// @file
/// The Trace: one run of a CUDA program, as the recorder or the simulator saw it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trace/activity.hpp"
#include "trace/basics.hpp"
#include "trace/resources.hpp"

namespace streams::trace {

/// The version of the file format that this code writes, and the newest that it reads.
inline constexpr std::uint32_t format_version = 1;

/// Origin::imported_from of a trace that PyTorch wrote.
inline constexpr std::string_view pytorch_profiler = "PyTorch's profiler";

/// Where a trace came from, and what its producer could see.
struct Origin {
  bool simulated = false;
  std::string profile;         ///< The simulator's device profile.
  bool host_accesses = false;  ///< Host loads and stores are there, as HostAction records.
  /// Every lock, signal and join is there as a HostAction. Otherwise threads are taken to be
  /// ordered as they ran, and no race between two threads' operations is certain.
  bool thread_sync = false;
  /// Accesses have their Tick. Otherwise it is not known what a volatile or atomic read saw.
  bool ticks = false;
  /// The profiler whose file this was read from, if another's. Such a trace has no accesses.
  std::string imported_from;
};

/// Why a trace is incomplete.
enum class GapKind : std::uint8_t {
  Interrupted,         ///< The process crashed, was killed or skipped its exit handlers.
  DroppedRecords,      ///< Records were lost, or had no timestamps.
  UnmodelledOrdering,  ///< The program orders work in a way that the rules do not cover.
  UnknownAccesses,     ///< What some work touches could not be found out.
};

/// Something that is missing. Any gap forbids the verdict "no races".
struct Gap {
  GapKind kind = GapKind::Interrupted;
  std::string detail;  ///< For the user, such as "312 activity records were dropped".
};

/// Something that this run did, and that no trace can show in full.
struct BlindSpot {
  std::string detail;  ///< For the user.
};

/// One run. The lookups and free functions need a normalized trace, which the reader returns.
struct Trace {
  Origin origin;
  std::vector<Gap> gaps;

  std::vector<Process> processes;
  std::vector<Thread> threads;
  std::vector<Device> devices;
  std::vector<Stream> streams;
  std::vector<Event> events;
  std::vector<Allocation> allocations;
  std::vector<Graph> graphs;
  std::vector<Site> sites;

  std::vector<Call> calls;            ///< Process by process, in order of entry.
  std::vector<Operation> operations;  ///< By start time.
  std::vector<Waves> waves;           ///< Those of one kernel are together, in their order.
  std::vector<HostAction> host_actions;
  std::vector<Range> ranges;  ///< By start time, outer before inner.
  std::vector<Overhead> overheads;
  std::vector<PageFaults> page_faults;
  std::vector<Fault> faults;
  std::vector<BlindSpot> blind_spots;

  [[nodiscard]] bool complete() const { return gaps.empty(); }

  [[nodiscard]] const Process& operator[](ProcessId id) const { return processes[index(id)]; }
  [[nodiscard]] const Thread& operator[](ThreadId id) const { return threads[index(id)]; }
  [[nodiscard]] const Device& operator[](DeviceId id) const { return devices[index(id)]; }
  [[nodiscard]] const Stream& operator[](StreamId id) const { return streams[index(id)]; }
  [[nodiscard]] const Event& operator[](EventId id) const { return events[index(id)]; }
  [[nodiscard]] const Graph& operator[](GraphId id) const { return graphs[index(id)]; }
  [[nodiscard]] const Site& operator[](SiteId id) const { return sites[index(id)]; }
  [[nodiscard]] const Call& operator[](CallId id) const { return calls[index(id)]; }
  [[nodiscard]] const Allocation& operator[](AllocationId id) const {
    return allocations[index(id)];
  }
};

/// Sorts the records, renumbers every id to its record's index, declares the processes, threads,
/// devices, events and graphs that are only mentioned, and completes calls and operations from
/// each other. Afterwards every id is valid and every operation has a stream.
/// @throws support::Error if the records contradict each other.
void normalize(Trace& trace);

/// Adds the processes of `part` to `whole`. Both must be normalized, and `whole` stays so.
void append(Trace& whole, Trace part);

/// Shifts every time so that the earliest record starts at 0.
void start_at_zero(Trace& trace);

/// Which way a transfer goes. Managed memory counts as device memory.
enum class Direction : std::uint8_t { Upload, Download, OnDevice, OnHost };

/// The direction of a copy or prefetch.
[[nodiscard]] Direction direction(const Transfer& transfer);

/// Whether either side is pageable host memory.
[[nodiscard]] bool is_pageable(const Transfer& transfer);

/// A short name: a kernel's without its parameters, and if it is still long without its namespaces
/// and all but the most telling of its template's arguments; or "upload", "download", "memset" and
/// so on.
[[nodiscard]] std::string label(const Operation& operation);

/// "default stream", "stream 3" or its NVTX name; with the device, unless that is the first.
[[nodiscard]] std::string label(const Stream& stream);

/// "thread 2", or its name.
[[nodiscard]] std::string label(const Thread& thread);

/// "main.cu:42", or nothing where the place is unknown.
[[nodiscard]] std::string location(const Trace& trace, std::optional<SiteId> site);

/// The same, followed by the callers that tell this use of the line from others.
[[nodiscard]] std::vector<std::string> locations(const Trace& trace, std::optional<SiteId> site);

/// Makes all mentions of sites that have the same line and callers mention the first of them.
void merge_equal_sites(Trace& trace);

/// A part of a run: the calls that one process entered during `time`, and all that they issued.
struct Window {
  Interval time;
  ProcessId process{};
};

/// The window of an NVTX range.
[[nodiscard]] Window window_of(const Trace& trace, const Range& range);

/// The window of the last range called `name`: where a variant is repeated, its warmest run.
[[nodiscard]] std::optional<Window> find_window(const Trace& trace, std::string_view name);

/// Whether the call was entered within the window. One that starts at the window's end was not.
[[nodiscard]] bool contains(const Trace& trace, const Window& window, const Call& call);

/// Whether the operation was issued within the window.
[[nodiscard]] bool contains(const Trace& trace, const Window& window, const Operation& operation);

/// A smaller, normalized trace with only what was issued within the windows, and what that uses.
/// Of the calls between windows, it keeps the first sync of each kind, so that they stay ordered.
[[nodiscard]] Trace slice(const Trace& trace, const std::vector<Window>& windows);

}  // namespace streams::trace
