/// @file
/// Running totals of a whole sequence.
#pragma once

#include <sim/library_launch.h>
#include <cuda/functional>
#include <cuda/std/functional>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

struct DeviceScan;

enum class ForceInclusive { Yes, No };

/// Thrust calls this too. With NullType for `Initial`, the scan is inclusive.
template <class In, class Out, class Combine, class Initial, class Count, class Total,
          ForceInclusive Force = ForceInclusive::No>
struct DispatchScan {
  static cudaError_t Dispatch(void* storage, size_t& storage_bytes, In input, Out output,
                              Combine combine, Initial initial, Count items, cudaStream_t stream) {
    if (storage != nullptr && items == 0) return cudaSuccess;
    auto body = [=, in = streams_sim::unwrapped(input),
                 out = streams_sim::unwrapped(output)](void*) mutable {
      if constexpr (has_initial) {
        scan(in, out, 0, items, combine, static_cast<typename Initial::value_type>(initial));
      } else {
        const Total first = streams_sim::ValueOf<In>(in[0]);
        out[0] = first;
        scan(in, out, 1, items, combine, first);
      }
    };
    return streams_sim::launch_whole<DeviceScan>(
        {storage, storage_bytes, stream, static_cast<size_t>(items)}, body);
  }

 private:
  static constexpr bool has_initial = !std::is_same_v<Initial, NullType>;

  // Each tile has a total of its own, as on a GPU, so that small floats still count late on.
  template <class From, class To>
  static void scan(From in, To out, size_t i, size_t items, Combine& combine, Total total) {
    while (i < items) {
      const size_t end = std::min(items, i + streams_sim::tile_items);
      const Total before_tile = total;
      for (Total in_tile = streams_sim::ValueOf<In>(in[i]);;) {
        const Total before = std::exchange(total, combine(before_tile, in_tile));
        out[i] = has_initial && Force == ForceInclusive::No ? before : total;
        if (++i == end) break;
        in_tile = combine(in_tile, Total(streams_sim::ValueOf<In>(in[i])));
      }
    }
  }
};

struct DeviceScan {
  template <class In, class Out, class Combine, class Count>
  static cudaError_t InclusiveScan(void* storage, size_t& storage_bytes, In input, Out output,
                                   Combine combine, Count items, cudaStream_t stream = nullptr) {
    using Total = ::cuda::std::__accumulator_t<Combine, streams_sim::ValueOf<In>>;
    return DispatchScan<In, Out, Combine, NullType, Count, Total>::Dispatch(
        storage, storage_bytes, input, output, combine, {}, items, stream);
  }

  template <class In, class Out, class Combine, class T, class Count>
  static cudaError_t ExclusiveScan(void* storage, size_t& storage_bytes, In input, Out output,
                                   Combine combine, T initial, Count items,
                                   cudaStream_t stream = nullptr) {
    using Total = ::cuda::std::__accumulator_t<Combine, streams_sim::ValueOf<In>, T>;
    using Initial = detail::InputValue<T>;
    return DispatchScan<In, Out, Combine, Initial, Count, Total>::Dispatch(
        storage, storage_bytes, input, output, combine, Initial(initial), items, stream);
  }

  template <class In, class Out, class Count, class = std::enable_if_t<std::is_integral_v<Count>>>
  static cudaError_t InclusiveSum(void* storage, size_t& storage_bytes, In input, Out output,
                                  Count items, cudaStream_t stream = nullptr) {
    return InclusiveScan(storage, storage_bytes, input, output, ::cuda::std::plus<>{}, items,
                         stream);
  }

  template <class In, class Out, class Count, class = std::enable_if_t<std::is_integral_v<Count>>>
  static cudaError_t ExclusiveSum(void* storage, size_t& storage_bytes, In input, Out output,
                                  Count items, cudaStream_t stream = nullptr) {
    return ExclusiveScan(storage, storage_bytes, input, output, ::cuda::std::plus<>{},
                         streams_sim::ValueOf<In>{}, items, stream);
  }

  template <class Data>
  static cudaError_t InclusiveSum(void* storage, size_t& storage_bytes, Data data, size_t items,
                                  cudaStream_t stream = nullptr) {
    return InclusiveSum(storage, storage_bytes, data, data, items, stream);
  }

  template <class Data>
  static cudaError_t ExclusiveSum(void* storage, size_t& storage_bytes, Data data, size_t items,
                                  cudaStream_t stream = nullptr) {
    return ExclusiveSum(storage, storage_bytes, data, data, items, stream);
  }
};

CUB_NAMESPACE_END
/// @endcond
