/// @file
/// Lists the parties to a deadlock.
#include "host/deadlock.hpp"

#include <set>
#include <unordered_map>

#include "support/text.hpp"
#include "tracing/stacks.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

// A loop with a limit of its own looks the same as one without, so these leave it ample time.
constexpr std::uint64_t idle_polls_beside_work = 20'000'000;
constexpr std::uint64_t idle_polls_alone = 200'000'000;
/// By then a thread that polls has a name for what it waits for.
constexpr std::uint64_t idle_polls_to_count = 1'000;

struct Holder {
  const Thread* thread = nullptr;
  Stack stack{};
};

std::unordered_map<const void*, Holder>& lock_holders() {
  static auto* const holders = new std::unordered_map<const void*, Holder>;
  return *holders;
}

bool polls_in_vain(const Thread& thread) {
  return thread.waiting_for != nullptr && thread.parked_on == nullptr &&
         thread.idle_polls >= idle_polls_to_count;
}

bool is_party(const Thread& thread) {
  const bool is_parked = thread.parked_on != nullptr && thread.waiting_for != nullptr;
  return !thread.finished && (is_parked || polls_in_vain(thread));
}

void record_party(const Thread& thread, std::string detail, std::optional<Stack> stack,
                  std::optional<trace::CallId> related = std::nullopt) {
  if (tracer() == nullptr) return;
  trace::Fault party{trace::FaultKind::Deadlock, std::move(detail), thread.work, thread.work_node};
  if (stack) party.site = tracer()->site(*stack);
  party.related = related;
  if (thread.role != Role::KernelRunner) party.thread = thread.id;
  record(party);
}

}  // namespace

void note_holder(const void* lock) {
  if (!settings().trace_path) return;  // The trace itself begins only with the first call.
  lock_holders()[lock] = {this_thread, stack_from(__builtin_return_address(0))};
}

void forget_holder(const void* lock) { lock_holders().erase(lock); }

void note_idle_poll(const char* what, bool waits_for_gpu, const void* caller) {
  Thread& self = *this_thread;
  if (++self.idle_polls % idle_polls_to_count != 0) return;
  self.waiting_for = what;
  self.waiting_at = stack_from(caller);
  const bool is_long =
      self.idle_polls >= (waits_for_gpu ? idle_polls_beside_work : idle_polls_alone);
  if (is_long && scheduler().has_only(polls_in_vain)) stop_in_deadlock();
}

void note_kernel_poll(const void* instruction) {
  Thread& self = *this_thread;
  self.waiting_for = instruction != nullptr ? "a flag" : nullptr;
  self.idle_polls = instruction != nullptr ? idle_polls_to_count : 0;
  if (instruction != nullptr) self.waiting_at = stack_of(instruction);
}

void note_value_poll(bool waits) {
  Thread& self = *this_thread;
  self.waiting_for = waits ? "a value" : nullptr;
  self.idle_polls = waits ? idle_polls_to_count : 0;
  self.waiting_at.reset();
}

std::string record_deadlock() {
  std::vector<std::string> waits;
  std::set<const void*> locks;
  for (const Thread& thread : scheduler().threads()) {
    if (!is_party(thread)) continue;
    const std::string wait = std::string("waits for ") + thread.waiting_for;
    std::string party = "thread " + std::to_string(trace::index(thread.id));
    if (thread.role == Role::KernelRunner) party = thread.waiting_at ? "a kernel" : "a stream";
    waits.push_back(party.append(" ").append(wait));
    record_party(thread, thread.in_call ? "waits in" : wait, thread.waiting_at, thread.in_call);
    const auto holder = lock_holders().find(thread.parked_on);
    if (holder != lock_holders().end() && locks.insert(holder->first).second) {
      record_party(*holder->second.thread, "holds that lock", holder->second.stack);
    }
  }
  return support::join(waits, "; ");
}

void stop_in_deadlock() { fatal("deadlock: " + record_deadlock()); }

}  // namespace streams::sim
