# Sets every key that `streamscope calibrate` measures, to values unlike any shipped card's.
# Two pairs can only be measured as sums, and are split here as the calibration splits them:
# kernel.overhead and latency.graph_edge, and latency.submit and latency.wake_spinning.
version = 1
name = unusual

device.count = 3
device.compute_major = 8
device.compute_minor = 6
device.multiprocessors = 40
device.threads_per_multiprocessor = 1536
device.blocks_per_multiprocessor = 16
device.shared_per_multiprocessor = 100 KiB
device.shared_per_block = 99 KiB
device.memory = 16 GiB
device.cache = 36 MiB
device.clock_mhz = 1500
device.copy_engines = 2
device.priority_levels = 3
device.concurrent_managed_access = 1
device.integrated = 1

kernel.overhead = 900 ns
kernel.memory_bandwidth = 600 GB/s
kernel.access_latency = 250 ns
kernel.cache_latency = 400 ns
kernel.memory_latency = 600 ns
kernel.barrier = 180 ns
kernel.bank_time = 0.7 ns
kernel.sector_load = 1.8 ns
kernel.sector_store = 3 ns
kernel.atomic_time = 1.2 ns
kernel.float_atomic_time = 4 ns
kernel.block_interval = 150 ns

latency.submit = 3.5 us
latency.submit_copy = 5 us
latency.same_engine = 1.6 us
latency.cross_engine = 8 us
latency.graph_edge = 300 ns
latency.condition = 5 us
latency.event = 2.4 us
latency.host_function = 30 us
latency.wake_spinning = 3.5 us
latency.wake_blocking = 90 us

link.upload = 24 GB/s
link.download = 26 GB/s
link.duplex = 19 GB/s
link.copy_overhead = 4 us
link.copy_handover = 3 us
link.batch_overhead = 200 ns
call.batch_copy = 900 ns
link.pageable_upload = 9 GB/s
link.pageable_cached = 20 GB/s
link.pageable_download = 7 GB/s
link.staging = 256 KiB
link.zero_copy = 21 GB/s
link.zero_copy_duplex = 16 GB/s
link.peer = 48 GB/s
link.peer_staged = 15 GB/s

managed.fault_to_device = 3 GB/s
managed.fault_to_host = 2 GB/s
managed.prefetch = 18 GB/s
managed.prefetch_to_host = 6 GB/s

call.launch = 6 us
call.copy = 4.5 us
call.device_copy = 5.5 us
call.cold = 9 us
call.event_record = 2.2 us
call.stream_wait = 1.1 us
call.host_function = 7 us
call.query = 1.7 us
call.blocking_wait = 200 us
call.create_stream = 25 us
call.destroy_stream = 13 us
call.allocate = 160 us
call.free = 70 us
call.pool_allocate = 2.6 us
call.pool_grow = 310 us
call.pool_trim = 170 us
call.graph_launch = 14 us
call.capture = 2.1 us
call.graph_instantiate = 5 us
call.graph_upload = 4 us
call.graph_discard = 600 ns
call.graph_destroy = 1.4 us
call.graph_update = 800 ns
call.graph_set_node = 1.7 us
call.other = 500 ns
call.driver_lock = 1.3 us
call.context_creation = 120 ms
call.module_load = 220 us
call.pin = 3.3 GB/s
call.register_memory = 12 GB/s
call.unpin = 20 GB/s
call.free_pinned = 7 GB/s

host.cores = 6
host.copy_bandwidth = 10 GB/s
host.copy_latency = 150 ns
host.memory_bandwidth = 28 GB/s
host.clock_read = 55 ns
host.thread_start = 70 us
host.thread_wake = 18 us
host.sleep_overshoot = 130 us
