/// @file
/// Keeps some items of a sequence, in their order.
#pragma once

#include <cub/device/dispatch/dispatch_select_if.cuh>
#include <cuda/std/functional>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

struct DeviceSelect {
  template <class In, class Flags, class Out, class CountOut, class Predicate>
  static cudaError_t FlaggedIf(void* storage, size_t& storage_bytes, In input, Flags flags,
                               Out output, CountOut count, long long items, Predicate predicate,
                               cudaStream_t stream = nullptr) {
    return DispatchSelectIf<In, Flags, Out, CountOut, Predicate, NullType, long long,
                            SelectImpl::Select>::Dispatch(storage, storage_bytes, input, flags,
                                                          output, count, predicate, {}, items,
                                                          stream);
  }

  template <class In, class Flags, class Out, class CountOut>
  static cudaError_t Flagged(void* storage, size_t& storage_bytes, In input, Flags flags,
                             Out output, CountOut count, long long items,
                             cudaStream_t stream = nullptr) {
    return FlaggedIf(storage, storage_bytes, input, flags, output, count, items, NullType{},
                     stream);
  }

  template <class In, class Out, class CountOut, class Predicate>
  static cudaError_t If(void* storage, size_t& storage_bytes, In input, Out output, CountOut count,
                        long long items, Predicate predicate, cudaStream_t stream = nullptr) {
    return FlaggedIf(storage, storage_bytes, input, none, output, count, items, predicate, stream);
  }

  template <class In, class Out, class CountOut>
  static cudaError_t Unique(void* storage, size_t& storage_bytes, In input, Out output,
                            CountOut count, long long items, cudaStream_t stream = nullptr) {
    return UniqueByKey(storage, storage_bytes, input, none, output, none, count, items, stream);
  }

  template <class Keys, class Values, class KeysOut, class ValuesOut, class CountOut, class Equal,
            class = std::enable_if_t<!std::is_convertible_v<Equal, cudaStream_t>>>
  static cudaError_t UniqueByKey(void* storage, size_t& storage_bytes, Keys keys, Values values,
                                 KeysOut keys_out, ValuesOut values_out, CountOut count,
                                 size_t items, Equal equal, cudaStream_t stream = nullptr) {
    auto body = [=, in = streams_sim::unwrapped(keys),
                 out = streams_sim::unwrapped(keys_out)](void*) mutable {
      size_t kept = 0;
      for (size_t i = 0; i < items; ++kept) {
        streams_sim::ValueOf<Keys> key = in[i];
        out[kept] = key;
        if constexpr (!std::is_same_v<Values, NullType*>)
          values_out[kept] = streams_sim::ValueOf<Values>(values[i]);
        while (++i < items) {
          const streams_sim::ValueOf<Keys> next = in[i];
          if (!equal(std::exchange(key, next), next)) break;
        }
      }
      *count = kept;
    };
    return streams_sim::launch_whole<DeviceSelect>({storage, storage_bytes, stream, items}, body);
  }

  template <class Keys, class Values, class KeysOut, class ValuesOut, class CountOut>
  static cudaError_t UniqueByKey(void* storage, size_t& storage_bytes, Keys keys, Values values,
                                 KeysOut keys_out, ValuesOut values_out, CountOut count,
                                 size_t items, cudaStream_t stream = nullptr) {
    return UniqueByKey(storage, storage_bytes, keys, values, keys_out, values_out, count, items,
                       ::cuda::std::equal_to<>{}, stream);
  }

 private:
  static constexpr NullType* none = nullptr;
};

CUB_NAMESPACE_END
/// @endcond
