/// @file
/// Makes a trace of a profiler's records.
#include <algorithm>

#include "call_kinds.hpp"
#include "capture.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace streams::importing {
namespace {

using trace::CallKind;

constexpr Key not_ready = 600;  // cudaErrorNotReady

/// Most of a framework's calls order nothing. One that is quicker than this counts as host work.
constexpr Time shortest_kept = std::chrono::microseconds(50);

/// Queries that are further apart than this have work between them.
constexpr Time longest_poll_gap = std::chrono::microseconds(100);

bool issues_work(CallKind kind) {
  return kind == CallKind::Launch || kind == CallKind::Copy || kind == CallKind::Memset ||
         kind == CallKind::GraphLaunch;
}

/// Numbers keys in the order in which they are first asked for.
template <typename Id, typename Keys>
std::pair<Id, bool> number(std::map<Keys, Id>& ids, const Keys& key) {
  const auto [entry, is_new] = ids.try_emplace(key, static_cast<Id>(ids.size()));
  return {entry->second, is_new};
}

class Assembler {
 public:
  explicit Assembler(Capture& capture) : capture_(capture), trace_(capture.trace) {}

  void add_calls() {
    std::stable_sort(
        capture_.calls.begin(), capture_.calls.end(), [](const auto& a, const auto& b) {
          return std::pair(a.time.start, a.correlation) < std::pair(b.time.start, b.correlation);
        });
    std::stable_sort(capture_.work.begin(), capture_.work.end(), [](const Work& a, const Work& b) {
      return std::pair(a.correlation, a.operation.time.start) <
             std::pair(b.correlation, b.operation.time.start);
    });
    std::sort(capture_.loads.begin(), capture_.loads.end());
    find_sites(capture_);
    for (const ApiCall& call : capture_.calls) add(call);
  }

  void add_work() {
    std::map<trace::StreamId, Time> first_issued;
    for (Work& work : capture_.work) {
      trace::Operation& operation = work.operation;
      operation.stream = stream(work.correlation.first, work.lane);
      Time& first = first_issued.try_emplace(*operation.stream, Time::max()).first->second;
      if (operation.call) first = std::min(first, operation.time.start);
    }
    std::size_t early = 0;
    std::size_t lost = capture_.untimed_work;
    trace_.operations.reserve(capture_.work.size());
    for (Work& work : capture_.work) {
      const trace::Operation& operation = trace_.operations.emplace_back(std::move(work.operation));
      if (operation.call) continue;
      ++(has_issued_ && operation.time.start <= first_issued[*operation.stream] ? early : lost);
    }
    if (early > 0) {
      trace_.blind_spots.push_back({"the file lacks the calls of the first " +
                                    support::count_text(early, "operation") +
                                    ", as when the profiler starts in the middle of a run"});
    }
    if (lost > 0)
      add_gap("the file lacks the call or the times of " + support::count_text(lost, "operation"));
    if (trace_.operations.empty())
      add_gap("the file holds no CUDA work: profile with CUDA tracing on");
  }

  void add_ranges() {
    for (const Scope& scope : capture_.scopes) {
      if (scope.kind != Scope::Kind::Range) continue;
      trace_.ranges.push_back({scope.name.str(), scope.time, thread(scope.thread)});
    }
  }

 private:
  struct ThreadState {
    std::optional<std::size_t> last;  ///< Its latest call that was kept.
    Time busy_until{};
    std::optional<Interval> polling;  ///< Its latest queries that were not ready.
    trace::DeviceId device{};
    bool has_issued = false;
  };

  void add_gap(std::string detail) {
    trace_.gaps.push_back({trace::GapKind::DroppedRecords, std::move(detail)});
  }

  trace::ProcessId process(Key key) { return number(processes_, key).first; }

  trace::ThreadId thread(ProcessKey key) {
    const auto [id, is_new] = number(threads_, key);
    if (is_new) trace_.threads.push_back({id, process(key.first)});
    return id;
  }

  /// Streams keep the profiler's numbers, so that they can be found in its own viewer.
  trace::StreamId stream(Key owner, Lane lane) {
    const auto [id, is_new] = number(streams_, std::tuple(owner, lane.device, lane.stream));
    if (!is_new) return id;
    if (lane.device < 0 || lane.device >= most_gpus) {
      throw trace::Refusal("is damaged: device " + std::to_string(lane.device) + " cannot exist");
    }
    const StreamFacts facts = capture_.streams[{owner, lane.stream}];
    const bool is_legacy = facts.kind == trace::StreamKind::Legacy;
    trace_.streams.push_back({id, process(owner), static_cast<trace::DeviceId>(lane.device),
                              facts.kind, facts.priority,
                              is_legacy ? "" : "stream " + std::to_string(lane.stream)});
    return id;
  }

  const CallMeaning& meaning(const trace::Name& symbol) {
    const auto [entry, is_new] = meanings_.try_emplace(symbol.view().data());
    if (is_new) entry->second = meaning_of(symbol.view());
    return entry->second;
  }

