/// @file
/// One thing that the analysis has to say about a run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trace/trace.hpp"

namespace streams::analyze {

/// An index into trace::Trace::operations.
using OperationIndex = std::uint32_t;

/// What was found; docs/findings.md describes each.
enum class FindingId : std::uint8_t {
  Race,
  HostRace,
  WaitBeforeRecord,
  CallInCallback,
  ApiError,
  UnwrittenRead,
  StalePointer,
  CaptureEscape,
  Deadlock,
  BadTiming,
  PageableCopy,
  DefaultStream,
  HostSync,
  ImplicitSync,
  SameStream,
  EventWait,
  SharedQueue,
  LazyLoad,
  HostFunction,
  LaunchBound,
  PageFaults,
  SmallCopies,
  GraphRebuilt,
  PoolTrim,
  PeerStaged,
  DeviceFull,
  LinkBound,
};

/// How serious it is; a greater value is worse.
enum class Severity : std::uint8_t { Note, Warning, Error };

/// One time that a finding happened.
struct Case {
  trace::Optional<trace::CallId> call;        ///< If the fault is the host's, or is no operation's.
  trace::Optional<OperationIndex> operation;  ///< The work at fault.
  /// The other side of a race, or the work that it waited for or held up.
  trace::Optional<OperationIndex> other;
  trace::Optional<std::uint32_t> host_action;  ///< An index into trace::Trace::host_actions.
};

/// One finding, with its repeats folded in. Its texts hold names from the trace, unescaped.
struct Finding {
  FindingId id = FindingId::Race;
  Severity severity = Severity::Note;
  /// What removing the cause would save; for a saturated resource, how long work waited for it.
  trace::Time cost{};
  /// The later steps of the fix, which pay only after the first. `cost` includes them.
  std::vector<FindingId> costed_with;
  std::size_t count = 1;  ///< How often it happened.
  bool verified = true;   ///< False for a race that is only possible.
  std::string message;
  std::string fix;
  std::string lesson;                      ///< The lesson's folder, such as `04_pinned_memory`.
  std::vector<OperationIndex> operations;  ///< Those involved; the first thousand at most.
  std::vector<trace::CallId> calls;        ///< Likewise.
  std::vector<trace::SiteId> sites;        ///< The places that it names, in that order.
  /// The first is the one that `message` names. See Cases for whether all are there.
  std::vector<Case> cases;
  trace::Time cost_per_step{};  ///< If the report has a steady state.
  bool is_remainder = false;    ///< Waits or copies are to be fixed before it.
};

/// The places in the source that a finding names, and then those of its calls. Some may repeat.
[[nodiscard]] std::vector<trace::SiteId> sites_of(const trace::Trace& trace,
                                                  const Finding& finding);

/// Whether findings with this id are about lost time, not about wrong results.
[[nodiscard]] constexpr bool is_about_speed(FindingId id) { return id >= FindingId::PageableCopy; }

/// The public name, such as `pageable-copy`.
[[nodiscard]] std::string_view name(FindingId id);

/// `note`, `warning` or `error`.
[[nodiscard]] std::string_view name(Severity severity);

/// "costs 3.00 ms", "work waited 3.00 ms", or nothing.
[[nodiscard]] std::string cost_text(const Finding& finding);

/// The finding with this public name.
[[nodiscard]] std::optional<FindingId> parse_finding_id(std::string_view text);

}  // namespace streams::analyze
