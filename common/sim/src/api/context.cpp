/// @file
/// The start of the runtime.
#include "api/context.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>

#include "hooks/endings.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

Context* process_context = nullptr;

/// As in CUDA, the list ends at the first entry that names no device. The devices are all alike.
std::size_t visible_devices() {
  const std::uint64_t count = machine().device.count;
  const auto list = environment("CUDA_VISIBLE_DEVICES");
  if (!list) return count;
  std::set<std::uint64_t> visible;
  for (const std::string& entry : support::split(*list, ',')) {
    const std::string name(support::trim(entry));
    const bool is_uuid = support::starts_with(name, "GPU-") || support::starts_with(name, "MIG-");
    const std::uint64_t ordinal =
        is_uuid ? visible.size() : support::whole_number(name).value_or(count);
    if (ordinal >= count || !visible.insert(ordinal).second) break;
  }
  return visible.size();
}

std::string command_line() {
  try {
    const std::string words = support::read_file("/proc/self/cmdline");
    return std::string(support::trim(support::replace_all(words, std::string_view("\0", 1), " ")));
  } catch (const support::Error&) {
    return "";
  }
}

trace::Device device_record(std::size_t ordinal) {
  const profile::Profile& profile = machine();
  trace::Device device{static_cast<trace::DeviceId>(ordinal), device_name()};
  device.multiprocessors = profile.device.multiprocessors;
  device.threads_per_multiprocessor = profile.device.threads_per_multiprocessor;
  device.copy_engines = profile.device.copy_engines;
  device.concurrent_managed_access = profile.device.concurrent_managed_access != 0;
  device.link.upload = profile.link.upload.bytes_per_second;
  device.link.download = profile.link.download.bytes_per_second;
  device.link.duplex = profile.link.duplex.bytes_per_second;
  return device;
}

}  // namespace

Context::Context()
    : eager_loading(environment("CUDA_MODULE_LOADING") == "EAGER"),
      launch_blocking(environment("CUDA_LAUNCH_BLOCKING") == "1"),
      devices(visible_devices()),
      ordering(machine().link.staging.bytes) {
  const auto connections = static_cast<std::uint32_t>(connection_count());
  if (open_trace() == nullptr) return;
  save_trace_on_signals();
  record(trace::Process{{},
                        static_cast<std::uint32_t>(getpid()),
                        command_line(),
                        connections,
                        profile::to_stored(machine())});
  for (std::size_t ordinal = 0; ordinal < devices.size(); ++ordinal) record(device_record(ordinal));
  memory().for_each_in({0, UINTPTR_MAX},
                       [&](const Block& symbol, Window /*part*/) { declare(symbol); });
}

Stream Context::make_stream(int device, trace::StreamKind kind, int asked_priority,
                            trace::Partition partition) {
  const auto id = static_cast<trace::StreamId>(next_stream++);
  const int priority = clamped_priority(asked_priority);
  trace::Stream declaration{id, {}, static_cast<trace::DeviceId>(device), kind, priority};
  if (priority != asked_priority) declaration.asked_priority = asked_priority;
  declaration.partition = partition;
  ordering.add(declaration);
  record(declaration);
  Stream stream{id, kind, device, priority};
  stream.partition = partition;
  stream.warmth.last_use = this_thread->clock;
  return stream;
}

Stream& Context::default_stream(trace::StreamKind kind) {
  const auto owner =
      kind == trace::StreamKind::PerThread ? std::optional(this_thread->id) : std::nullopt;
  const auto found = default_streams.find({current_device, owner});
  if (found != default_streams.end()) return found->second;
  return default_streams[{current_device, owner}] = make_stream(current_device, kind, 0);
}

void Context::declare(const Block& block) {
  ordering.add(block.allocation());
  record(block.allocation());
}

Context& context() {
  if (process_context == nullptr) {
    process_context = new Context;
    pthread_atfork(nullptr, nullptr, [] { process_context->forked = true; });
  }
  return *process_context;
}

int clamped_priority(int asked) {
  return std::clamp(asked, 1 - machine().device.priority_levels, 0);
}

std::string device_name() { return "Simulated " + machine().name; }

}  // namespace streams::sim
