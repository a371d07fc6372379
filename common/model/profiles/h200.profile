# A device profile for the CUDA Streams Lab simulator. Copy it, change it, and pass its path to
# `streamscope sim --device` or in STREAMSCOPE_DEVICE. A key that is left out keeps its value from
# the built-in profile, `reference`.
version = 1
name = h200
source = measured                             # assumed, estimated or measured
description = NVIDIA H200, driver for CUDA 13.0

device.count = 1                              # each has its own link to the host
device.compute_major = 9
device.compute_minor = 0
device.multiprocessors = 132
device.threads_per_multiprocessor = 2048
device.blocks_per_multiprocessor = 32
device.shared_per_multiprocessor = 228 KiB
device.shared_per_block = 227 KiB             # the most that a kernel can opt in to
device.memory = 143155 MiB
device.clock_mhz = 1980
device.copy_engines = 3                       # with 1, uploads and downloads take turns
device.connections = 8                        # unless CUDA_DEVICE_MAX_CONNECTIONS is set
device.queue_depth = 1024                     # work in one connection before a call waits
device.concurrent_kernels = 128
device.priority_levels = 6                    # 6 gives the range 0 to -5
device.concurrent_managed_access = 1          # 0 as on Windows and WSL, where prefetches fail
device.integrated = 0                         # 1 if it shares the CPU's memory; only reported

kernel.overhead = 532.5 ns                    # how long an empty kernel runs
kernel.memory_bandwidth = 4266.94 GB/s        # bytes read plus bytes written, on a full device
kernel.access_latency = 19.1 ns               # one thread's time for each memory access
kernel.operation_time = 2 ns                  # one thread's time for each arithmetic operation
kernel.lanes_per_multiprocessor = 128         # operations in one cycle
kernel.block_interval = 79.4 ns               # between two blocks on one multiprocessor

latency.submit = 2.3511 us                    # from a call's return to the start of its work
latency.submit_copy = 1.3039 us               # the same for a copy
latency.same_engine = 924.7 ns                # between dependent kernels
latency.cross_engine = 1.8397 us              # between dependent operations on different engines
latency.graph_edge = 177.5 ns                 # between dependent kernels of a graph
latency.event = 2.0333 us                     # taking a timing event's timestamp
latency.host_function = 13.6107 us            # from a host function's turn to its start
latency.wake_spinning = 2.3511 us             # from the end of the work to a sync's return
latency.wake_blocking = 101.945 us            # the same, for a sync that sleeps

link.upload = 55.473 GB/s                     # pinned, alone
link.download = 55.276 GB/s                   # pinned, alone
link.duplex = 50.752 GB/s                     # each direction, while both are busy
link.copy_overhead = 2.1625 us                # how long an empty copy holds its engine
link.pageable_upload = 9.553 GB/s
link.pageable_cached = 20.379 GB/s            # staging the same bytes again, from the cache
link.pageable_download = 17.203 GB/s
link.staging = 2 MiB                          # the largest async pageable upload that returns at once
link.zero_copy = 51.372 GB/s                  # a kernel using pinned memory, in one direction
link.zero_copy_duplex = 40.799 GB/s           # each direction, while kernels alone use both
link.peer = 370 GB/s                          # between two devices, with peer access
link.peer_staged = 35 GB/s                    # between two devices, through the host

managed.page = 64 KiB                         # the unit that migrates
managed.fault_to_device = 11.823 GB/s
managed.fault_to_host = 7.87 GB/s
managed.prefetch = 49.595 GB/s
managed.prefetch_to_host = 18.489 GB/s        # a further limit on the way back

# How long each call keeps the calling thread.
call.launch = 3.0757 us
call.copy = 1.2127 us                         # also a memset or a prefetch
call.cold = 341.9 ns                          # added if the stream has had no work for a while
call.event_record = 140.1 ns
call.stream_wait = 130.6 ns
call.host_function = 1.6536 us
call.query = 214.1 ns                         # also a sync with nothing to wait for
call.blocking_wait = 147 us                   # the CPU time of a long sync that sleeps
call.create_stream = 1.5218 us
call.destroy_stream = 3.6338 us               # with what its first use cost
call.allocate = 30.495 us                     # cudaMalloc
call.free = 27.237 us                         # cudaFree, after its wait
call.pool_allocate = 309.8 ns                 # cudaMallocAsync or cudaFreeAsync, from a warm pool
call.graph_launch = 2.775 us
call.capture = 449.4 ns                       # in place of the call that is captured
call.graph_instantiate = 940.5 ns             # for each node
call.graph_upload = 717 ns                    # for each node, at the first launch
call.graph_destroy = 250.2 ns                 # for each node
call.other = 68.5 ns
call.driver_lock = 847.8 ns                   # added for each other thread that is issuing work
call.context_creation = 191.195 ms
call.module_load = 7.493 us                   # loading one kernel, after its wait
call.pin = 3.714 GB/s                         # cudaMallocHost
call.register_memory = 26.952 GB/s            # cudaHostRegister
call.unpin = 68.521 GB/s                      # cudaHostUnregister
call.free_pinned = 12.941 GB/s                # cudaFreeHost

host.cores = 16
host.access_time = 0.3 ns                     # each load or store of plain host code
host.copy_bandwidth = 10.308 GB/s             # memcpy and memset, on one thread
host.memory_bandwidth = 79.207 GB/s           # the same, on all threads together
host.poll_time = 5 ns                         # each volatile or atomic access
host.clock_read = 28.7 ns
host.thread_start = 10.0833 us
host.thread_wake = 4.6482 us                  # from an unlock or a signal to the waiter running
host.sleep_overshoot = 63.531 us              # how much longer a sleep takes than it asks for
host.cooling_time = 1 ms                      # until unused code and data have left the caches

# `streamscope calibrate` did not measure these; they are the reference profile's:
#   call.pool_grow
#   call.pool_trim
#   device.cache
#   device.concurrent_kernels
#   device.connections
#   device.queue_depth
#   host.access_time
#   host.cooling_time
#   host.poll_time
#   kernel.atomic_time
#   kernel.bank_time
#   kernel.barrier
#   kernel.cache_latency
#   kernel.float_atomic_time
#   kernel.lanes_per_multiprocessor
#   kernel.memory_latency
#   kernel.operation_time
#   kernel.sector_load
#   kernel.sector_store
#   link.copy_handover
#   link.peer
#   link.peer_staged
#   managed.page
