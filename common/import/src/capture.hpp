/// @file
/// What a profiler's file says, in no order. Every format is a dump of CUPTI's records, so each
/// importer only fills this in, and what follows from it is worked out once.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "trace/refusal.hpp"
#include "trace/trace.hpp"

namespace streams::importing {

using trace::Interval;
using trace::Time;

/// The profiler's own number for a process, a thread, a stream, an event or a call.
using Key = std::int64_t;

/// A thread, a stream or a call's correlation id, after its process.
using ProcessKey = std::pair<Key, Key>;

/// Device ordinals are below this.
inline constexpr Key most_gpus = 1024;

struct ApiCall {
  ProcessKey thread;
  Key correlation = 0;
  trace::Name name;
  Interval time;
  std::optional<Key> result;  ///< CUDA's error code.
  trace::Optional<trace::SiteId> site;
};

/// A stream on a device.
struct Lane {
  Key device = 0;
  Key stream = 0;
};

struct Work {
  ProcessKey correlation;
  Lane lane;
  trace::Operation operation;
};

/// What an event record, a wait or a sync was given.
struct Handles {
  std::optional<Lane> lane;
  std::optional<Key> event;
};

/// What a thread was inside for a while.
struct Scope {
  enum class Kind : std::uint8_t { Range, Operator, Function };

  Kind kind = Kind::Range;
  ProcessKey thread;
  Interval time;
  trace::Name name;   ///< Of a function, "train.py(12): step".
  trace::Name stack;  ///< The user's frames in that form, innermost first, between semicolons.
};

struct StreamFacts {
  trace::StreamKind kind = trace::StreamKind::NonBlocking;
  std::int32_t priority = 0;
};

struct Capture {
  /// Text that is held once, however often it comes.
  [[nodiscard]] const trace::Name& shared(std::string_view text) {
    auto found = names_.find(text);
    if (found == names_.end()) {
      const trace::Name name(text);
      found = names_.emplace(name.view(), name).first;
    }
    return found->second;
  }

  /// Counts a record that is about to be kept. @throws trace::Refusal past the limit.
  void count_record() {
    if (++records_ > most_records) {
      throw trace::Refusal("holds more than the limit of " + std::to_string(most_records) +
                           " calls, operations and ranges: profile a few steps only");
    }
  }

  std::size_t most_records = 0;
  trace::Trace trace;  ///< Its origin, devices, gaps and blind spots.
  std::vector<ApiCall> calls;
  std::vector<Work> work;
  std::vector<Scope> scopes;
  std::map<ProcessKey, Handles> handles;      ///< By the call's correlation.
  std::map<ProcessKey, StreamFacts> streams;  ///< One that is not here orders with no other.
  std::vector<std::pair<Key, Time>> loads;    ///< When a process began to load a kernel.
  std::size_t untimed_work = 0;               ///< Records that were left out for their times.

 private:
  std::unordered_map<std::string_view, trace::Name> names_;
  std::size_t records_ = 0;
};

/// Joins calls to their work and to what they waited for. The trace is still to be normalized.
[[nodiscard]] trace::Trace assemble(Capture capture);

/// Gives each call the operator and the Python frames that it was made in.
void find_sites(Capture& capture);

/// Whether a frame such as "train.py(12): step" is neither Python's nor an installed package's.
[[nodiscard]] bool is_users_frame(std::string_view frame);

/// Completes, from the timestamps, the syncs and waits that lack their stream or their event. What
/// cannot be completed orders nothing. Calls must be in order, and operations name them by index.
/// @return how many it completed.
std::size_t infer_waits(trace::Trace& trace);

}  // namespace streams::importing
