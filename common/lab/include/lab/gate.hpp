/// @file
/// A kernel that runs until the host lets it end. It proves an ordering without any timing:
/// whatever happens while the gate is shut did not wait for the gate's stream.
#pragma once

#include <cuda_runtime.h>

#include "lab/buffers.hpp"
#include "lab/work.hpp"

namespace lab {

/// What the host and the gate's kernel share, in pinned memory that both can reach.
struct GateFlags {
  int open;       ///< Set by the host.
  int timed_out;  ///< Set by the kernel if it gave up.
};

/// Runs until the gate opens. It gives up after a second, so a wrong guess cannot hang the GPU.
[[maybe_unused]] static __global__ void wait_at(volatile GateFlags* gate) {
  const long long deadline = detail::device_nanoseconds() + 1'000'000'000;
  while (gate->open == 0) {
    if (detail::device_nanoseconds() > deadline) {
      gate->timed_out = 1;
      return;
    }
    detail::nap(20'000);
  }
}

namespace detail {
/// Set when a gate ends that timed out; the harness clears it.
inline bool gate_timed_out = false;
}  // namespace detail

/// The host's side of a gate: `lab::wait_at<<<1, 1, 0, stream>>>(gate.get())` shuts a stream.
///
/// A kernel's first launch may wait for all running kernels, the gate among them, so load() any
/// kernel of your own that has not run yet.
class Gate {
 public:
  /// Starts shut.
  Gate() {
    get()->open = 0;
    get()->timed_out = 0;
    load(wait_at);
    load(work_for);
    load(do_nothing);
  }

  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  Gate(Gate&&) = delete;
  Gate& operator=(Gate&&) = delete;

  /// Lets the kernel end before its flags are freed.
  ~Gate() {
    open();
    cudaDeviceSynchronize();
    if (timed_out()) detail::gate_timed_out = true;
  }

  /// The argument for wait_at().
  [[nodiscard]] volatile GateFlags* get() const { return flags_.data(); }

  /// Lets the kernel end.
  void open() const { get()->open = 1; }

  /// Whether the kernel gave up: the host was stuck, waiting for it, and could not call open().
  [[nodiscard]] bool timed_out() const { return get()->timed_out != 0; }

 private:
  PinnedBuffer<GateFlags> flags_{1};
};

}  // namespace lab
