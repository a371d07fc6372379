/// @file
/// The steps of the rewrite. What they generate calls into sim/generated.h.
#pragma once

#include <cstdint>
#include <vector>

#include "source.hpp"
#include "syntax.hpp"

namespace streams::simcc {

/// Where a piece of code can run.
enum class Space : std::uint8_t { Host, HostAndDevice, Device, Kernel };

/// Whether code in `space` never runs on the host.
[[nodiscard]] constexpr bool is_device_only(Space space) {
  return space == Space::Device || space == Space::Kernel;
}

/// The definition of a `__global__` or `__device__` function.
struct DeviceFunction {
  Position specifier = 0;
  FunctionShape shape;
  Space space = Space::Device;
};

/// Which parts of a translation unit are device code.
struct Outline {
  std::vector<DeviceFunction> functions;
  std::vector<Position> variables;  ///< A specifier of each declaration of CUDA variables.
  std::vector<Space> spaces;        ///< Of each token. Outside function bodies it is Host.
};

/// Finds the device code, and erases the specifiers that mark it.
[[nodiscard]] Outline read_outline(Source& source);

/// Turns `kernel<<<configuration>>>(arguments)` into `(configure(...), kernel(arguments))`.
void rewrite_launches(Source& source, const Outline& outline);

/// Turns each kernel into a host function that launches its former body.
void rewrite_kernels(Source& source, const Outline& outline);

/// Gives `__shared__` variables their storage, and declares them and the others to the runtime.
void rewrite_variables(Source& source, const Outline& outline);

/// Redirects `printf`, `assert`, `clock` and inline PTX in device code, and refuses what the
/// simulator cannot run there.
void rewrite_device_calls(Source& source, const Outline& outline);

/// Makes loops and device functions count their arithmetic, and lets waiting loops skip ahead.
void count_work(Source& source, const Outline& outline);

/// The cost of the operators and math calls in `span`, outside any loops that it holds.
[[nodiscard]] std::uint32_t operations_in(const Source& source, const Outline& outline, Span span);

/// The same for some tokens of one device function, in a GPU's instructions.
[[nodiscard]] std::uint32_t instructions_in(const Source& source, const Outline& outline,
                                            const std::vector<Position>& tokens);

}  // namespace streams::simcc
