# A device profile for the CUDA Streams Lab simulator. Copy it, change it, and pass its path to
# `streamscope sim --device` or in STREAMSCOPE_DEVICE. A key that is left out keeps its value from
# the built-in profile, `reference`.
version = 1
name = nvidia-h200
source = measured                             # assumed or measured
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

kernel.overhead = 530.5 ns                    # how long an empty kernel runs
kernel.memory_bandwidth = 4224.8 GB/s         # bytes read plus bytes written, on a full device
kernel.access_latency = 19.2 ns               # one thread's time for each memory access
kernel.operation_time = 2 ns                  # one thread's time for each arithmetic operation
kernel.lanes_per_multiprocessor = 128         # operations in one cycle
kernel.block_interval = 79.5 ns               # between two blocks on one multiprocessor

latency.submit = 2.3903 us                    # from a call's return to the start of its work
latency.submit_copy = 1.3303 us               # the same for a copy
latency.same_engine = 975.8 ns                # between dependent kernels
latency.cross_engine = 4.696 us               # between dependent operations on different engines
latency.graph_edge = 176.8 ns                 # between dependent kernels of a graph
latency.event = 2.0827 us                     # taking a timing event's timestamp
latency.host_function = 15.2051 us            # from a host function's turn to its start
latency.wake_spinning = 2.3903 us             # from the end of the work to a sync's return
latency.wake_blocking = 151.957 us            # the same, for a sync that sleeps

link.upload = 55.35 GB/s                      # pinned, alone
link.download = 55.347 GB/s                   # pinned, alone
link.duplex = 48.596 GB/s                     # each direction, while both are busy
link.copy_overhead = 2.6711 us                # how long an empty copy holds its engine
link.pageable_upload = 7.668 GB/s
link.pageable_cached = 15.416 GB/s            # staging the same bytes again, from the cache
link.pageable_download = 12.314 GB/s
link.staging = 2 MiB                          # the largest async pageable upload that returns at once
link.zero_copy = 51.084 GB/s                  # a kernel using pinned memory, in one direction
link.peer = 370 GB/s                          # between two devices, with peer access
link.peer_staged = 35 GB/s                    # between two devices, through the host

managed.page = 64 KiB                         # the unit that migrates
managed.fault_to_device = 8.226 GB/s
managed.fault_to_host = 7.035 GB/s
managed.prefetch = 48.764 GB/s
managed.prefetch_to_host = 15.979 GB/s        # a further limit on the way back

# How long each call keeps the calling thread.
call.launch = 4.3868 us
call.copy = 1.4373 us                         # also a memset or a prefetch
call.cold = 1.0527 us                         # added if the stream has had no work for a while
call.event_record = 164 ns
call.stream_wait = 151.4 ns
call.host_function = 2.0527 us
call.query = 252.7 ns                         # also a sync with nothing to wait for
call.blocking_wait = 231 us                   # the CPU time of a long sync that sleeps
call.create_stream = 2.4121 us
call.destroy_stream = 4.1389 us               # with what its first use cost
call.allocate = 37.551 us                     # cudaMalloc, or growing the stream-ordered pool
call.free = 30.871 us                         # cudaFree, after its wait
call.pool_allocate = 373.6 ns                 # cudaMallocAsync or cudaFreeAsync, from a warm pool
call.graph_launch = 3.142 us
call.capture = 470.4 ns                       # in place of the call that is captured
call.graph_instantiate = 1.0737 us            # for each node
call.graph_upload = 904.3 ns                  # for each node, at the first launch
call.graph_destroy = 243.4 ns                 # for each node
call.other = 78.2 ns
call.driver_lock = 1.1037 us                  # added for each other thread that is issuing work
call.context_creation = 213.371 ms
call.module_load = 10.253 us                  # loading one kernel, after its wait
call.pin = 2.834 GB/s                         # cudaMallocHost
call.register_memory = 22.09 GB/s             # cudaHostRegister
call.unpin = 61.746 GB/s                      # cudaHostUnregister
call.free_pinned = 11.009 GB/s                # cudaFreeHost

host.cores = 16
host.access_time = 0.3 ns                     # each load or store of plain host code
host.copy_bandwidth = 5.547 GB/s              # memcpy and memset, on one thread
host.memory_bandwidth = 65.628 GB/s           # the same, on all threads together
host.poll_time = 5 ns                         # each volatile or atomic access
host.clock_read = 34.5 ns
host.thread_start = 32.5965 us
host.thread_wake = 6.7961 us                  # from an unlock or a signal to the waiter running
host.sleep_overshoot = 87.977 us              # how much longer a sleep takes than it asks for
host.cooling_time = 1 ms                      # until unused code and data have left the caches

# `streamscope calibrate` did not measure these; they are the reference profile's:
#   device.concurrent_kernels
#   device.connections
#   device.queue_depth
#   host.access_time
#   host.cooling_time
#   host.poll_time
#   kernel.lanes_per_multiprocessor
#   kernel.operation_time
#   link.peer
#   link.peer_staged
#   managed.page
