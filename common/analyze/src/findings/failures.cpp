/// @file
/// Calls that failed and faults that stopped something, with one error for each cause.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "findings/error_advice.hpp"
#include "findings/faults.hpp"
#include "findings/findings.hpp"
#include "findings/folding.hpp"
#include "findings/wording.hpp"
#include "support/text.hpp"

namespace streams::analyze {
namespace {

using trace::Fault;
using trace::FaultKind;

constexpr std::size_t most_listed = 20;

Finding call_in_callback(const trace::Trace& trace, const trace::Call& call) {
  Finding finding{FindingId::CallInCallback, Severity::Error};
  finding.message = fmt::format(
      "{} is called inside the host function of {}. CUDA allows no call there: it may fail or "
      "deadlock.",
      call_text(trace, call), call_text(trace, trace[*call.inside]));
  finding.fix = "Let the host function signal another thread, and make the call from there.";
  finding.lesson = "12_callbacks";
  return finding;
}

bool is_beyond_simulator(const Fault* fault) {
  return fault != nullptr && support::starts_with(fault->detail, "the simulator ");
}

/// Goes through the calls in order, and remembers the failures that explain later ones.
class FailureLog {
 public:
  FailureLog(const Analysis& analysis, Report& report)
      : analysis_(analysis), trace_(analysis.trace), report_(report), folding_(report) {}

  void add_all() {
    std::vector<const Fault*> parties;
    for (const Fault& fault : trace_.faults) {
      if (fault.kind == FaultKind::Deadlock) {
        parties.push_back(&fault);
      } else if (fault.kind != FaultKind::UnwrittenRead &&
                 fault.kind != FaultKind::WrongDirection) {
        faults_.emplace(fault.call, &fault);
      }
    }
    if (!parties.empty()) {
      deadlock_ = report_.findings.size();
      report_.findings.push_back(deadlock_finding(analysis_.graph, parties));
    }
    for (const CallId call : analysis_.calls) visit(analysis_.trace[call]);
    visit_faults_of(std::nullopt);
    for (const auto& [place, count] : followers_) {
      report_.findings[place].message +=
          fmt::format(" {} failed as a result.", count_text(count, "later call"));
    }
    if (unlisted_ > 0) {
      report_.unchecked.push_back(fmt::format("{} more bad calls are not listed", unlisted_));
    }
  }

 private:
  using Place = std::optional<std::size_t>;  ///< Of a finding in the report.
  using Key = std::tuple<Line, std::string_view, std::string_view, int>;

  /// What has gone wrong in one process, and would explain more.
  struct Causes {
    std::map<std::string_view, std::size_t> sticky;  ///< By error.
    std::map<const Capture*, std::size_t> broken;
    std::map<CallId, std::size_t> destroyed;  ///< By the call that destroyed a stream or an event.
    Place unsupported;  ///< The simulator could not follow the program, so nothing later counts.
    Place no_graph;     ///< The last capture was broken, so its graph is null.
    Place no_memory;    ///< An allocation failed, so its pointer is null.
    Place last;         ///< The latest failure of its own.
    CallId last_call{};
  };

  void visit(const trace::Call& call) {
    const trace::ProcessId process = trace_[call.thread].process;
    if (std::exchange(process_, process) != process) causes_ = {};
    const Capture* const capture = analysis_.captures.during(call);
    const bool has_failed = call.outcome == trace::Outcome::Failed;
    if (call.inside) {
      add({line_of(trace_, call.site), call.name.view(), "", -1}, &call,
          [&] { return call_in_callback(trace_, call); });
    } else if (!has_failed) {
      visit_faults_of(call.id);
    } else if (const Place cause = cause_of(call, capture)) {
      ++followers_[*cause];
    } else {
      add_failed(call, capture);
    }
    if (capture != nullptr && capture->end == &call) {
      const auto broken = causes_.broken.find(capture);
      causes_.no_graph =
          broken != causes_.broken.end() && has_failed ? Place(broken->second) : Place();
    }
  }

  void visit_faults_of(std::optional<CallId> call) {
    const auto [first, last] = faults_.equal_range(call);
    for (auto entry = first; entry != last; ++entry) {
      const Fault& fault = *entry->second;
      const bool is_null = fault.detail.find("null") != std::string::npos;
      Place place = is_null && causes_.no_memory ? causes_.no_memory : causes_.unsupported;
      if (!place) place = add(fault);
      if (place && !fault.error.empty()) causes_.sticky[fault.error.view()] = *place;
    }
  }

