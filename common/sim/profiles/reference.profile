# A device profile for the CUDA Streams Lab simulator. Copy it, change it, and pass its path to
# `streamscope sim --device` or in STREAMSCOPE_DEVICE. A key that is left out keeps its value from
# the built-in profile, `reference`.
version = 1
name = reference
source = measured                             # assumed or measured
description = NVIDIA H200, driver for CUDA 13.0; the second device and the peer speeds are assumed

device.count = 2                              # each has its own link to the host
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

kernel.overhead = 509.7 ns                    # how long an empty kernel runs
kernel.memory_bandwidth = 4219.12 GB/s        # bytes read plus bytes written, on a full device
kernel.access_latency = 19.6 ns               # one thread's time for each memory access
kernel.operation_time = 2 ns                  # one thread's time for each arithmetic operation
kernel.lanes_per_multiprocessor = 128         # operations in one cycle
kernel.block_interval = 79.4 ns               # between two blocks on one multiprocessor

latency.submit = 2.6268 us                    # from a call's return to the start of its work
latency.submit_copy = 2.6268 us               # the same for a copy
latency.same_engine = 1.1114 us               # between dependent kernels
latency.cross_engine = 4.7323 us              # between dependent operations on different engines
latency.graph_edge = 169.9 ns                 # between dependent kernels of a graph
latency.event = 2.0482 us                     # taking a timing event's timestamp
latency.host_function = 16.1293 us            # from a host function's turn to its start
latency.wake_spinning = 2.6268 us             # from the end of the work to a sync's return
latency.wake_blocking = 126.156 us            # the same, for a sync that sleeps

link.upload = 53.247 GB/s                     # pinned, alone
link.download = 54.275 GB/s                   # pinned, alone
link.duplex = 47.92 GB/s                      # each direction, while both are busy
link.copy_overhead = 2.6982 us                # how long an empty copy holds its engine
link.pageable_upload = 6.22 GB/s
link.pageable_cached = 15.085 GB/s            # staging the same bytes again, from the cache
link.pageable_download = 8.929 GB/s
link.staging = 2 MiB                          # the largest async pageable upload that returns at once
link.zero_copy = 51.094 GB/s                  # a kernel using pinned memory, in one direction
link.peer = 370 GB/s                          # between two devices, with peer access
link.peer_staged = 35 GB/s                    # between two devices, through the host

managed.page = 64 KiB                         # the unit that migrates
managed.fault_to_device = 7.231 GB/s
managed.fault_to_host = 5.624 GB/s
managed.prefetch = 46.364 GB/s
managed.prefetch_to_host = 12.828 GB/s        # a further limit on the way back

# How long each call keeps the calling thread.
call.launch = 4.6034 us
call.copy = 2.3559 us                         # also a memset or a prefetch
call.cold = 4.3893 us                         # added if the stream has had no work for a while
call.event_record = 305.9 ns
call.stream_wait = 302.8 ns
call.host_function = 2.7254 us
call.query = 454.5 ns                         # also a sync with nothing to wait for
call.blocking_wait = 226 us                   # the CPU time of a long sync that sleeps
call.create_stream = 3.6784 us
call.destroy_stream = 4.9789 us               # with what its first use cost
call.allocate = 42.59 us                      # cudaMalloc, or growing the stream-ordered pool
call.free = 33.411 us                         # cudaFree, after its wait
call.pool_allocate = 404.5 ns                 # cudaMallocAsync or cudaFreeAsync, from a warm pool
call.graph_launch = 5.499 us
call.capture = 840.6 ns                       # in place of the call that is captured
call.graph_instantiate = 1.8408 us            # for each node
call.graph_upload = 1.0489 us                 # for each node, at the first launch
call.graph_destroy = 334.3 ns                 # for each node
call.other = 109.5 ns
call.driver_lock = 965.6 ns                   # added for each other thread that is issuing work
call.context_creation = 240.114 ms
call.module_load = 12.631 us                  # loading one kernel, after its wait
call.pin = 1.859 GB/s                         # cudaMallocHost
call.register_memory = 13.385 GB/s            # cudaHostRegister
call.unpin = 47.314 GB/s                      # cudaHostUnregister
call.free_pinned = 9.248 GB/s                 # cudaFreeHost

host.cores = 16
host.access_time = 0.3 ns                     # each load or store of plain host code
host.copy_bandwidth = 5.8 GB/s                # memcpy and memset, on one thread
host.memory_bandwidth = 88.585 GB/s           # the same, on all threads together
host.poll_time = 5 ns                         # each volatile or atomic access
host.clock_read = 58.8 ns
host.thread_start = 36.2838 us
host.thread_wake = 7.9732 us                  # from an unlock or a signal to the waiter running
host.sleep_overshoot = 67.271 us              # how much longer a sleep takes than it asks for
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
