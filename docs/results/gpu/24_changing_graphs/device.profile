# A device profile for the CUDA Streams Lab simulator. Copy it, change it, and pass its path to
# `streamscope sim --device` or in STREAMSCOPE_DEVICE. A key that is left out keeps its value from
# the built-in profile, `reference`.
version = 1
name = nvidia-h100-80gb-hbm3
source = measured                             # assumed, estimated or measured
description = NVIDIA H100 80GB HBM3, driver for CUDA 13.0

device.count = 1                              # each has its own link to the host
device.compute_major = 9
device.compute_minor = 0
device.multiprocessors = 132
device.threads_per_multiprocessor = 2048
device.blocks_per_multiprocessor = 32
device.shared_per_multiprocessor = 228 KiB
device.shared_per_block = 227 KiB             # the most that a kernel can opt in to
device.memory = 81079 MiB
device.cache = 50 MiB                         # L2, which all multiprocessors share
device.clock_mhz = 1980
device.copy_engines = 3                       # with 1, uploads and downloads take turns
device.connections = 8                        # unless CUDA_DEVICE_MAX_CONNECTIONS is set
device.queue_depth = 1024                     # work in one connection before a call waits
device.concurrent_kernels = 128
device.priority_levels = 6                    # 6 gives the range 0 to -5
device.concurrent_managed_access = 1          # 0 as on Windows and WSL, where prefetches fail
device.integrated = 0                         # 1 if it shares the CPU's memory; only reported

kernel.overhead = 720.1 ns                    # how long an empty kernel runs
kernel.memory_bandwidth = 3012.64 GB/s        # bytes read plus bytes written, on a full device
kernel.access_latency = 15 ns                 # a warp's wait for shared memory or L1
kernel.cache_latency = 149 ns                 # the same for L2
kernel.memory_latency = 353 ns                # the same for the device's memory
kernel.barrier = 14.5 ns                      # a block's wait at __syncthreads
kernel.bank_time = 0.505 ns                   # one pass through the banks of shared memory
kernel.sector_load = 0.696 ns                 # a multiprocessor's time to load 32 bytes from L2
kernel.sector_store = 2.068 ns                # the same to store into 32 bytes on their own
kernel.atomic_time = 0.731 ns                 # between two atomics on nearby addresses
kernel.float_atomic_time = 1.755 ns           # between two on one floating-point number
kernel.operation_time = 2 ns                  # one thread's time for each arithmetic operation
kernel.lanes_per_multiprocessor = 128         # operations in one cycle
kernel.block_interval = 79.3 ns               # between two blocks on one multiprocessor

latency.submit = 2.5225 us                    # from a call's return to the start of its work
latency.submit_copy = 1.2012 us               # the same for a copy
latency.same_engine = 1.1373 us               # between dependent kernels
latency.cross_engine = 4.3268 us              # between dependent operations on different engines
latency.graph_edge = 240 ns                   # between dependent kernels of a graph
latency.condition = 3.3786 us                 # a conditional node's test of its value
latency.event = 2.043 us                      # taking a timing event's timestamp
latency.host_function = 14.6762 us            # from a host function's turn to its start
latency.wake_spinning = 2.5225 us             # from the end of the work to a sync's return
latency.wake_blocking = 109.111 us            # the same, for a sync that sleeps

link.upload = 46.347 GB/s                     # pinned, alone
link.download = 52.56 GB/s                    # pinned, alone
link.duplex = 30.064 GB/s                     # each direction, while both are busy
link.copy_overhead = 2.4235 us                # how long an empty copy holds its engine
link.copy_handover = 1.2015 us                # how much longer, after work on another engine
link.batch_overhead = 10.4 ns                 # a batch's later copies hold it only so long
link.pageable_upload = 7.015 GB/s
link.pageable_cached = 13.929 GB/s            # staging the same bytes again, from the cache
link.pageable_download = 11.237 GB/s
link.staging = 2 MiB                          # the largest async pageable upload that returns at once
link.zero_copy = 50.253 GB/s                  # a kernel using pinned memory, in one direction
link.zero_copy_duplex = 34.879 GB/s           # each direction, while kernels alone use both
link.peer = 370 GB/s                          # between two devices, with peer access
link.peer_staged = 35 GB/s                    # between two devices, through the host

managed.page = 64 KiB                         # the unit that migrates
managed.fault_to_device = 8.401 GB/s
managed.fault_to_host = 7.788 GB/s
managed.prefetch = 44.651 GB/s
managed.prefetch_to_host = 14.274 GB/s        # a further limit on the way back

# How long each call keeps the calling thread.
call.launch = 3.5141 us
call.copy = 1.6134 us                         # also a memset or a prefetch
call.device_copy = 4.1318 us                  # in its place, for a copy within a device
call.batch_copy = 1.0157 us                   # for each later copy of a batch
call.cold = 494.5 ns                          # added if the stream has had no work for a while
call.event_record = 180.2 ns
call.stream_wait = 165.7 ns
call.host_function = 2.071 us
call.query = 280.2 ns                         # also a sync with nothing to wait for
call.blocking_wait = 270 us                   # the CPU time of a long sync that sleeps
call.create_stream = 2.1286 us
call.destroy_stream = 4.3705 us               # with what its first use cost
call.allocate = 39.145 us                     # cudaMalloc
call.free = 34.738 us                         # cudaFree, after its wait
call.pool_allocate = 421.1 ns                 # cudaMallocAsync or cudaFreeAsync, from a warm pool
call.pool_grow = 49.521 us                    # cudaMallocAsync, when the pool has to get memory
call.pool_trim = 48.416 us                    # added to a sync at which the pool gives memory back
call.graph_launch = 2.297 us
call.capture = 579.1 ns                       # in place of the call that is captured
call.graph_instantiate = 1.0408 us            # for each node
call.graph_spill = 1.7295 us                  # more, for each node past the 256th
call.graph_upload = 1.0946 us                 # for each node, at the first launch
call.graph_discard = 161 ns                   # for each node of cudaGraphDestroy
call.graph_destroy = 460.6 ns                 # for each node of cudaGraphExecDestroy
call.graph_update = 36 ns                     # for each node
call.graph_set_node = 458.4 ns                # changing one node of an executable graph
call.other = 86 ns
call.driver_lock = 1.6452 us                  # added for each other thread that is issuing work
call.context_creation = 213.493 ms
call.module_load = 9.801 us                   # loading one kernel, after its wait
call.pin = 2.427 GB/s                         # cudaMallocHost
call.register_memory = 17.125 GB/s            # cudaHostRegister
call.unpin = 52.907 GB/s                      # cudaHostUnregister
call.free_pinned = 9.984 GB/s                 # cudaFreeHost

host.cores = 16
host.access_time = 0.3 ns                     # each load or store of plain host code
host.copy_bandwidth = 5.661 GB/s              # memcpy and memset, on one thread
host.cached_bandwidth = 10.167 GB/s           # a large memcpy of what was just copied
host.copy_latency = 72.2 ns                   # added to a memcpy of 256 bytes or more
host.memory_bandwidth = 44.897 GB/s           # the same, on all threads together
host.poll_time = 5 ns                         # each volatile or atomic access
host.clock_read = 36 ns
host.thread_start = 27.1626 us
host.thread_wake = 6.2187 us                  # from an unlock or a signal to the waiter running
host.sleep_overshoot = 64.967 us              # how much longer a sleep takes than it asks for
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
