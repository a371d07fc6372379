/// @file
/// Counts the samples of one channel in bins.
#pragma once

#include <sim/library_launch.h>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

struct DeviceHistogram {
  template <class In, class Counter, class Level, class Count>
  static cudaError_t HistogramEven(void* storage, size_t& storage_bytes, In samples,
                                   Counter* histogram, int levels, Level lower, Level upper,
                                   Count items, cudaStream_t stream = nullptr) {
    using Common = std::common_type_t<Level, streams_sim::ValueOf<In>>;
    const auto bin_of = [bins = levels - 1, low = Common(lower),
                         high = Common(upper)](Common sample) {
      if (!(sample >= low && sample < high)) return -1;
      if constexpr (std::is_integral_v<Common>) {
        return static_cast<int>((__int128_t{sample} - low) * bins / (__int128_t{high} - low));
      } else {
        return std::min(bins - 1, static_cast<int>((sample - low) * (bins / (high - low))));
      }
    };
    return count({storage, storage_bytes, stream, static_cast<size_t>(items)}, samples, histogram,
                 levels - 1, bin_of);
  }

  template <class In, class Counter, class Level, class Count>
  static cudaError_t HistogramRange(void* storage, size_t& storage_bytes, In samples,
                                    Counter* histogram, int levels, const Level* bounds,
                                    Count items, cudaStream_t stream = nullptr) {
    const auto bin_of = [=](Level sample) {
      return static_cast<int>(std::upper_bound(bounds, bounds + levels, sample) - bounds) - 1;
    };
    return count({storage, storage_bytes, stream, static_cast<size_t>(items)}, samples, histogram,
                 levels - 1, bin_of);
  }

 private:
  template <class In, class Counter, class BinOf>
  static cudaError_t count(const streams_sim::LibraryCall& call, In samples, Counter* histogram,
                           int bins, BinOf bin_of) {
    if (bins < 1) return cudaErrorInvalidValue;
    auto body = [=, in = streams_sim::unwrapped(samples), items = call.items](void*) {
      std::fill_n(histogram, bins, Counter{});
      for (size_t i = 0; i < items; ++i) {
        const int bin = bin_of(streams_sim::ValueOf<In>(in[i]));
        if (bin >= 0 && bin < bins) ++histogram[bin];
      }
    };
    return streams_sim::launch_whole<DeviceHistogram>(call, body);
  }
};

CUB_NAMESPACE_END
/// @endcond
