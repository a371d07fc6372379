/// @file
/// Gives each journal entry its meaning, in the light of the calls before it.
#include "calls.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "device_work.hpp"
#include "gaps.hpp"
#include "graph_table.hpp"
#include "outcomes.hpp"
#include "stream_table.hpp"
#include "value_waits.hpp"

namespace streams::record {
namespace {

using trace::CallKind;

/// The kind of a call that names a stream and takes a place in it or waits for it.
std::optional<CallKind> stream_kind(Verb verb) {
  static const std::unordered_map<Verb, CallKind> kinds{
      {Verb::Launch, CallKind::Launch},
      {Verb::Copy, CallKind::Copy},
      {Verb::Memset, CallKind::Memset},
      {Verb::Prefetch, CallKind::Prefetch},
      {Verb::HostFunction, CallKind::HostFunction},
      {Verb::StreamOther, CallKind::StreamOther},
      {Verb::WriteValue, CallKind::StreamOther},
      {Verb::WaitValue, CallKind::StreamOther},
      {Verb::SyncStream, CallKind::StreamSync},
      {Verb::QueryStream, CallKind::StreamQuery},
      {Verb::WaitEvent, CallKind::StreamWait},
      {Verb::RecordEvent, CallKind::EventRecord},
      {Verb::AllocateAsync, CallKind::AllocateAsync},
      {Verb::FreeAsync, CallKind::FreeAsync},
      {Verb::LaunchGraph, CallKind::GraphLaunch}};
  const auto found = kinds.find(verb);
  return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

/// A call that failed comes with no verb, only with its name.
bool launches_kernel(std::string_view function) {
  return function.find("LaunchKernel") != std::string_view::npos ||
         function.find("LaunchCooperativeKernel") != std::string_view::npos;
}

/// A new handle or address is in use from its call's return. Until then another thread may still
/// be giving the same one back.
Timestamp takes_effect(const CallEntry& entry) {
  const bool creates = entry.verb == Verb::Allocate || entry.verb == Verb::AllocateAsync ||
                       entry.verb == Verb::CreateStream || entry.verb == Verb::CreateEvent ||
                       entry.verb == Verb::OpenEvent || entry.verb == Verb::InstantiateGraph ||
                       entry.verb == Verb::CreateContext;
  return creates ? entry.end : entry.begin;
}

class CallReplay {
 public:
  CallReplay(const Journal& journal, trace::Trace& trace) : journal_(journal), trace_(trace) {}

  trace::Call replay(const Tailed<CallEntry>& entry, trace::CallId id) {
    trace::Call call = describe(entry, id);
    const Activities records = work_.claim(entry);
    if (call.outcome == trace::Outcome::Failed || call.outcome == trace::Outcome::Probe) {
      if (entry.verb == Verb::EndCapture) follow_handles(entry, call);
      if (launches_kernel(call.name.view())) call.kind = CallKind::Launch;
      return call;
    }
    check_context(entry);
    memory_.enter(entry);
    if (const std::optional<CallKind> kind = stream_kind(entry.verb)) {
      call.kind = *kind;
      call.stream = streams_.stream_of(entry);
    }
    follow_handles(entry, call);
    call.captured = stream_kind(entry.verb) && streams_.origin_of(*call.stream);
    if (!call.captured) {
      follow_memory(entry, call);
      add_work(entry, call, records);
    } else {
      graphs_.add_captured(*streams_.origin_of(*call.stream), call);
    }
    return call;
  }

  void finish() {
    graphs_.finish();
    work_.finish();
  }

 private:
  trace::Call describe(const CallEntry& entry, trace::CallId id) {
    trace::Call call;
    call.id = id;
    const auto [name, is_new] = names_.try_emplace(entry.name);
    if (is_new) name->second = journal_.text(entry.name);
    call.name = name->second;
    call.outcome = outcome_of(call.name.view(), entry.status);
    if (entry.status != 0) call.error = error_name(entry, journal_.text(entry.error));
    call.time = {time_of(entry.begin), time_of(entry.end)};
    call.thread = trace::ThreadId{entry.thread};
    call.device = trace::DeviceId{entry.device};
    if (journal_.stacks.count(entry.stack) > 0) call.site = static_cast<trace::SiteId>(entry.stack);
    if (const auto outer = host_functions_.find(entry.inside); outer != host_functions_.end()) {
      call.inside = outer->second;
    }
    return call;
  }

  /// A green context's default stream and syncs pass for those of its primary context. A primary
  /// context that replaces another is no problem.
  void check_context(const CallEntry& entry) {
    if (entry.context == 0 || !stream_kind(entry.verb)) return;
    if (contexts_.of(entry) > 0 && !std::exchange(any_second_context_, true)) {
      trace_.blind_spots.push_back(
          {"a GPU runs one context at a time, and predicted savings do not allow for that"});
    }
    if (any_second_context_ && entry.synchronous && entry.from_device >= 0) {
      add_gap(trace_, trace::GapKind::UnmodelledOrdering,
              "the recorder does not model a blocking peer copy among several contexts");
    }
    if (contexts_.is_made(entry)) return;
    std::uint32_t& current = primary_contexts_[entry.device];
    if (entry.context != current && !seen_contexts_.insert(entry.context).second) {
      add_gap(trace_, trace::GapKind::UnmodelledOrdering,
              "the recorder does not model switching the current context among green ones");
    }
    current = entry.context;
  }

  void follow_handles(const CallEntry& entry, trace::Call& call) {
    const auto on_event = [&](CallKind kind) {
      call.kind = kind;
      call.event = streams_.event_of(entry.object);
    };
    const bool is_external = entry.flags != 0;  // It becomes a node, and spreads no capture.
    switch (entry.verb) {
      case Verb::CreateStream:
        return streams_.create_stream(entry);
      case Verb::CreateEvent:
        return streams_.create_event(entry);
      case Verb::ExportEvent:
      case Verb::OpenEvent:
        return streams_.share_event(entry);
      case Verb::CreateContext:
        return contexts_.create(entry);
      case Verb::BeginCapture:
        return streams_.begin_capture(call.stream.emplace(streams_.stream_of(entry)));
      case Verb::EndCapture:
        streams_.end_capture(call.stream.emplace(streams_.stream_of(entry)));
        return graphs_.end_capture(call);
      case Verb::RecordEvent:
        on_event(CallKind::EventRecord);
        if (!is_external) streams_.record(*call.stream, *call.event);
        return;
      case Verb::WaitEvent:
        on_event(CallKind::StreamWait);
        if (!is_external) streams_.wait(*call.stream, *call.event);
        return;
      case Verb::SyncEvent:
        return on_event(CallKind::EventSync);
      case Verb::QueryEvent:
        return on_event(CallKind::EventQuery);
      case Verb::ElapsedTime:
        call.end_event = streams_.event_of(entry.value);
        return on_event(CallKind::ElapsedTime);
      case Verb::SyncDevice:
        call.kind = CallKind::DeviceSync;
        call.stream = streams_.context_of(entry);
        return;
      case Verb::InstantiateGraph:
        return graphs_.instantiate(entry);
      case Verb::UpdateGraph:
        return graphs_.update(entry);
      case Verb::ChangeGraphNode:
        return graphs_.change_node(entry);
      default:
        return;
    }
  }

  void follow_memory(const CallEntry& entry, trace::Call& call) {
    if (entry.verb == Verb::Allocate || entry.verb == Verb::AllocateAsync) {
      if (entry.bytes > 0) {
        call.allocation = memory_.allocate(entry.object, entry.bytes, entry.memory,
                                           entry.verb == Verb::AllocateAsync);
      }
      if (entry.verb == Verb::Allocate) call.kind = CallKind::Allocate;
    } else if (entry.verb == Verb::Free || entry.verb == Verb::FreeAsync) {
      call.allocation = memory_.release(entry.object);
      if (entry.verb == Verb::Free) call.kind = CallKind::Free;
    } else {
      if (entry.verb == Verb::Unmap) memory_.release(entry.object);
      return;
    }
    if (!call.allocation) call.kind = call.stream ? CallKind::StreamOther : CallKind::Other;
    if (call.kind == CallKind::Free) call.stream = streams_.context_of(entry);
  }

  void add_work(const Tailed<CallEntry>& entry, trace::Call& call, const Activities& records) {
    switch (entry.verb) {
      case Verb::Launch:
        return add_launch(entry, call, records);
      case Verb::Copy:
        return add_transfer(entry, call, trace::OperationKind::Copy, records);
      case Verb::Memset:
        return add_transfer(entry, call, trace::OperationKind::Memset, records);
      case Verb::Prefetch:
        call.transfer = {entry.bytes, trace::MemoryKind::Pinned, trace::MemoryKind::Managed};
        if (entry.to_device < 0) std::swap(call.transfer.from, call.transfer.to);
        return;
      case Verb::HostFunction:
        host_functions_[entry.correlation] = call.id;
        return work_.add_host_function(call, entry);
      case Verb::LaunchGraph:
        return graphs_.launch(entry, call, records);
      case Verb::WriteValue:
        return values_.write(entry, call);
      case Verb::WaitValue:
        return values_.wait(entry, call);
      case Verb::Unmodelled:
        return add_gap(trace_, trace::GapKind::UnmodelledOrdering,
                       "the recorder does not model " + call.name.str());
      case Verb::Unseen:
        return add_gap(trace_, trace::GapKind::UnknownAccesses,
                       "memory from " + call.name.str() + " is not followed");
      default:
        return;
    }
  }

  void add_launch(const Tailed<CallEntry>& entry, trace::Call& call, const Activities& records) {
    NameId& symbol = symbols_[entry.kernel];
    for (const ActivityEntry* const record : records) {
      if (record->kind == trace::OperationKind::Kernel) symbol = record->name;
    }
    Footprint footprint = memory_.of_arguments(entry.kernel, symbol, entry.tail);
    call.accesses = std::move(footprint.accesses);
    call.argument_hash = footprint.argument_hash;
    work_.add(call, trace::OperationKind::Kernel, records);
    call.programmatic = entry.programmatic;
    if (entry.programmatic && !std::exchange(any_programmatic_, true)) {
      trace_.blind_spots.push_back(
          {"a programmatic launch is taken to touch nothing before it waits for the kernel ahead"});
    }
    if (entry.signals_event) {
      add_gap(trace_, trace::GapKind::UnmodelledOrdering,
              "the recorder does not model an event that a launch itself signals");
    }
  }

  void add_transfer(const Tailed<CallEntry>& entry, trace::Call& call, trace::OperationKind kind,
                    const Activities& records) {
    Footprint footprint = memory_.of_operands(entry.tail);
    if (footprint.transfer.bytes == 0) {
      call.kind = CallKind::Other;
      return;
    }
    call.accesses = std::move(footprint.accesses);
    call.transfer = footprint.transfer;
    call.synchronous = entry.synchronous;
    call.source_read = entry.source_read;
    if (entry.from_device >= 0) {
      call.peers = {static_cast<trace::DeviceId>(entry.from_device),
                    static_cast<trace::DeviceId>(entry.to_device)};
    }
    // CUPTI also knows `__device__` and `__managed__` variables, which no call allocated.
    for (const ActivityEntry* const record : records) {
      if (record->transfer.from != trace::MemoryKind::Unknown)
        call.transfer.from = record->transfer.from;
      if (record->transfer.to != trace::MemoryKind::Unknown) call.transfer.to = record->transfer.to;
    }
    work_.add(call, kind, records);
  }

  const Journal& journal_;
  trace::Trace& trace_;
  ContextNumbers contexts_;
  StreamTable streams_{trace_, contexts_};
  MemoryMap memory_{journal_, trace_};
  DeviceWork work_{journal_, trace_, memory_};
  GraphTable graphs_{journal_, trace_, streams_, memory_, work_};
  ValueWaits values_{trace_};
  bool any_programmatic_ = false;
  bool any_second_context_ = false;
  std::unordered_map<NameId, trace::Name> names_;
  std::unordered_map<KernelId, NameId> symbols_;  ///< For a launch whose own record was lost.
  std::unordered_map<std::uint32_t, trace::CallId> host_functions_;    ///< By correlation.
  std::unordered_map<std::uint32_t, std::uint32_t> primary_contexts_;  ///< By device.
  std::set<std::uint32_t> seen_contexts_;
};

}  // namespace

void add_calls(const Journal& journal, trace::Trace& trace) {
  std::vector<std::uint32_t> order(journal.calls.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return takes_effect(journal.calls[a]) < takes_effect(journal.calls[b]);
  });
  CallReplay replay(journal, trace);
  trace.calls.resize(order.size());
  for (const std::uint32_t index : order) {
    trace.calls[index] = replay.replay(journal.calls[index], trace::CallId{index});
  }
  replay.finish();
}

}  // namespace streams::record
