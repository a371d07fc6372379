/// @file
/// Maps one or more sequences to another.
#pragma once

#include <sim/library_launch.h>
#include <cuda/std/tuple>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

struct DeviceTransform {
  template <class... In, class Out, class Count, class Function>
  static cudaError_t Transform(::cuda::std::tuple<In...> inputs, Out output, Count items,
                               Function function, cudaStream_t stream = nullptr) {
    const auto launch = [&](auto... in) {
      return apply(items, function, stream, streams_sim::unwrapped(output),
                   streams_sim::unwrapped(in)...);
    };
    return ::cuda::std::apply(launch, inputs);
  }

  template <class In, class Out, class Count, class Function>
  static cudaError_t Transform(In input, Out output, Count items, Function function,
                               cudaStream_t stream = nullptr) {
    return apply(items, function, stream, streams_sim::unwrapped(output),
                 streams_sim::unwrapped(input));
  }

 private:
  template <class Function, class Out, class... In>
  static cudaError_t apply(size_t items, Function function, cudaStream_t stream, Out out,
                           In... in) {
    return streams_sim::launch_for_each<DeviceTransform>(items, stream, [=](size_t i) mutable {
      out[i] = function(thrust::raw_reference_cast(in[i])...);
    });
  }
};

// What Thrust calls.
namespace detail::transform {

enum class requires_stable_address { no, yes };

template <requires_stable_address, class Count, class Inputs, class Out, class Function>
struct dispatch_t {
  static cudaError_t dispatch(Inputs inputs, Out output, Count items, Function function,
                              cudaStream_t stream) {
    return DeviceTransform::Transform(inputs, output, items, function, stream);
  }
};

}  // namespace detail::transform

CUB_NAMESPACE_END
/// @endcond
