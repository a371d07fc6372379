/// @file
/// Parts a sequence by flags, a predicate or both, for CUB and Thrust.
#pragma once

#include <sim/library_launch.h>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

struct DeviceSelect;

enum class SelectImpl { Select, SelectPotentiallyInPlace, Partition };

namespace detail::select {

template <class Selected, class Rejected>
struct partition_distinct_output_t {
  Selected selected;
  Rejected rejected;
};

/// A single output gets the rejected items backwards, from its end.
template <class Out, class T>
void put(Out out, bool is_selected, size_t place, size_t items, const T& item) {
  streams_sim::unwrapped(out)[is_selected ? place : items - 1 - place] = item;
}

template <class Selected, class Rejected, class T>
void put(partition_distinct_output_t<Selected, Rejected> out, bool is_selected, size_t place,
         size_t items, const T& item) {
  is_selected ? put(out.selected, true, place, items, item)
              : put(out.rejected, true, place, items, item);
}

}  // namespace detail::select

/// NullType stands for flags or a predicate that are not given.
template <class In, class Flags, class Out, class CountOut, class Predicate, class Equal,
          class Count, SelectImpl Kind>
struct DispatchSelectIf {
  static cudaError_t Dispatch(void* storage, size_t& storage_bytes, In input, Flags flags, Out out,
                              CountOut count, Predicate predicate, Equal /*equal*/, Count items,
                              cudaStream_t stream) {
    auto body = [=, in = streams_sim::unwrapped(input)](void*) mutable {
      Count selected = 0;
      for (Count i = 0; i < items; ++i) {
        const streams_sim::ValueOf<In> item = in[i];
        if (is_selected(predicate, item, flags, i)) {
          detail::select::put(out, true, selected++, items, item);
        } else if constexpr (Kind == SelectImpl::Partition) {
          detail::select::put(out, false, i - selected, items, item);
        }
      }
      *count = selected;
    };
    return streams_sim::launch_whole<DeviceSelect>(
        {storage, storage_bytes, stream, static_cast<size_t>(items)}, body);
  }

 private:
  static bool is_selected(Predicate& predicate, const streams_sim::ValueOf<In>& item, Flags flags,
                          Count i) {
    using Flag = streams_sim::ValueOf<Flags>;
    if constexpr (std::is_same_v<Flag, NullType>) {
      return predicate(item);
    } else if constexpr (std::is_same_v<Predicate, NullType>) {
      return static_cast<bool>(Flag(flags[i]));
    } else {
      return predicate(Flag(flags[i]));
    }
  }
};

CUB_NAMESPACE_END
/// @endcond
