# A device profile for the CUDA Streams Lab simulator. Copy it, change it, and pass its path to
# `streamscope sim --device` or in STREAMSCOPE_DEVICE. A key that is left out keeps its value from
# the built-in profile, `reference`.
version = 1
name = reference
source = measured                             # assumed or measured
description = NVIDIA H100 80GB HBM3, driver for CUDA 13.0; the second device and the peer speeds are assumed

device.count = 2                              # each has its own link to the host
device.compute_major = 9
device.compute_minor = 0
device.multiprocessors = 132
device.threads_per_multiprocessor = 2048
device.blocks_per_multiprocessor = 32
device.shared_per_multiprocessor = 228 KiB
device.shared_per_block = 227 KiB             # the most that a kernel can opt in to
device.memory = 81079 MiB
device.clock_mhz = 1980
device.copy_engines = 3                       # with 1, uploads and downloads take turns
device.connections = 8                        # unless CUDA_DEVICE_MAX_CONNECTIONS is set
device.queue_depth = 1024                     # work in one connection before a call waits
device.concurrent_kernels = 128
device.priority_levels = 6                    # 6 gives the range 0 to -5

kernel.overhead = 725.9 ns                    # how long an empty kernel runs
kernel.memory_bandwidth = 3031.13 GB/s        # bytes read plus bytes written, on a full device
kernel.access_latency = 19.4 ns               # one thread's time for each memory access
kernel.operation_time = 2 ns                  # one thread's time for each arithmetic operation
kernel.lanes_per_multiprocessor = 128         # operations in one cycle
kernel.block_interval = 79.3 ns               # between two blocks on one multiprocessor

latency.submit = 2.5084 us                    # from a call's return to the start of its work
latency.submit_copy = 1.3381 us               # the same for a copy
latency.same_engine = 1.1313 us               # between dependent kernels
latency.cross_engine = 4.5213 us              # between dependent operations on different engines
latency.graph_edge = 242 ns                   # between dependent kernels of a graph
latency.event = 2.0912 us                     # taking a timing event's timestamp
latency.host_function = 15.6626 us            # from a host function's turn to its start
latency.wake_spinning = 2.5084 us             # from the end of the work to a sync's return
latency.wake_blocking = 93.6251 us            # the same, for a sync that sleeps

link.upload = 54.083 GB/s                     # pinned, alone
link.download = 55.344 GB/s                   # pinned, alone
link.duplex = 43.898 GB/s                     # each direction, while both are busy
link.copy_overhead = 2.6046 us                # how long an empty copy holds its engine
link.pageable_upload = 6.781 GB/s
link.pageable_cached = 17.107 GB/s            # staging the same bytes again, from the cache
link.pageable_download = 14.27 GB/s
link.staging = 2 MiB                          # the largest async pageable upload that returns at once
link.zero_copy = 50.189 GB/s                  # a kernel using pinned memory, in one direction
link.zero_copy_duplex = 39.737 GB/s           # each direction, while kernels alone use both
link.peer = 370 GB/s                          # between two devices, with peer access
link.peer_staged = 35 GB/s                    # between two devices, through the host

managed.page = 64 KiB                         # the unit that migrates
managed.fault_to_device = 9.63 GB/s
managed.fault_to_host = 10.063 GB/s
managed.prefetch = 48.277 GB/s
managed.prefetch_to_host = 15.975 GB/s        # a further limit on the way back

# How long each call keeps the calling thread.
call.launch = 3.968 us
call.copy = 1.4171 us                         # also a memset or a prefetch
call.cold = 561.7 ns                          # added if the stream has had no work for a while
call.event_record = 160.8 ns
call.stream_wait = 148.5 ns
call.host_function = 1.8754 us
call.query = 241.9 ns                         # also a sync with nothing to wait for
call.blocking_wait = 238 us                   # the CPU time of a long sync that sleeps
call.create_stream = 1.8938 us
call.destroy_stream = 4.254 us                # with what its first use cost
call.allocate = 36.923 us                     # cudaMalloc, or growing the stream-ordered pool
call.free = 30.724 us                         # cudaFree, after its wait
call.pool_allocate = 355.5 ns                 # cudaMallocAsync or cudaFreeAsync, from a warm pool
call.graph_launch = 3.296 us
call.capture = 515.9 ns                       # in place of the call that is captured
call.graph_instantiate = 1.1075 us            # for each node
call.graph_upload = 796.1 ns                  # for each node, at the first launch
call.graph_destroy = 293.5 ns                 # for each node
call.other = 78.2 ns
call.driver_lock = 1.2123 us                  # added for each other thread that is issuing work
call.context_creation = 209.77 ms
call.module_load = 10.016 us                  # loading one kernel, after its wait
call.pin = 2.709 GB/s                         # cudaMallocHost
call.register_memory = 20.871 GB/s            # cudaHostRegister
call.unpin = 60.789 GB/s                      # cudaHostUnregister
call.free_pinned = 10.952 GB/s                # cudaFreeHost

host.cores = 16
host.access_time = 0.3 ns                     # each load or store of plain host code
host.copy_bandwidth = 6.151 GB/s              # memcpy and memset, on one thread
host.memory_bandwidth = 45.147 GB/s           # the same, on all threads together
host.poll_time = 5 ns                         # each volatile or atomic access
host.clock_read = 33.1 ns
host.thread_start = 12.9346 us
host.thread_wake = 5.7294 us                  # from an unlock or a signal to the waiter running
host.sleep_overshoot = 61.741 us              # how much longer a sleep takes than it asks for
host.cooling_time = 1 ms                      # until unused code and data have left the caches

# `make ship-profile` wrote this file. These keys are assumed, not measured:
#   device.count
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
