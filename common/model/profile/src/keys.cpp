/// @file
/// The table of keys.
#include "keys.hpp"

namespace streams::profile {
namespace {

std::vector<Key> device_keys(Profile& p) {
  constexpr std::uint64_t default_shared = 48 * 1024;
  return {
      {"device.count", Count{&p.device.count, 1, 16}},
      {"device.compute_major", Count{&p.device.compute_major, 1, 99}},
      {"device.compute_minor", Count{&p.device.compute_minor, 0, 9}},
      {"device.multiprocessors", Count{&p.device.multiprocessors, 1, 1024}},
      {"device.threads_per_multiprocessor",
       Count{&p.device.threads_per_multiprocessor, 1024, 8192}},
      {"device.blocks_per_multiprocessor", Count{&p.device.blocks_per_multiprocessor, 1, 64}},
      {"device.shared_per_multiprocessor",
       SizeFrom{&p.device.shared_per_multiprocessor, default_shared}},
      {"device.shared_per_block", SizeFrom{&p.device.shared_per_block, default_shared}},
      {"device.memory", SizeFrom{&p.device.memory, 1}},
      {"device.cache", SizeFrom{&p.device.cache, 0}},
      {"device.clock_mhz", Count{&p.device.clock_mhz, 1, 100000}},
      {"device.copy_engines", Count{&p.device.copy_engines, 1, 16}},
      {"device.connections", Count{&p.device.connections, 1, 32}},
      {"device.queue_depth", Count{&p.device.queue_depth, 1, 1000000}},
      {"device.concurrent_kernels", Count{&p.device.concurrent_kernels, 1, 1024}},
      {"device.priority_levels", Count{&p.device.priority_levels, 1, 64}},
      {"device.concurrent_managed_access", Count{&p.device.concurrent_managed_access, 0, 1}},
      {"device.integrated", Count{&p.device.integrated, 0, 1}},
      {"kernel.overhead", &p.kernel.overhead},
      {"kernel.memory_bandwidth", &p.kernel.memory_bandwidth},
      {"kernel.access_latency", &p.kernel.access_latency},
      {"kernel.cache_latency", &p.kernel.cache_latency},
      {"kernel.memory_latency", &p.kernel.memory_latency},
      {"kernel.barrier", &p.kernel.barrier},
      {"kernel.bank_time", &p.kernel.bank_time},
      {"kernel.sector_load", &p.kernel.sector_load},
      {"kernel.sector_store", &p.kernel.sector_store},
      {"kernel.atomic_time", &p.kernel.atomic_time},
      {"kernel.float_atomic_time", &p.kernel.float_atomic_time},
      {"kernel.operation_time", &p.kernel.operation_time},
      {"kernel.lanes_per_multiprocessor", Count{&p.kernel.lanes_per_multiprocessor, 1, 4096}},
      {"kernel.block_interval", &p.kernel.block_interval},
      {"latency.submit", &p.latency.submit},
      {"latency.submit_copy", &p.latency.submit_copy},
      {"latency.same_engine", &p.latency.same_engine},
      {"latency.cross_engine", &p.latency.cross_engine},
      {"latency.graph_edge", &p.latency.graph_edge},
      {"latency.condition", &p.latency.condition},
      {"latency.event", &p.latency.event},
      {"latency.host_function", &p.latency.host_function},
      {"latency.wake_spinning", &p.latency.wake_spinning},
      {"latency.wake_blocking", &p.latency.wake_blocking},
      {"link.upload", &p.link.upload},
      {"link.download", &p.link.download},
      {"link.duplex", &p.link.duplex},
      {"link.copy_overhead", &p.link.copy_overhead},
      {"link.copy_handover", &p.link.copy_handover},
      {"link.batch_overhead", &p.link.batch_overhead},
      {"link.pageable_upload", &p.link.pageable_upload},
      {"link.pageable_cached", &p.link.pageable_cached},
      {"link.pageable_download", &p.link.pageable_download},
      {"link.staging", SizeFrom{&p.link.staging, 0}},
      {"link.zero_copy", &p.link.zero_copy},
      {"link.zero_copy_duplex", &p.link.zero_copy_duplex},
      {"link.peer", &p.link.peer},
      {"link.peer_staged", &p.link.peer_staged},
      {"managed.page", SizeFrom{&p.managed.page, 4096}},
      {"managed.fault_to_device", &p.managed.fault_to_device},
      {"managed.fault_to_host", &p.managed.fault_to_host},
      {"managed.prefetch", &p.managed.prefetch},
      {"managed.prefetch_to_host", &p.managed.prefetch_to_host},
  };
}

std::vector<Key> host_keys(Profile& p) {
  return {
      {"call.launch", &p.call.launch},
      {"call.copy", &p.call.copy},
      {"call.device_copy", &p.call.device_copy},
      {"call.batch_copy", &p.call.batch_copy},
      {"call.cold", &p.call.cold},
      {"call.event_record", &p.call.event_record},
      {"call.stream_wait", &p.call.stream_wait},
      {"call.host_function", &p.call.host_function},
      {"call.query", &p.call.query},
      {"call.blocking_wait", &p.call.blocking_wait},
      {"call.create_stream", &p.call.create_stream},
      {"call.destroy_stream", &p.call.destroy_stream},
      {"call.allocate", &p.call.allocate},
      {"call.free", &p.call.free},
      {"call.pool_allocate", &p.call.pool_allocate},
      {"call.pool_grow", &p.call.pool_grow},
      {"call.pool_trim", &p.call.pool_trim},
      {"call.graph_launch", &p.call.graph_launch},
      {"call.capture", &p.call.capture},
      {"call.graph_instantiate", &p.call.graph_instantiate},
      {"call.graph_spill", &p.call.graph_spill},
      {"call.graph_upload", &p.call.graph_upload},
      {"call.graph_discard", &p.call.graph_discard},
      {"call.graph_destroy", &p.call.graph_destroy},
      {"call.graph_update", &p.call.graph_update},
      {"call.graph_set_node", &p.call.graph_set_node},
      {"call.other", &p.call.other},
      {"call.driver_lock", &p.call.driver_lock},
      {"call.context_creation", &p.call.context_creation},
      {"call.module_load", &p.call.module_load},
      {"call.pin", &p.call.pin},
      {"call.register_memory", &p.call.register_memory},
      {"call.unpin", &p.call.unpin},
      {"call.free_pinned", &p.call.free_pinned},
      {"host.cores", Count{&p.host.cores, 1, 1024}},
      {"host.access_time", &p.host.access_time},
      {"host.copy_bandwidth", &p.host.copy_bandwidth},
      {"host.cached_bandwidth", &p.host.cached_bandwidth},
      {"host.copy_latency", &p.host.copy_latency},
      {"host.memory_bandwidth", &p.host.memory_bandwidth},
      {"host.poll_time", &p.host.poll_time},
      {"host.clock_read", &p.host.clock_read},
      {"host.thread_start", &p.host.thread_start},
      {"host.thread_wake", &p.host.thread_wake},
      {"host.sleep_overshoot", &p.host.sleep_overshoot},
      {"host.cooling_time", &p.host.cooling_time},
  };
}

}  // namespace

std::vector<Key> keys_of(Profile& p) {
  std::vector<Key> keys{{"name", &p.name}, {"source", &p.source}, {"description", &p.description}};
  for (const std::vector<Key>& more : {device_keys(p), host_keys(p)}) {
    keys.insert(keys.end(), more.begin(), more.end());
  }
  return keys;
}

}  // namespace streams::profile
