/// @file
/// A device profile: every number that the simulator's timing model uses.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace streams::profile {

/// The version of the file format that this code writes, and the newest that it reads.
inline constexpr int format_version = 1;

/// A duration. Files give it with a unit, such as `2.5 us`.
using Duration = std::chrono::duration<double, std::nano>;

/// A speed. Files give it as `54.3 GB/s`, with decimal prefixes.
struct Bandwidth {
  double bytes_per_second = 0;

  /// How long `bytes` take.
  [[nodiscard]] constexpr Duration time_for(double bytes) const {
    return std::chrono::duration<double>(bytes / bytes_per_second);
  }
};

/// An amount of memory. Files give it as `48 KiB`, with binary prefixes.
struct Size {
  std::uint64_t bytes = 0;
};

/// Where a profile's numbers come from.
enum class Source : std::uint8_t {
  Assumed,    ///< Chosen by a person.
  Measured,   ///< Written by `streamscope calibrate`.
  Estimated,  ///< From a real card's data sheet.
};

/// What a device is made of.
struct Hardware {
  int count = 0;  ///< How many such devices the machine has, each on its own link.
  int compute_major = 0;
  int compute_minor = 0;
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
  int blocks_per_multiprocessor = 0;
  Size shared_per_multiprocessor;
  Size shared_per_block;  ///< The most that a kernel can opt in to.
  Size memory;
  Size cache;  ///< The one that all multiprocessors share: L2.
  int clock_mhz = 0;
  int copy_engines = 0;        ///< 1: uploads and downloads take turns.
  int connections = 0;         ///< Unless `CUDA_DEVICE_MAX_CONNECTIONS` is set.
  int queue_depth = 0;         ///< How much work a connection holds before a call has to wait.
  int concurrent_kernels = 0;  ///< How many kernels can be resident at once.
  int priority_levels = 0;     ///< 6 gives the range 0 to -5.
  int concurrent_managed_access = 0;  ///< 0 or 1.
  int integrated = 0;                 ///< 0 or 1.
};

/// What running a kernel costs.
struct Kernel {
  Duration overhead{};         ///< How long an empty kernel runs.
  Bandwidth memory_bandwidth;  ///< Bytes read plus bytes written, on a full device.
  Duration access_latency{};   ///< A warp's wait for a load that its multiprocessor serves.
  Duration cache_latency{};    ///< The same for one from the shared cache.
  Duration memory_latency{};   ///< The same for one from the device's memory.
  Duration barrier{};          ///< A block's wait at `__syncthreads`.
  Duration bank_time{};        ///< One pass through the banks of shared memory.
  Duration
      sector_load{};  ///< A multiprocessor's time to load a sector from the cache, with all busy.
  Duration sector_store{};           ///< The same to store into a lone sector.
  Duration atomic_time{};            ///< Between two atomics on nearby addresses.
  Duration float_atomic_time{};      ///< Between two on one floating-point number.
  Duration operation_time{};         ///< One thread's time for each other counted operation.
  int lanes_per_multiprocessor = 0;  ///< Counted operations that a multiprocessor does in a cycle.
  Duration block_interval{};         ///< The least time between two blocks on one multiprocessor.
};

/// The device's delays between operations.
struct Latency {
  Duration submit{};         ///< From a call's return to the earliest start of its work.
  Duration submit_copy{};    ///< The same for a copy.
  Duration same_engine{};    ///< From a kernel's end to the start of a kernel that waits for it.
  Duration cross_engine{};   ///< The same, between operations on different engines.
  Duration graph_edge{};     ///< The same, between two kernels of a graph.
  Duration condition{};      ///< A conditional node's test of its value.
  Duration event{};          ///< Taking a timing event's timestamp.
  Duration host_function{};  ///< From a host function's turn to its start.
  Duration wake_spinning{};  ///< From the end of the work to the return of a sync.
  Duration wake_blocking{};  ///< The same, for a sync that sleeps.
};

/// Moving bytes.
struct Transfers {
  Bandwidth upload;             ///< Pinned, alone.
  Bandwidth download;           ///< Pinned, alone.
  Bandwidth duplex;             ///< Each direction, while both are busy.
  Duration copy_overhead{};     ///< How long an empty copy holds its engine.
  Duration copy_handover{};     ///< How much longer, if its stream comes from another engine.
  Duration batch_overhead{};    ///< In place of `copy_overhead`, for a batch's later copies.
  Bandwidth pageable_upload;    ///< Through the driver's staging buffer.
  Bandwidth pageable_cached;    ///< Staging the same bytes again, from the cache.
  Bandwidth pageable_download;  ///< Through the driver's staging buffer.
  Size staging;                 ///< The largest async pageable upload that returns at once.
  Bandwidth zero_copy;          ///< A kernel reading or writing pinned memory, one direction.
  Bandwidth zero_copy_duplex;   ///< Each direction, while kernels alone use both.
  Bandwidth peer;               ///< Between two devices, with peer access.
  Bandwidth peer_staged;        ///< Between two devices, through the host.
};

/// The nodes of a graph that stay in a core's cache while it is made.
inline constexpr std::size_t cached_graph_nodes = 256;

