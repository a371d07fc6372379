/// @file
/// A report as text.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "findings/wording.hpp"
#include "print/origin.hpp"
#include "support/columns.hpp"

namespace streams::analyze {
namespace {

std::string summary_text(const Report& report, const TextStyle& style) {
  const Summary& summary = report.summary;
  if (summary.operations == 0) {
    return support::paragraph(
        "", fmt::format("No work ran on the device ({}).", origin_text(report)), style.width);
  }
  std::string counts =
      support::paragraph("",
                         fmt::format("{} in {} ({})", count_text(summary.operations, "operation"),
                                     count_text(summary.streams, "stream"), origin_text(report)),
                         style.width);
  if (report.watched) return counts;
  return counts +
         support::paragraph("",
                            fmt::format("span {}, busy {}, overlap {:.2f}x, lower bound {}",
                                        duration_text(summary.span), duration_text(summary.busy),
                                        summary.overlap(), duration_text(summary.lower_bound)),
                            style.width);
}

std::string steady_state_text(const Report& report, const TextStyle& style) {
  if (!report.steady_state) return {};
  const SteadyState& steady = *report.steady_state;
  return "\n" +
         support::paragraph(
             "",
             fmt::format("Steady state: {} of {}. A step takes {}, and the GPU is busy for {} of "
                         "that. What follows leaves out the rest of the run, except for errors.",
                         count_text(steady.steps, "step"),
                         count_text(steady.operations, "operation"), duration_text(steady.period),
                         duration_text(steady.busy)),
             style.width);
}

/// "kernel add waited for the default stream", and so on, by how much of the path each makes up.
std::string path_text(const trace::Trace& trace, const Report& report, const TextStyle& style) {
  constexpr std::size_t most_rows = 5;
  struct Row {
    Time time{};
    std::size_t count = 0;
    OperationIndex example = 0;
    WaitCause cause{};
  };
  if (report.critical_path.empty()) return {};
  std::map<std::tuple<std::string_view, OperationKind, trace::Direction, WaitCause>, Row> groups;
  const OperationIndex first =
      report.steady_state ? report.critical_path.front() : report.waits.front().operation;
  Time reached = trace.operations[first].time.start;
  Time idle{};
  auto wait = report.waits.begin();
  for (const OperationIndex i : report.critical_path) {
    const trace::Operation& operation = trace.operations[i];
    while (wait->operation < i) ++wait;
    const WaitCause cause = wait->cause;
    Row& row =
        groups[{operation.name.view(), operation.kind, direction(operation.transfer), cause}];
    idle += std::max(Time{}, operation.time.start - reached);
    const Time own = std::max(Time{}, operation.time.end - std::max(reached, operation.time.start));
    row = {row.time + own, row.count + 1, i, cause};
    reached = std::max(reached, operation.time.end);
  }
  std::multimap<Time, Row, std::greater<>> rows;
  for (const auto& [key, row] : groups) rows.emplace(row.time, row);
  std::string text =
      fmt::format("\nCritical path: {}\n", count_text(report.critical_path.size(), "operation"));
  std::size_t shown = 0;
  Time rest{};
  const auto add_row = [&](Time time, const std::string& what) {
    text += support::paragraph(fmt::format("{:>11}  ", duration_text(time)), what, style.width);
  };
  for (const auto& [time, row] : rows) {
    if (++shown > most_rows) {
      rest += time;
      continue;
    }
    add_row(time,
            fmt::format("{} x {}{}{}", row.count, shortened(label(trace.operations[row.example])),
                        row.cause == WaitCause::Host ? "" : ", waited for ",
                        row.cause == WaitCause::Host ? "" : describe(row.cause)));
  }
  if (shown > most_rows) add_row(rest, "other operations");
  if (idle > Time{}) add_row(idle, "host work and latency in between");
  return text;
}

std::string verdict_text(const Report& report) {
  std::array<std::size_t, 3> counts{};
  for (const Finding& finding : report.findings) ++counts.at(index(finding.severity));
  return fmt::format(
      "{}, {}, {}{}.\n", count_text(counts[index(Severity::Error)], "error"),
      count_text(counts[index(Severity::Warning)], "warning"),
      count_text(counts[index(Severity::Note)], "note"),
      report.complete ? "" : "; the trace is incomplete, so races may have been missed");
}

}  // namespace

std::string origin_text(const Report& report) {
  if (!report.imported_from.empty()) return "imported from " + report.imported_from;
  if (report.watched) return "watched on a GPU, without times";
  return report.simulated ? "simulated, profile " + report.profile : "recorded on a GPU";
}

std::string to_text(const Finding& finding, const TextStyle& style) {
  constexpr std::array<std::string_view, 3> colours{"\x1b[1;36m", "\x1b[1;33m", "\x1b[1;31m"};
  std::string heading = fmt::format("{}: {}", name(finding.severity), name(finding.id));
  if (style.colour)
    heading = fmt::format("{}{}\x1b[0m", colours.at(index(finding.severity)), heading);
  if (finding.count > 1) heading += fmt::format(", {} times", finding.count);
  if (finding.cost > Time{}) heading += ", " + cost_text(finding);
  return heading + "\n" + support::paragraph("  ", finding.message, style.width) +
         support::paragraph("  Fix: ", finding.fix, style.width) +
         support::paragraph("  Lesson: ", finding.lesson, style.width);
}

std::string to_text(const trace::Trace& trace, const Report& report, const TextStyle& style) {
  std::string text = summary_text(report, style) + steady_state_text(report, style) +
                     path_text(trace, report, style);
  for (const Finding& finding : report.findings) text += "\n" + to_text(finding, style);
  text += "\n";
  for (const std::string& gap : report.gaps)
    text += support::paragraph("Incomplete: ", gap, style.width);
  for (const std::string& limit : report.unchecked)
    text += support::paragraph("Note: ", limit, style.width);
  return text + verdict_text(report);
}

}  // namespace streams::analyze