  [[nodiscard]] const Fault* fault_of(const trace::Call& call) const {
    const auto found = faults_.find(call.id);
    return found == faults_.end() ? nullptr : found->second;
  }

  /// The earlier failure that made this call fail.
  Place cause_of(const trace::Call& call, const Capture* capture) {
    const std::string_view error = call.error.view();
    if (causes_.unsupported) return causes_.unsupported;
    if (const auto sticky = causes_.sticky.find(error); sticky != causes_.sticky.end()) {
      return sticky->second;
    }
    if (deadlock_ && is_error(error, "LaunchTimeout")) return deadlock_;
    const Fault* const fault = fault_of(call);
    if (causes_.no_memory && fault != nullptr && support::ends_with(fault->detail, "is null")) {
      return causes_.no_memory;
    }
    if (fault != nullptr && fault->kind == FaultKind::Call && fault->related) {
      const auto destroyed = causes_.destroyed.find(*fault->related);
      if (destroyed != causes_.destroyed.end()) return destroyed->second;
    }
    const bool has_no_capture = capture == nullptr && is_error(error, "IllegalState");
    if (causes_.no_graph &&
        (has_no_capture || call.name.view().find("Graph") != std::string_view::npos)) {
      return causes_.no_graph;
    }
    if (capture == nullptr) return std::nullopt;
    const bool is_broken = is_error(error, "StreamCaptureInvalidated");
    if (const auto broken = causes_.broken.find(capture); broken != causes_.broken.end()) {
      const bool follows =
          is_broken || breaks_capture(error) || call.thread == capture->begin->thread;
      return follows ? Place(broken->second) : Place();
    }
    // A launch that fails for a reason of its own breaks a capture too.
    if (!is_broken || !causes_.last || !capture->spans(causes_.last_call)) return std::nullopt;
    blame_for(*capture, *causes_.last);
    return causes_.last;
  }

  void blame_for(const Capture& capture, std::size_t place) {
    causes_.broken[&capture] = place;
    Finding& finding = report_.findings[place];
    if (finding.count > 1) return;
    finding.message += fmt::format(" That broke the capture from {}, so there is no graph.",
                                   call_text(trace_, *capture.begin));
    involve(finding, *capture.begin);
  }

  /// All that one line has destroyed is one cause.
  void blame_destroyer(CallId destroyer, std::size_t place) {
    const Line line = line_of(trace_, trace_[destroyer].site);
    for (const CallId id : analysis_.calls) {
      const trace::Call* const call = &analysis_.trace[id];
      if (call->name.view() == trace_[destroyer].name.view() &&
          line_of(trace_, call->site) == line) {
        causes_.destroyed.try_emplace(call->id, place);
      }
    }
  }

  /// Whether the program is prepared for this failure: it asks again for less, or for what it has.
  [[nodiscard]] bool is_harmless(const trace::Call& call) const {
    const std::string_view error = call.error.view();
    if (is_error(error, "PeerAccessAlreadyEnabled")) return true;
    if (!call.site || !is_error(error, "MemoryAllocation")) return false;
    for (std::size_t i = index(call.id); i < trace_.calls.size(); ++i) {
      if (trace_.calls[i].site != call.site) return false;
      if (trace_.calls[i].outcome == trace::Outcome::Success) return true;
    }
    return false;
  }

  void add_failed(const trace::Call& call, const Capture* capture) {
    const Fault* const fault = fault_of(call);
    const std::string_view error = call.error.view();
    const Place place = fault != nullptr && fault->kind != FaultKind::Call
                            ? add(*fault)
                            : add({line_of(trace_, call.site), call.name.view(), error, -2}, &call,
                                  [&] { return api_error(call, fault, capture); });
    if (!place) return;
    if (fault != nullptr && fault->kind == FaultKind::Call && fault->related) {
      blame_destroyer(*fault->related, *place);
    }
    if (is_beyond_simulator(fault)) {
      causes_.unsupported = place;
      report_.gaps.push_back(fault->detail);
      report_.complete = false;
    }
    causes_.last = place;
    causes_.last_call = call.id;
    if (is_sticky(error)) causes_.sticky[error] = *place;
    const bool is_error_finding = report_.findings[*place].severity == Severity::Error;
    if (is_error(error, "MemoryAllocation") && is_error_finding) causes_.no_memory = place;
    const bool begins = call.name.view().find("BeginCapture") != std::string_view::npos;
    if (begins) causes_.no_graph = place;
    if (capture == nullptr || begins) return;
    if (capture->end == &call) {
      causes_.broken[capture] = *place;
    } else if (breaks_capture(error) &&
               (capture->end == nullptr || capture->end->outcome == trace::Outcome::Failed)) {
      blame_for(*capture, *place);
    }
  }