  void add(const ApiCall& source) {
    const CallMeaning& what = meaning(source.name);
    const ProcessKey correlation{source.thread.first, source.correlation};
    ThreadState& state = states_[source.thread];
    // The driver's call within the runtime's is the same call.
    if (state.last && source.time.end < state.busy_until && claim_work(correlation, *state.last))
      return;
    if (source.time.end < state.busy_until) return;
    state.busy_until = source.time.end;

    trace::Call& call = trace_.calls.emplace_back();
    call.id = static_cast<trace::CallId>(trace_.calls.size() - 1);
    call.kind = what.kind;
    call.time = source.time;
    call.device = state.device;
    if (claim_work(correlation, trace_.calls.size() - 1)) {
      state.device = call.device;
      state.has_issued = true;
    } else {
      complete_without_work(source, state, call);
    }
    if (call.kind == CallKind::Other && call.outcome == trace::Outcome::Success &&
        !what.is_telling && (!state.has_issued || call.time.duration() < shortest_kept)) {
      return trace_.calls.pop_back();
    }
    call.name = what.name;
    call.thread = thread(source.thread);
    call.site = source.site;
    call.synchronous = what.synchronous && issues_work(call.kind);
    const auto load = std::lower_bound(capture_.loads.begin(), capture_.loads.end(),
                                       std::pair(correlation.first, call.time.start));
    call.loads_module = call.kind == CallKind::Launch && load != capture_.loads.end() &&
                        *load < std::pair(correlation.first, call.time.end);
    if (what.allocates_managed) {
      trace_.allocations.push_back({static_cast<trace::AllocationId>(trace_.allocations.size()),
                                    process(correlation.first), 0, 0, trace::MemoryKind::Managed});
    }
    state.last = index(call.id);
  }

  /// Gives a call the work with this correlation, if there is any that no call has.
  bool claim_work(ProcessKey correlation, std::size_t place) {
    auto work =
        std::partition_point(capture_.work.begin(), capture_.work.end(),
                             [&](const Work& each) { return each.correlation < correlation; });
    const auto is_free = [&] {
      return work != capture_.work.end() && work->correlation == correlation &&
             !work->operation.call;
    };
    if (correlation.second <= 0 || !is_free()) return false;
    trace::Call& call = trace_.calls[place];
    if (!call.stream) {
      call.stream = stream(correlation.first, work->lane);
      call.device = trace_[*call.stream].device;
    }
    if (!issues_work(call.kind)) {
      call.kind =
          work->operation.kind == trace::OperationKind::Copy ? CallKind::Copy : CallKind::Launch;
    }
    for (; is_free(); ++work) work->operation.call = call.id;
    has_issued_ = true;
    return true;
  }

  void complete_without_work(const ApiCall& source, ThreadState& state, trace::Call& call) {
    const std::optional<Interval> polled = std::exchange(state.polling, std::nullopt);
    if (call.kind == CallKind::StreamQuery || call.kind == CallKind::EventQuery) {
      // A loop of queries is one wait, and a single one orders too little to tell.
      const bool goes_on = polled && call.time.start - polled->end < longest_poll_gap;
      const Interval loop{goes_on ? polled->start : call.time.start, call.time.end};
      if (source.result == not_ready) state.polling = loop;
      if (!goes_on || source.result != 0) {
        call.kind = CallKind::Other;
        call.time.end = call.time.start;
        return;
      }
      call.kind = call.kind == CallKind::StreamQuery ? CallKind::StreamSync : CallKind::EventSync;
      call.time = loop;
    }
    if (source.result.value_or(0) != 0) {
      // Libraries try the driver's calls, and allocations, to find out what they can have.
      const bool matters = support::starts_with(source.name.view(), "cuda") &&
                           call.kind != CallKind::Other && call.kind != CallKind::Allocate &&
                           call.kind != CallKind::Free;
      call.outcome = matters ? trace::Outcome::Failed : trace::Outcome::Probe;
      call.error = capture_.shared(error_name(*source.result));
    } else if (issues_work(call.kind)) {
      call.kind = CallKind::Other;  // It was captured, or the profiler stopped first.
    } else if (const auto given = capture_.handles.find({source.thread.first, source.correlation});
               given != capture_.handles.end()) {
      take_handles(source.thread.first, given->second, call);
    }
  }

  /// An event counts only once its record is in the file.
  void take_handles(Key owner, const Handles& handles, trace::Call& call) {
    const bool records = call.kind == CallKind::EventRecord;
    if (handles.lane &&
        (records || call.kind == CallKind::StreamWait || call.kind == CallKind::StreamSync)) {
      call.stream = stream(owner, *handles.lane);
    }
    const ProcessKey event{owner, handles.event.value_or(0)};
    if (!handles.event || (records ? !call.stream : events_.count(event) == 0)) return;
    const auto [id, is_new] = number(events_, event);
    if (is_new) trace_.events.push_back({id, false});
    call.event = id;
  }

  Capture& capture_;
  trace::Trace& trace_;
  std::map<Key, trace::ProcessId> processes_;
  std::map<ProcessKey, trace::ThreadId> threads_;
  std::map<std::tuple<Key, Key, Key>, trace::StreamId> streams_;
  std::map<ProcessKey, trace::EventId> events_;
  std::map<ProcessKey, ThreadState> states_;
  std::unordered_map<const char*, CallMeaning> meanings_;  ///< By Capture::shared() text.
  bool has_issued_ = false;
};

}  // namespace

trace::Trace assemble(Capture capture) {
  Assembler assembler(capture);
  assembler.add_calls();
  assembler.add_work();
  assembler.add_ranges();
  trace::Trace& trace = capture.trace;
  if (const std::size_t inferred = infer_waits(trace); inferred > 0) {
    trace.blind_spots.push_back({"the file does not say what " +
                                 support::count_text(inferred, "wait") +
                                 " waited for, so that is inferred from timing"});
  }
  const auto is_collective = [](const trace::Operation& each) {
    return support::starts_with(each.name.view(), "nccl");
  };
  if (std::any_of(trace.operations.begin(), trace.operations.end(), is_collective)) {
    trace.blind_spots.push_back(
        {"NCCL's kernels also wait for the other ranks, so a saving needs the same fix in all"});
  }
  start_at_zero(trace);
  return std::move(trace);
}

}  // namespace streams::importing
