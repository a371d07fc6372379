/// @file
/// Launches a routine's kernel. The simulator's compiler never sees this code, so this does what it
/// would generate.
#pragma once

#include <sim/generated.h>
#include <sim/library_work.h>

#include <algorithm>
#include <type_traits>

#include "grid.hpp"
#include "handles.hpp"

namespace streams::sim::blas {

/// Thrown to end a routine that fails.
struct Refusal {
  cublasStatus_t status;
  const char* cause;
};

/// @throws Refusal if a call of the runtime has failed.
inline void require_success(cudaError_t error) {
  if (error != cudaSuccess)
    throw Refusal{CUBLAS_STATUS_EXECUTION_FAILED, cudaGetErrorString(error)};
}

/// The size of the real kernel.
struct Effort {
  double items;  ///< Its blocks share them in tiles.
  double operations;

  /// At best half of a multiprocessor's lanes work on doubles.
  template <class T>
  static constexpr double width = std::is_same_v<T, double> ? 2 : 1;

  /// For going through `count` elements once.
  template <class T>
  static Effort of_vector(double count) {
    constexpr double operations_for_an_element = 4;
    count = std::max(count, 0.0);
    return {count, count * operations_for_an_element * width<T>};
  }

  /// For a matrix product, in which a block takes a cube of 64 by 64 by 64 terms at a time.
  template <class T>
  static Effort of_product(double m, double n, double k) {
    constexpr double depth = 64;
    return {m * n * std::max(1.0, k / depth), m * n * k * width<T>};
  }
};

/// What the compiler would make of a kernel in which one thread runs `Body`.
template <class Body>
struct RoutineKernel {
  /// What names the kernel.
  static const void* __streams_address() {
    return reinterpret_cast<const void*>(&__streams_thread);
  }

  /// What each thread runs.
  [[gnu::noinline]] static void __streams_thread(streams_sim::LibraryWork work, Body body) {
    if (streams_sim::thread_index.x != 0) return;
    streams_sim::share_out(work);
    if (executor::block_index.x == 0) body();
  }
};

/// Enqueues `body` in the handle's stream. The kernel is named after the function that defines the
/// lambda `Named`, or else `body`.
template <class Named = void, class Body>
void launch(const cublasContext& handle, Effort effort, Body body) {
  using namespace streams_sim;
  static const KernelCode code = [] {
    KernelCode compiled = Compiled<RoutineKernel<Body>, 0, 0, LibraryWork, Body>::code;
    compiled.scope = &typeid(std::conditional_t<std::is_void_v<Named>, Body, Named>);
    return compiled;
  }();
  register_kernel(code);
  const unsigned blocks = library_blocks(static_cast<std::size_t>(effort.items));
  LibraryWork work{effort.operations / blocks};
  void* arguments[] = {&work, &body};
  require_success(launch_by_address(code.address(), blocks, library_block_threads, arguments, 0,
                                    resolve(handle.stream), "", 0));
}

}  // namespace streams::sim::blas