  Place add(const Fault& fault) {
    const trace::Call* const call = fault.call ? &trace_[*fault.call] : nullptr;
    const NodeIndex node = analysis_.graph.node_of(fault);
    const trace::Call* const source = node != no_node ? &analysis_.graph.source_of(node) : call;
    const Place place = add({line_of(trace_, source != nullptr ? source->site : fault.site), "", "",
                             static_cast<int>(fault.kind)},
                            call, [&] { return fault_finding(analysis_.graph, fault); });
    if (place && node != no_node)
      report_.findings[*place].cases.back() = case_of(analysis_.graph, node);
    return place;
  }

  template <typename Make>
  Place add(const Key& key, const trace::Call* call, Make make) {
    if (folding_.would_pass(most_listed, key)) {
      ++unlisted_;
      return std::nullopt;
    }
    const std::size_t place = folding_.add(key, make);
    if (call != nullptr) add_case(report_.findings[place], *call);
    return place;
  }

  [[nodiscard]] Finding api_error(const trace::Call& call, const Fault* fault,
                                  const Capture* capture) const {
    const ErrorAdvice advice = advice_on(call.name.view(), call.error.view());
    Finding finding{FindingId::ApiError, Severity::Error};
    involve(finding, call.site);
    finding.message = fmt::format("{} failed with {}", call_text(trace_, call),
                                  call.error.empty() ? "an error" : call.error.view());
    finding.fix = advice.fix;
    finding.lesson = advice.lesson;
    if (capture != nullptr && is_error(call.error.view(), "StreamCaptureUnjoined") &&
        word_unjoined(*capture, finding)) {
      return finding;
    }
    if (fault != nullptr) finding.message += ": " + fault->detail;
    if (fault != nullptr && support::starts_with(call.name.view(), "cudaGraph")) {
      finding.fix =
          fmt::format("CUDA's documentation of {} says what it allows.", call.name.view());
      finding.lesson = "19_graphs";
    }
    if (fault != nullptr && fault->related) {
      finding.message += " by " + related_text(trace_, *fault, finding);
      finding.fix =
          "Destroy it once, after its last use. If an object destroys it, look for a copy of that "
          "object, such as a vector makes when it grows.";
    }
    finding.message += ".";
    if (is_beyond_simulator(fault)) {
      finding.severity = Severity::Warning;
      finding.fix = "The program may well be right. Check it on a GPU, with `streamscope run`.";
    }
    if (is_harmless(call)) finding.severity = Severity::Note;
    if (fault == nullptr && !advice.cause.empty()) finding.message.append(" ").append(advice.cause);
    if (fault == nullptr && call.kind == CallKind::Launch && !is_sticky(call.error.view())) {
      finding.message += " The kernel did not run, so no timing includes it.";
    }
    return finding;
  }

  bool word_unjoined(const Capture& capture, Finding& finding) const {
    std::vector<std::string> streams;
    std::vector<std::string> works;
    for (const trace::Call* work : analysis_.captures.unjoined_work(capture)) {
      streams.push_back(stream_text(trace_[*work->stream]));
      const bool is_launch = work->kind == CallKind::Launch;
      works.push_back(
          (is_launch ? "the kernel" + place_text(trace_, work->site) : call_text(trace_, *work)) +
          " in " + streams.back());
      involve(finding, *work);
    }
    if (streams.empty()) return false;
    const std::string origin = stream_text(trace_[*capture.begin->stream]);
    finding.message += fmt::format(": the capture began in {}, and that never waits for {}.",
                                   origin, support::join(works, ", nor for "));
    finding.fix = fmt::format(
        "Join the work back before the end: record an event in {} after it, and make {} wait for "
        "that with cudaStreamWaitEvent.",
        support::join(streams, " and in "), origin);
    return true;
  }

  const Analysis& analysis_;
  const trace::Trace& trace_;
  Report& report_;
  Folding<Key> folding_;
  std::multimap<std::optional<CallId>, const Fault*> faults_;
  std::optional<trace::ProcessId> process_;
  Causes causes_;
  Place deadlock_;
  std::map<std::size_t, std::size_t> followers_;
  std::size_t unlisted_ = 0;
};

}  // namespace

void add_failures(const Analysis& analysis, Report& report) {
  FailureLog(analysis, report).add_all();
}

}  // namespace streams::analyze