/// Managed memory.
struct Managed {
  Size page;                   ///< The unit that migrates.
  Bandwidth fault_to_device;   ///< Pages that a kernel touches.
  Bandwidth fault_to_host;     ///< Pages that the host touches.
  Bandwidth prefetch;          ///< `cudaMemPrefetchAsync`, either way.
  Bandwidth prefetch_to_host;  ///< A further limit on the way back.
};

/// How long calls keep the calling thread.
struct Calls {
  Duration launch{};
  Duration copy{};         ///< Also a memset or a prefetch.
  Duration device_copy{};  ///< In its place, for a copy within a device.
  Duration batch_copy{};   ///< For each later copy of a batch.
  Duration cold{};         ///< Added if the stream has had no work for a while.
  Duration event_record{};
  Duration stream_wait{};
  Duration host_function{};
  Duration query{};          ///< Also a sync with nothing to wait for.
  Duration blocking_wait{};  ///< The CPU time of a long sync that sleeps.
  Duration create_stream{};
  Duration destroy_stream{};  ///< With what its first use cost.
  Duration allocate{};        ///< `cudaMalloc`.
  Duration free{};            ///< `cudaFree`, after its wait.
  Duration pool_allocate{};   ///< `cudaMallocAsync` or `cudaFreeAsync` from a warm pool.
  Duration pool_grow{};       ///< `cudaMallocAsync`, when the pool has to get memory.
  Duration pool_trim{};       ///< Added to a sync at which the pool gives memory back.
  Duration graph_launch{};
  Duration capture{};            ///< In place of the call that is captured.
  Duration graph_instantiate{};  ///< For each node.
  Duration graph_spill{};        ///< Added for each node past `cached_graph_nodes`.
  Duration graph_upload{};       ///< For each node, at the first launch.
  Duration graph_discard{};      ///< For each node of `cudaGraphDestroy`.
  Duration graph_destroy{};      ///< For each node of `cudaGraphExecDestroy`.
  Duration graph_update{};       ///< For each node of `cudaGraphExecUpdate`.
  Duration graph_set_node{};     ///< Changing one node of an executable graph.
  Duration other{};
  Duration driver_lock{};  ///< The part of a launch or copy that threads cannot do at once.
  Duration context_creation{};
  Duration module_load{};     ///< Loading one kernel, after its wait.
  Bandwidth pin;              ///< `cudaMallocHost`.
  Bandwidth register_memory;  ///< `cudaHostRegister`.
  Bandwidth unpin;            ///< `cudaHostUnregister`.
  Bandwidth free_pinned;      ///< `cudaFreeHost`.
};

/// The host.
struct Host {
  int cores = 0;
  Duration access_time{};      ///< Each load or store of plain host code.
  Bandwidth copy_bandwidth;    ///< `memcpy` and `memset` on one thread.
  Bandwidth cached_bandwidth;  ///< A large `memcpy` of bytes that were copied a moment ago.
  Duration copy_latency{};  ///< Added to a `memcpy` of 256 bytes or more: the wait for its first.
  Bandwidth memory_bandwidth;  ///< The same on all threads together.
  Duration poll_time{};        ///< Each volatile or atomic access.
  Duration clock_read{};
  Duration thread_start{};
  Duration thread_wake{};      ///< From an unlock or a signal to the waiter running.
  Duration sleep_overshoot{};  ///< How much longer a sleep takes than it asks for.
  Duration cooling_time{};     ///< Until unused code and data have left the caches.
};

/// One machine. docs/profile-format.md describes each key.
struct Profile {
  std::string name;  ///< Letters, digits, `-`, `_` and `.`; shown as "Simulated <name>".
  Source source = Source::Assumed;
  std::string description;  ///< One line: the card, the driver and so on.
  Hardware device;
  Kernel kernel;
  Latency latency;
  Transfers link;
  Managed managed;
  Calls call;
  Host host;
};

/// The profile that the simulator uses unless it is told otherwise. It is built in.
[[nodiscard]] const Profile& reference();

/// Reads a profile's text. A key that it leaves out keeps the value in reference().
/// @param origin names the text in error messages.
/// @throws support::Error naming the line and the fault.
[[nodiscard]] Profile parse(std::string_view text, std::string_view origin);

/// The profile as commented text that parse() reads.
[[nodiscard]] std::string to_text(const Profile& profile);

/// The same without comments or blank lines, for a trace to carry.
[[nodiscard]] std::string to_stored(const Profile& profile);

/// The profile that a trace carries, or reference() if `text` is empty.
[[nodiscard]] Profile from_stored(std::string_view text);

/// The first of `profiles`, with each duration and speed replaced by its quartile on the quick
/// side: of five, the second best. Other work on a machine only ever slows a measurement down.
[[nodiscard]] Profile quick_quartile(std::vector<Profile> profiles);

/// Loads `reference`, an installed profile by its name, or a file by its path.
/// @throws support::Error if there is none, or if it is faulty.
[[nodiscard]] Profile load(const std::string& name_or_path);

}  // namespace streams::profile
