/// @file
/// Reductions of a whole sequence.
#pragma once

#include <sim/library_launch.h>
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda/std/limits>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

struct DeviceReduce {
  template <class In, class Out, class Count, class Combine, class Map, class T>
  static cudaError_t TransformReduce(void* storage, size_t& storage_bytes, In input, Out output,
                                     Count items, Combine combine, Map map, T initial,
                                     cudaStream_t stream = nullptr) {
    using Mapped = std::decay_t<std::invoke_result_t<Map&, streams_sim::ValueOf<In>>>;
    using Total = ::cuda::std::__accumulator_t<Combine, Mapped, T>;
    auto body = [=, in = streams_sim::unwrapped(input),
                 out = streams_sim::unwrapped(output)](void*) mutable {
      const auto item = [&](size_t i) -> Total { return map(streams_sim::ValueOf<In>(in[i])); };
      const Total total = items == 0
                              ? Total(initial)
                              : Total(combine(initial, fold<Total>(0, items, item, combine)));
      if constexpr (std::is_same_v<decltype(out), Total*> &&
                    std::is_trivially_destructible_v<Total>) {
        memset(static_cast<void*>(out), 0, sizeof total);  // Its padding is downloaded too.
      }
      *out = total;
    };
    return launch(storage, storage_bytes, items, stream, body);
  }

  template <class In, class Out, class Count, class Combine, class T>
  static cudaError_t Reduce(void* storage, size_t& storage_bytes, In input, Out output, Count items,
                            Combine combine, T initial, cudaStream_t stream = nullptr) {
    return TransformReduce(storage, storage_bytes, input, output, items, combine,
                           ::cuda::std::identity{}, initial, stream);
  }

  template <class In, class Out, class Count>
  static cudaError_t Sum(void* storage, size_t& storage_bytes, In input, Out output, Count items,
                         cudaStream_t stream = nullptr) {
    using T = detail::non_void_value_t<Out, streams_sim::ValueOf<In>>;
    return Reduce(storage, storage_bytes, input, output, items, ::cuda::std::plus<>{}, T{}, stream);
  }

  template <class In, class Out, class Count>
  static cudaError_t Min(void* storage, size_t& storage_bytes, In input, Out output, Count items,
                         cudaStream_t stream = nullptr) {
    return Reduce(storage, storage_bytes, input, output, items, ::cuda::minimum<>{},
                  Limits<In>::max(), stream);
  }

  template <class In, class Out, class Count>
  static cudaError_t Max(void* storage, size_t& storage_bytes, In input, Out output, Count items,
                         cudaStream_t stream = nullptr) {
    return Reduce(storage, storage_bytes, input, output, items, ::cuda::maximum<>{},
                  Limits<In>::lowest(), stream);
  }

  template <class In, class Out, class IndexOut>
  static cudaError_t ArgMin(void* storage, size_t& storage_bytes, In input, Out output,
                            IndexOut index, long long items, cudaStream_t stream = nullptr) {
    return launch(
        storage, storage_bytes, items, stream,
        first_best(input, output, index, items, ::cuda::std::less<>{}, Limits<In>::max()));
  }

  template <class In, class Out, class IndexOut>
  static cudaError_t ArgMax(void* storage, size_t& storage_bytes, In input, Out output,
                            IndexOut index, long long items, cudaStream_t stream = nullptr) {
    return launch(
        storage, storage_bytes, items, stream,
        first_best(input, output, index, items, ::cuda::std::greater<>{}, Limits<In>::lowest()));
  }

 private:
  template <class In>
  using Limits = ::cuda::std::numeric_limits<streams_sim::ValueOf<In>>;

  template <class Body>
  static cudaError_t launch(void* storage, size_t& storage_bytes, size_t items, cudaStream_t stream,
                            Body body) {
    streams_sim::LibraryCall call{storage, storage_bytes, stream, items};
    call.keeps_state = items > streams_sim::tile_items;
    return streams_sim::launch_whole<DeviceReduce>(call, body);
  }

  // By halves, since a long running sum of floats loses much more than a GPU's tree does.
  template <class Total, class Item, class Combine>
  static Total fold(size_t begin, size_t end, const Item& item, Combine& combine) {
    constexpr size_t longest_run = 64;
    if (end - begin > longest_run) {
      const size_t middle = begin + ((end - begin) / 2);
      const Total left = fold<Total>(begin, middle, item, combine);
      return combine(left, fold<Total>(middle, end, item, combine));
    }
    Total total = item(begin);
    while (++begin < end) total = combine(total, item(begin));
    return total;
  }

  template <class In, class Out, class IndexOut, class Better, class T>
  static auto first_best(In input, Out output, IndexOut index, long long items, Better better,
                         T if_empty) {
    return [=, in = streams_sim::unwrapped(input)](void*) {
      T best = if_empty;
      long long place = 1;  // what CUB gives for no items
      for (long long i = 0; i < items; ++i) {
        const T item = in[i];
        if (i > 0 && !better(item, best)) continue;
        best = item;
        place = i;
      }
      *output = best;
      *index = place;
    };
  }
};

CUB_NAMESPACE_END
/// @endcond
