/// @file
/// A program as a list of actions, which scripted.cu carries out.
#pragma once

#include <cstddef>
#include <cstdint>

namespace scripted {

/// Those from Upload on make exactly one call.
enum class Verb : std::uint8_t {
  Connections,  ///< `amount` of them.
  Stream,       ///< Declares `stream`; `flag` makes it non-blocking.
  Preload,      ///< The kernel that `flag` picks.
  Pause,        ///< The host works for `nanoseconds`.
  HostRead,     ///< Of the host buffer `buffer`.
  HostWrite,
  Upload,    ///< `amount` bytes at `offset` of `buffer`; `flag` says from pinned memory.
  Download,  ///< Likewise.
  Memset,
  Kernel,  ///< `blocks` share `amount` bytes at `offset`, from `other` to `buffer`; `flag` as
           ///< above.
  HostFunction,
  Record,  ///< `event`; `flag` makes it one that keeps time.
  Wait,
  StreamSync,
  EventSync,
  DeviceSync,
  Allocate,
  Free,
  Graph,    ///< Launches one that forks and joins.
  Managed,  ///< A kernel that faults in part `buffer` of managed memory.
  Prefetch,
  PoolAllocate,
  PoolFree,
};

inline constexpr int buffers = 12;
inline constexpr std::size_t buffer_bytes = std::size_t{4} << 20U;

/// A kernel's blocks take this much shared memory, so that few fill a device.
inline constexpr unsigned shared_bytes = 48 << 10U;

/// A script file is an array of these. Stream 0 is the legacy stream.
struct Action {
  Verb verb = Verb::Pause;
  int stream = 0;
  int buffer = 0;
  int other = 0;
  int event = 0;
  int thread = 0;
  unsigned blocks = 1;
  bool flag = false;
  bool blocking = false;  ///< A copy or memset without `Async`.
  std::size_t offset = 0;
  std::size_t amount = 0;
  std::int64_t nanoseconds = 0;
};

}  // namespace scripted
