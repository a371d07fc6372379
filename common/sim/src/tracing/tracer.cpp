/// @file
/// The trace file of one process.
#include "tracing/tracer.hpp"

#include <pthread.h>
#include <unistd.h>

#include <utility>

#include "tracing/code_address.hpp"
#include "tracing/host_log.hpp"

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
  return {trace::part_path(path, getpid()), origin};
}

}  // namespace

Tracer::Tracer(const std::string& path) : writer_(create_writer(path)) {}

void Tracer::stop(const support::Error& error) {
  open_tracer = nullptr;
  fatal(error.what());
}

bool Tracer::extend_poll(const trace::Call& query, Time end) {
  const auto found = polls_.find(query.thread);
  if (found == polls_.end()) return false;
  trace::Call& last = found->second;
  if (last.kind != query.kind || last.stream != query.stream || last.event != query.event) {
    return false;
  }
  last.time.end = end;
  return true;
}

void Tracer::write_call(const trace::Call& call) {
  if (const auto poll = polls_.extract(call.thread)) write(poll.mapped());
  if (call.outcome == trace::Outcome::NotReady) {
    polls_.emplace(call.thread, call);
  } else {
    write(call);
  }
}

void Tracer::flush() {
  guarded([&] { writer_.flush(); });
}

void Tracer::finish() {
  for (const auto& [thread, poll] : polls_) write(poll);
  guarded([&] { writer_.finish(); });
}

const trace::Name& Tracer::name(const char* literal) {
  return names_.try_emplace(literal, literal).first->second;
}

trace::SiteId Tracer::site(const void* return_address) {
  const auto [entry, is_new] =
      sites_.try_emplace({return_address, 0}, static_cast<trace::SiteId>(sites_.size()));
  if (is_new) {
    trace::Site place{entry->second};
    if (const auto frame = frame_of(return_address)) place.frames.push_back(*frame);
    write(place);
  }
  return entry->second;
}

trace::SiteId Tracer::site(const char* file, std::uint32_t line) {
  const auto [entry, is_new] =
      sites_.try_emplace({file, line}, static_cast<trace::SiteId>(sites_.size()));
  if (is_new) write(trace::Site{entry->second, file, line});
  return entry->second;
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
  if (gap) open_tracer->write(*gap);
  open_tracer->finish();
  delete std::exchange(open_tracer, nullptr);
}

}  // namespace streams::sim
