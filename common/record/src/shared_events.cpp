/// @file
/// Follows the calls of all processes in the order of their entry.
#include "shared_events.hpp"

#include <algorithm>
#include <utility>

#include "gaps.hpp"
#include "precedence.hpp"

namespace streams::record {
namespace {

class SharedEvents {
 public:
  explicit SharedEvents(trace::Trace& trace) : trace_(trace), precedence_(trace) {}

  void follow(trace::Call& call) {
    const bool counts = call.event && call.outcome == trace::Outcome::Success && !call.captured;
    const std::uint64_t name = counts ? trace_[*call.event].shared_as : 0;
    if (name == 0) {
      precedence_.follow(call);
    } else if (call.kind == trace::CallKind::EventRecord) {
      trace::Event own = trace_[*call.event];
      call.event = own.id = static_cast<trace::EventId>(trace_.events.size());
      trace_.events.push_back(own);
      records_[name] = call.id;
      precedence_.follow(call);
      precedence_.mark(call);
    } else {
      wait(call, name);
    }
  }

 private:
  void wait(trace::Call& call, std::uint64_t name) {
    const auto record = records_.find(name);
    if (record == records_.end()) {
      precedence_.follow(call);
      return;
    }
    call.event = trace_[record->second].event;
    precedence_.follow(call, record->second);
    const trace::ProcessId process = trace_[call.thread].process;
    if (trace_[trace_[record->second].thread].process == process) return;
    if (!std::exchange(any_foreign_, true)) {
      trace_.blind_spots.push_back(
          {"predicted savings leave out the time spent waiting for another process's events"});
    }
    Latest own;
    trace::CallId last{};
    for (const auto& [stream, earlier] : precedence_.after(record->second)) {
      if (trace_[stream].process == process) last = std::max(last, own[stream] = earlier);
    }
    if (own.empty()) return;
    call.event = trace_[last].event;
    if (!holds_all(precedence_.after(last), own)) {
      add_gap(trace_, trace::GapKind::UnmodelledOrdering,
              "the recorder does not model several streams that join in another process");
    }
  }

  trace::Trace& trace_;
  Precedence precedence_;
  std::map<std::uint64_t, trace::CallId> records_;  ///< The latest, by trace::Event::shared_as.
  bool any_foreign_ = false;
};

}  // namespace

void bind_shared_events(trace::Trace& trace) {
  const auto is_shared = [](const trace::Event& event) { return event.shared_as != 0; };
  if (std::none_of(trace.events.begin(), trace.events.end(), is_shared)) return;
  std::vector<trace::Call*> calls;
  calls.reserve(trace.calls.size());
  for (trace::Call& call : trace.calls) calls.push_back(&call);
  std::stable_sort(calls.begin(), calls.end(), [](const trace::Call* a, const trace::Call* b) {
    return a->time.start < b->time.start;
  });
  SharedEvents events(trace);
  for (trace::Call* const call : calls) events.follow(*call);
}

}  // namespace streams::record
