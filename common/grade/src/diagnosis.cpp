/// @file
/// Picks the one cause to tell a student first.
#include "diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "support/text.hpp"

namespace streams::grade {
namespace {

using analyze::FindingId;

std::string place_of(const trace::Trace& trace, const trace::Operation& operation) {
  return location(trace, trace[*operation.call].site);
}

bool is_in_the_driver(const std::string& place) {
  return support::starts_with(place, "driver.cu:") || support::starts_with(place, "harness.cu:");
}

std::optional<std::string> unfinished_work_in(const Evidence& evidence) {
  for (auto trial = evidence.unfinished.rbegin(); trial != evidence.unfinished.rend(); ++trial) {
    // Not waiting for what the driver issued is a race, which its finding explains better.
    const auto own = std::find_if(trial->begin(), trial->end(), [&](const trace::Operation* it) {
      return !is_in_the_driver(place_of(evidence.trace, *it));
    });
    if (own == trial->end()) continue;
    return fmt::format(
        "Nothing waited for {} of your operations before the caller went on; the first is the {}{} "
        "issued at {}. "
        "They may even have ended in time, but only by luck. Every stream that you use must be "
        "waited for, not just the one that you used last.",
        trial->end() - own, (*own)->kind == trace::OperationKind::Kernel ? "kernel " : "",
        label(**own), place_of(evidence.trace, **own));
  }
  return std::nullopt;
}

bool is_used_by_a_kernel(const trace::Trace& trace, std::uint64_t address) {
  return std::any_of(
      trace.operations.begin(), trace.operations.end(), [&](const trace::Operation& it) {
        return it.kind == trace::OperationKind::Kernel &&
               std::any_of(it.accesses.begin(), it.accesses.end(),
                           [&](const trace::Access& access) {
                             return access.address <= address && address < access.end();
                           });
      });
}

/// A copy or memset that covers just a half, a quarter or an eighth of the room that it has: up to
/// the next one from the same line, or to the end of its buffer.
std::optional<std::string> too_short(const Evidence& evidence) {
  const trace::Trace& trace = evidence.trace;
  std::map<std::string, std::map<std::uint64_t, std::uint64_t>> lengths;
  for (const trace::Operation& operation : trace.operations) {
    const bool moves = operation.kind == trace::OperationKind::Copy ||
                       operation.kind == trace::OperationKind::Memset;
    if (!moves || !contains(trace, evidence.windows.back(), operation)) continue;
    const std::string call =
        fmt::format("{} at {}", trace[*operation.call].name.str(), place_of(trace, operation));
    std::uint64_t start = std::numeric_limits<std::uint64_t>::max();
    for (const trace::Access& access : operation.accesses) {
      if (access.mode == trace::AccessMode::Write) start = std::min(start, access.address);
    }
    lengths[call][start] = std::max<std::uint64_t>(lengths[call][start], operation.transfer.bytes);
  }
  for (const auto& [call, writes] : lengths) {
    const auto [address, bytes] = *writes.begin();
    const auto next = writes.upper_bound(address);
    const trace::Allocation* const buffer = allocation_at(trace, address);
    if (buffer == nullptr ||
        (buffer->kind == trace::MemoryKind::Device && !is_used_by_a_kernel(trace, address + bytes)))
      continue;
    const std::uint64_t end = buffer->address + buffer->bytes;
    const std::uint64_t room = (next != writes.end() ? std::min(next->first, end) : end) - address;
    if (room != 2 * bytes && room != 4 * bytes && room != 8 * bytes) continue;
    return fmt::format("{} covers {} bytes where there are {}: {}.", call, bytes, room,
                       room == 2 * bytes
                           ? "its length is half of what it should be"
                           : "its length is in bytes, and looks like a count of elements");
  }
  return std::nullopt;
}

bool involves_the_driver(const trace::Trace& trace, const analyze::Finding& finding) {
  return std::any_of(finding.operations.begin(), finding.operations.end(), [&](std::size_t index) {
    return is_in_the_driver(place_of(trace, trace.operations[index]));
  });
}

/// The costliest warning of these kinds, if it explains a good part of the time that is lost.
std::optional<std::string> costly(const Evidence& evidence, const Measures& target,
                                  const std::set<FindingId>& kinds) {
  const double lost_ms = evidence.measures.at("time_ms") - target.at("time_ms");
  for (const analyze::Finding& finding : evidence.timed.findings) {
    const bool matters =
        std::chrono::duration<double, std::milli>(finding.cost).count() > lost_ms / 4;
    const bool is_the_hosts = finding.id == FindingId::SameStream &&
                              std::count(finding.costed_with.begin(), finding.costed_with.end(),
                                         FindingId::LaunchBound) > 0;
    if (finding.severity == analyze::Severity::Warning && kinds.count(finding.id) > 0 && matters &&
        !is_the_hosts) {
      return fmt::format("streamscope reports {}: {}", name(finding.id), finding.message);
    }
  }
  return std::nullopt;
}

std::optional<std::string> wrong_priorities(const Evidence& evidence, const Measures& target) {
  if (target.at("priority_levels") < 2) return std::nullopt;
  std::map<int, trace::Time> work;
  for (const trace::Operation& operation : evidence.trace.operations) {
    if (operation.kind == trace::OperationKind::Kernel &&
        contains(evidence.trace, evidence.windows.back(), operation)) {
      work[evidence.trace[*operation.stream].priority] += operation.time.duration();
    }
  }
  if (work.size() < 2)
    return "All your kernels run at the same priority: a number above 0 counts as 0, the least "
           "urgent.";
  if (work.begin()->second < work.rbegin()->second) return std::nullopt;
  return "Your longest work has the most urgent priority: a lower number is more urgent.";
}

std::optional<std::string> extra_syncs(const Evidence& evidence, const Measures& target) {
  const bool whole_device = evidence.measures.at("device_syncs") > target.at("device_syncs") + 1;
  if (!whole_device && evidence.measures.at("syncs") <= (2 * target.at("syncs")) + 1)
    return std::nullopt;
  std::map<std::string, int> counts;
  for (const trace::Call& call : evidence.trace.calls) {
    const bool is_narrow =
        call.kind == trace::CallKind::StreamSync || call.kind == trace::CallKind::EventSync;
    if ((call.kind == trace::CallKind::DeviceSync || (is_narrow && !whole_device)) &&
        contains(evidence.trace, evidence.windows.back(), call)) {
      ++counts[fmt::format("{} at {}", call.name.str(), location(evidence.trace, call.site))];
    }
  }
  const auto most =
      std::max_element(counts.begin(), counts.end(),
                       [](const auto& a, const auto& b) { return a.second < b.second; });
  return fmt::format("{} holds the host {} times{}.", most->first, most->second,
                     whole_device ? ", each until every stream is idle" : "");
}

std::optional<std::string> wrong_pieces(const Evidence& evidence, const Measures& target) {
  const double operations = evidence.measures.at("operations");
  const double needed = target.at("operations");
  if (operations < 2 * needed && 2 * operations > needed) return std::nullopt;
  return fmt::format(
      "You issue {} copies and kernels, and the reference {}. {}", operations, needed,
      operations > needed ? "Each has a fixed cost: use fewer, larger pieces."
                          : "Nothing hides the first and the last: use more, smaller pieces.");
}

}  // namespace

const analyze::Finding* first_error(const analyze::Report& report, bool is_race) {
  const std::set races{FindingId::Race, FindingId::HostRace, FindingId::WaitBeforeRecord};
  const auto found =
      std::find_if(report.findings.begin(), report.findings.end(), [&](const analyze::Finding& it) {
        return it.severity == analyze::Severity::Error && (races.count(it.id) > 0) == is_race;
      });
  return found == report.findings.end() ? nullptr : &*found;
}

std::string describe(const analyze::Finding& finding) {
  return fmt::format("streamscope reports {}: {} Fix: {}", name(finding.id), finding.message,
                     finding.fix);
}

std::optional<std::string> why_wrong(const Evidence& evidence, const Measures& target) {
  if (const analyze::Finding* error = first_error(evidence.whole, false)) return describe(*error);
  for (const analyze::Finding& race : evidence.whole.findings) {
    if (race.id == FindingId::HostRace) break;  // The races after it follow from a missing sync.
    const bool is_among_operations =
        race.id == FindingId::Race || race.id == FindingId::WaitBeforeRecord;
    if (is_among_operations && race.severity == analyze::Severity::Error &&
        !involves_the_driver(evidence.trace, race))
      return describe(race);
  }
  if (auto unfinished = unfinished_work_in(evidence)) return unfinished;
  if (const analyze::Finding* race = first_error(evidence.whole, true)) return describe(*race);
  if (const analyze::Finding* timing = evidence.whole.find(FindingId::BadTiming))
    return describe(*timing);
  if (auto cause = too_short(evidence)) return cause;
  const double kernel_ms = evidence.measures.at("kernel_ms");
  if (kernel_ms < 1.25 * target.at("kernel_ms") ||
      evidence.measures.at("operations") <= target.at("operations"))
    return std::nullopt;
  return fmt::format(
      "Your kernels run for {} in all, and the reference's for {} (simulated): you "
      "launch some that you should not.",
      milliseconds_text(kernel_ms), milliseconds_text(target.at("kernel_ms")));
}

std::optional<std::string> why_slow(const Evidence& evidence, const Measures& target) {
  // The other findings say that something is busy, which is as true of the reference.
  const std::set waits{FindingId::PageableCopy, FindingId::DefaultStream, FindingId::HostSync,
                       FindingId::ImplicitSync, FindingId::EventWait,     FindingId::SharedQueue,
                       FindingId::HostFunction, FindingId::GraphRebuilt};
  if (auto cause = costly(evidence, target, waits)) return cause;
  for (const auto diagnose : {extra_syncs, wrong_priorities, wrong_pieces}) {
    if (auto cause = diagnose(evidence, target)) return cause;
  }
  return costly(evidence, target, {FindingId::SameStream});
}

}  // namespace streams::grade
