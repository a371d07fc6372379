# A device profile for the CUDA Streams Lab simulator. Copy it, change it, and pass its path to
# `streamscope sim --device` or in STREAMSCOPE_DEVICE. A key that is left out keeps its value from
# the built-in profile, `reference`.
version = 1
name = assumed
source = assumed                              # assumed, estimated or measured
description = Assumed values, like two H200 cards on PCIe 5 links; not calibrated on a GPU

device.count = 2                              # each has its own link to the host
device.compute_major = 9
device.compute_minor = 0
device.multiprocessors = 132
device.threads_per_multiprocessor = 2048
device.blocks_per_multiprocessor = 32
device.shared_per_multiprocessor = 228 KiB
device.shared_per_block = 227 KiB             # the most that a kernel can opt in to
device.memory = 140 GiB
device.cache = 50 MiB                         # L2, which all multiprocessors share
device.clock_mhz = 1980
device.copy_engines = 3                       # with 1, uploads and downloads take turns
device.connections = 8                        # unless CUDA_DEVICE_MAX_CONNECTIONS is set
device.queue_depth = 1024                     # work in one connection before a call waits
device.concurrent_kernels = 128
device.priority_levels = 6                    # 6 gives the range 0 to -5
device.concurrent_managed_access = 1          # 0 as on Windows and WSL, where prefetches fail
device.integrated = 0                         # 1 if it shares the CPU's memory; only reported

kernel.overhead = 500 ns                      # how long an empty kernel runs
kernel.memory_bandwidth = 4000 GB/s           # bytes read plus bytes written, on a full device
kernel.access_latency = 15 ns                 # a warp's wait for shared memory or L1
kernel.cache_latency = 150 ns                 # the same for L2
kernel.memory_latency = 350 ns                # the same for the device's memory
kernel.barrier = 15 ns                        # a block's wait at __syncthreads
kernel.bank_time = 0.5 ns                     # one pass through the banks of shared memory
kernel.sector_load = 0.75 ns                  # a multiprocessor's time to load 32 bytes from L2
kernel.sector_store = 2 ns                    # the same to store into 32 bytes on their own
kernel.atomic_time = 0.75 ns                  # between two atomics on nearby addresses
kernel.float_atomic_time = 1.75 ns            # between two on one floating-point number
kernel.operation_time = 2 ns                  # one thread's time for each arithmetic operation
kernel.lanes_per_multiprocessor = 128         # operations in one cycle
kernel.block_interval = 80 ns                 # between two blocks on one multiprocessor

latency.submit = 2 us                         # from a call's return to the start of its work
latency.submit_copy = 2 us                    # the same for a copy
latency.same_engine = 1 us                    # between dependent kernels
latency.cross_engine = 5 us                   # between dependent operations on different engines
latency.graph_edge = 170 ns                   # between dependent kernels of a graph
latency.event = 1.5 us                        # taking a timing event's timestamp
latency.host_function = 12 us                 # from a host function's turn to its start
latency.wake_spinning = 2 us                  # from the end of the work to a sync's return
latency.wake_blocking = 50 us                 # the same, for a sync that sleeps

link.upload = 54.5 GB/s                       # pinned, alone
link.download = 54.5 GB/s                     # pinned, alone
link.duplex = 49 GB/s                         # each direction, while both are busy
link.copy_overhead = 3.2 us                   # how long an empty copy holds its engine
link.copy_handover = 1.5 us                   # how much longer, after work on another engine
link.batch_overhead = 15 ns                   # a batch's later copies hold it only so long
link.pageable_upload = 6.8 GB/s
link.pageable_cached = 14 GB/s                # staging the same bytes again, from the cache
link.pageable_download = 10 GB/s
link.staging = 1 MiB                          # the largest async pageable upload that returns at once
link.zero_copy = 48.5 GB/s                    # a kernel using pinned memory, in one direction
link.zero_copy_duplex = 48.5 GB/s             # each direction, while kernels alone use both
link.peer = 370 GB/s                          # between two devices, with peer access
link.peer_staged = 35 GB/s                    # between two devices, through the host

managed.page = 64 KiB                         # the unit that migrates
managed.fault_to_device = 5 GB/s
managed.fault_to_host = 4 GB/s
managed.prefetch = 40 GB/s
managed.prefetch_to_host = 10 GB/s            # a further limit on the way back

# How long each call keeps the calling thread.
call.launch = 4.1 us
call.copy = 3 us                              # also a memset or a prefetch
call.batch_copy = 1.28 us                     # for each later copy of a batch
call.cold = 4 us                              # added if the stream has had no work for a while
call.event_record = 1.5 us
call.stream_wait = 700 ns
call.host_function = 4 us
call.query = 1 us                             # also a sync with nothing to wait for
call.blocking_wait = 100 us                   # the CPU time of a long sync that sleeps
call.create_stream = 10 us
call.destroy_stream = 2 us                    # with what its first use cost
call.allocate = 100 us                        # cudaMalloc
call.free = 100 us                            # cudaFree, after its wait
call.pool_allocate = 1.5 us                   # cudaMallocAsync or cudaFreeAsync, from a warm pool
call.pool_grow = 100 us                       # cudaMallocAsync, when the pool has to get memory
call.pool_trim = 50 us                        # added to a sync at which the pool gives memory back
call.graph_launch = 8 us
call.capture = 1 us                           # in place of the call that is captured
call.graph_instantiate = 3 us                 # for each node
call.graph_upload = 1 us                      # for each node, at the first launch
call.graph_destroy = 300 ns                   # for each node
call.other = 300 ns
call.driver_lock = 800 ns                     # added for each other thread that is issuing work
call.context_creation = 250 ms
call.module_load = 100 us                     # loading one kernel, after its wait
call.pin = 2.2 GB/s                           # cudaMallocHost
call.register_memory = 30 GB/s                # cudaHostRegister
call.unpin = 60 GB/s                          # cudaHostUnregister
call.free_pinned = 10 GB/s                    # cudaFreeHost

host.cores = 16
host.access_time = 0.3 ns                     # each load or store of plain host code
host.copy_bandwidth = 7 GB/s                  # memcpy and memset, on one thread
host.memory_bandwidth = 52 GB/s               # the same, on all threads together
host.poll_time = 5 ns                         # each volatile or atomic access
host.clock_read = 30 ns
host.thread_start = 30 us
host.thread_wake = 10 us                      # from an unlock or a signal to the waiter running
host.sleep_overshoot = 60 us                  # how much longer a sleep takes than it asks for
host.cooling_time = 1 ms                      # until unused code and data have left the caches
