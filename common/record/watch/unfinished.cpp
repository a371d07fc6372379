/// @file
/// Applies CUDA's ordering rules as the calls are made. To guard too long only costs time: races
/// are judged afterwards.
#include "unfinished.hpp"

#include <array>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "cupti_versions.hpp"
#include "record/contexts.hpp"
#include "trace/ordering.hpp"

namespace streams::record::watch {
namespace {

using trace::CallId;
using trace::CallKind;

CallKind kind_of(Verb verb) {
  switch (verb) {
    case Verb::Launch:
    case Verb::LaunchGraph:
    case Verb::HostFunction:
    case Verb::Prefetch:
    case Verb::StreamOther:
    case Verb::AllocateAsync:
    case Verb::FreeAsync:
    case Verb::WriteValue:
    case Verb::WaitValue:
      return CallKind::StreamOther;
    case Verb::Copy:
      return CallKind::Copy;
    case Verb::Memset:
      return CallKind::Memset;
    case Verb::RecordEvent:
      return CallKind::EventRecord;
    case Verb::WaitEvent:
      return CallKind::StreamWait;
    case Verb::SyncStream:
    case Verb::QueryStream:
      return CallKind::StreamSync;
    case Verb::SyncEvent:
    case Verb::QueryEvent:
      return CallKind::EventSync;
    case Verb::SyncDevice:
      return CallKind::DeviceSync;
    default:
      return CallKind::Other;
  }
}

class UnfinishedWork {
 public:
  void follow(const CallEntry& entry, const trace::Transfer& transfer, std::vector<Use> uses) {
    const std::lock_guard lock(mutex_);
    if (entry.verb == Verb::CreateStream) {
      const bool blocks = (entry.flags & CU_STREAM_NON_BLOCKING) == 0;
      streams_[{entry.stream, {}}] =
          declare(entry, blocks ? trace::StreamKind::Blocking : trace::StreamKind::NonBlocking);
    }
    if (entry.verb == Verb::CreateEvent) events_[entry.object] = trace::EventId{++last_id_};
    // Another process may record it at any time.
    if (entry.verb == Verb::ExportEvent || entry.verb == Verb::OpenEvent)
      events_.erase(entry.object);
    if (entry.verb == Verb::CreateContext) contexts_.create(entry);
    if (kind_of(entry.verb) == CallKind::Other) return;
    const trace::Call call = call_of(entry, transfer);
    const trace::Effect effect = ordering_.apply(call);
    if (effect.enqueues) {
      for (const Use& use : uses) guard(use);
      work_[call.id] = {entry.begin, promised(effect.start_after), std::move(uses)};
    }
    finish(promised(effect.return_after), entry.begin);
  }

 private:
  /// Of a default stream: its device, its context and, unless it is the legacy one, its thread.
  using Owner = std::array<std::uint32_t, 3>;

  struct Work {
    Timestamp issued = 0;
    std::vector<CallId> after;
    std::vector<Use> uses;
  };

  static std::vector<CallId> promised(const std::vector<trace::Edge>& edges) {
    std::vector<CallId> calls;
    for (const trace::Edge& edge : edges) {
      if (edge.strength == trace::Strength::Guaranteed) calls.push_back(edge.from);
    }
    return calls;
  }

  trace::StreamId declare(const CallEntry& entry, trace::StreamKind kind) {
    const trace::StreamId id{++last_id_};
    trace::Stream stream{id, {}, trace::DeviceId{entry.device}, kind};
    stream.context = contexts_.of(entry);
    ordering_.add(stream);
    return id;
  }

  trace::StreamId stream_of(const CallEntry& entry) {
    const Handle legacy = handle_of(CU_STREAM_LEGACY);
    const Handle per_thread = handle_of(CU_STREAM_PER_THREAD);
    Handle handle = entry.stream;
    if (handle == 0) handle = entry.per_thread ? per_thread : legacy;
    Owner owner{};
    trace::StreamKind kind = trace::StreamKind::NonBlocking;
    if (handle == legacy || handle == per_thread) {
      owner = {entry.device, contexts_.of(entry), handle == legacy ? 0 : entry.thread};
      kind = handle == legacy ? trace::StreamKind::Legacy : trace::StreamKind::PerThread;
    }
    const auto [place, is_new] = streams_.try_emplace({handle, owner});
    if (is_new) place->second = declare(entry, kind);
    return place->second;
  }

  trace::Call call_of(const CallEntry& entry, const trace::Transfer& transfer) {
    trace::Call call;
    call.id = CallId{++last_id_};
    call.kind = kind_of(entry.verb);
    call.thread = trace::ThreadId{entry.thread};
    call.device = trace::DeviceId{entry.device};
    call.synchronous = entry.synchronous;
    call.transfer = transfer;
    if (takes_a_stream(entry.verb) || call.kind == CallKind::StreamSync ||
        call.kind == CallKind::DeviceSync)
      call.stream = stream_of(entry);
    if (const auto event = events_.find(entry.object); event != events_.end())
      call.event = event->second;
    return call;
  }

  /// Calls arrive here as they return, so a wait may seem to cover what another thread issued
  /// `since` it began.
  void finish(std::vector<CallId> awaited, Timestamp since) {
    std::unordered_set<CallId> too_new;
    std::vector<Use> ended;
    while (!awaited.empty()) {
      const auto work = work_.find(awaited.back());
      awaited.pop_back();
      if (work == work_.end()) continue;
      const bool is_covered = work->second.issued <= since;
      if (!is_covered && !too_new.insert(work->first).second) continue;
      awaited.insert(awaited.end(), work->second.after.begin(), work->second.after.end());
      if (!is_covered) continue;
      ended.insert(ended.end(), work->second.uses.begin(), work->second.uses.end());
      work_.erase(work);
    }
    for (const Use& use : ended) release(use);
  }

  std::mutex mutex_;
  trace::Ordering ordering_{0};
  std::uint32_t last_id_ = 0;
  ContextNumbers contexts_;
  std::map<std::pair<Handle, Owner>, trace::StreamId> streams_;
  std::unordered_map<Handle, trace::EventId> events_;
  std::unordered_map<CallId, Work> work_;
};

}  // namespace

bool takes_a_stream(Verb verb) {
  trace::Call call;
  call.kind = kind_of(verb);
  return enqueues(call);
}

void follow_order(const CallEntry& entry, const trace::Transfer& transfer, std::vector<Use> uses) {
  immortal<UnfinishedWork>().follow(entry, transfer, std::move(uses));
}

}  // namespace streams::record::watch
