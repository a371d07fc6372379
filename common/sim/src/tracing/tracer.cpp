/// @file
/// The trace file of one process.
#include "tracing/tracer.hpp"

#include <pthread.h>
#include <unistd.h>

#include <set>
#include <utility>

#include "trace/ordering.hpp"
#include "tracing/code_address.hpp"
#include "tracing/host_log.hpp"
#include "tracing/loans.hpp"
#include "tracing/stacks.hpp"
#include "tracing/ticks.hpp"

namespace streams::sim {
namespace {

Tracer* open_tracer = nullptr;
bool trace_finished = false;

trace::Writer create_writer(const std::string& path) {
  trace::Origin origin;
  origin.simulated = true;
  origin.profile = machine().name;
  origin.host_accesses = true;
  origin.thread_sync = true;
  origin.ticks = true;
  return {trace::part_path(path, getpid()), origin};
}

}  // namespace

Tracer::Tracer(const std::string& path) : writer_(create_writer(path)) {}

void Tracer::stop(const support::Error& error) {
  open_tracer = nullptr;
  fatal(error.what());
}

Tracer::PollKey Tracer::key_of(const trace::Call& poll) {
  return {poll.kind, poll.outcome, poll.device, poll.stream, poll.event, poll.end_event};
}

bool Tracer::extend_polls(const trace::Call& poll, Time end) {
  const auto loop = polls_.find(poll.thread);
  constexpr Time longest_pause = std::chrono::microseconds(50);  // A longer one is host work.
  if (loop == polls_.end() || poll.time.start - loop->second.calls.back().time.end > longest_pause)
    return false;
  const auto same = loop->second.newest.find(key_of(poll));
  if (same == loop->second.newest.end()) return false;
  // A query that succeeds again tells of any work that another thread has issued meanwhile.
  if (poll.outcome == trace::Outcome::Success && same->second < last_work_) return false;
  loop->second.calls.back().time.end = end;
  return true;
}

void Tracer::begin_call(const trace::Call& call) {
  open_calls_[call.thread] = &call;
  if (enqueues(call)) last_work_ = call.id;
}

void Tracer::end_call(const trace::Call& call, bool is_poll) {
  open_calls_.erase(call.thread);
  if (is_poll && (call.outcome == trace::Outcome::NotReady || polls_.count(call.thread) > 0)) {
    Polls& loop = polls_[call.thread];
    loop.calls.push_back(call);
    loop.newest[key_of(call)] = call.id;
    return;
  }
  write_polls(call.thread);
  write(call);
}

void Tracer::write_polls(trace::ThreadId thread) {
  const auto loop = polls_.extract(thread);
  if (loop.empty()) return;
  for (const trace::Call& poll : loop.mapped().calls) write(poll);
}

void Tracer::write_open_calls() {
  while (!polls_.empty()) write_polls(polls_.begin()->first);
  for (const auto& [thread, open] : std::exchange(open_calls_, {})) {
    trace::Call call = *open;
    call.time.end = std::max(call.time.start, progress().agenda.now());
    if (!enqueues(call) && call.outcome == trace::Outcome::Success) {
      call.outcome = trace::Outcome::NotReady;  // It has waited for nothing to its end.
    }
    write(call);
  }
}

void Tracer::flush() {
  guarded([&] { writer_.flush(); });
}

void Tracer::finish() {
  write_open_calls();
  guarded([&] { writer_.finish(); });
}

const trace::Name& Tracer::name(const char* literal) {
  return names_.try_emplace(literal, literal).first->second;
}

trace::SiteId Tracer::site(Stack stack, const char* file, std::uint32_t line) {
  const auto [entry, is_new] =
      sites_.try_emplace({stack, line}, static_cast<trace::SiteId>(sites_.size()));
  if (!is_new) return entry->second;
  trace::Site place{entry->second, file, line};
  for (const void* address : addresses_of(stack)) {
    const auto [frame, is_unknown] = frames_.try_emplace(address);
    if (is_unknown) frame->second = frame_of(address);
    if (frame->second) place.frames.push_back(*frame->second);
  }
  write(place);
  return entry->second;
}

void note_blind_spot(const char* detail) {
  static auto* const noted = new std::set<const char*>;
  if (noted->insert(detail).second) record(trace::BlindSpot{detail});
}

Tracer* tracer() { return open_tracer; }

Tracer* open_trace() {
  if (open_tracer != nullptr || trace_finished || !settings().trace_path) return open_tracer;
  try {
    open_tracer = new Tracer(*settings().trace_path);
  } catch (const support::Error& error) {
    fatal(error.what());
  }
  pthread_atfork(nullptr, nullptr, [] { open_tracer = nullptr; });  // A child writes its own part.
  return open_tracer;
}

void finish_trace(const std::optional<trace::Gap>& gap) {
  trace_finished = true;
  if (open_tracer == nullptr) return;
  write_host_accesses();
  settle_loans();
  if (run_order.any_look && run_order.any_cut_missed) {
    note_blind_spot(
        "some code made many volatile or atomic accesses in a row; the order of its other accesses "
        "among those was checked for the first 64 only");
  }
  if (run_order.any_look && run_order.any_block_flag) {
    note_blind_spot(
        "a flag that one block of a kernel sets counts for the blocks that ran before it too; on a "
        "GPU those may still be running");
  }
  if (gap) open_tracer->write(*gap);
  open_tracer->finish();
  delete std::exchange(open_tracer, nullptr);
}

}  // namespace streams::sim
