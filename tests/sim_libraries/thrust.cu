/// @file
/// Thrust's results, beside the standard library's, and what each call waits for.

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>
#include <thrust/universal_vector.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "streams.cuh"

namespace {

using cases::Waits;
using cases::what_waits;
using Host = std::vector<int>;
using Device = thrust::device_vector<int>;

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

struct Twice {
  __host__ __device__ int operator()(int x) const { return 2 * x; }
};

struct ByLastDigit {
  __host__ __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

Host fetched(const Device& values, Device::const_iterator end) {
  Host host(end - values.begin());
  thrust::copy(values.begin(), end, host.begin());
  return host;
}

Host fetched(const Device& values) { return fetched(values, values.end()); }

void vectors() {
  Device values(4, 5);
  values[1] = 7;
  values[2] = values[1];
  values.push_back(9);
  auto last = values[4];
  values[0].swap(last);
  const thrust::host_vector<int> host = values;
  REQUIRE(Host(host.begin(), host.end()) == Host{9, 7, 7, 5, 5});

  thrust::universal_vector<int> managed(3, 4);
  thrust::universal_host_pinned_vector<int> pinned(3);
  thrust::transform(thrust::device, managed.begin(), managed.end(), pinned.begin(), Twice{});
  REQUIRE(pinned[2] == 8 && managed[2] == 4);
  cudaPointerAttributes attributes{};
  cudaPointerGetAttributes(&attributes, pinned.data().get());
  REQUIRE(attributes.type == cudaMemoryTypeHost);
}

struct Exchange {
  template <class Pair>
  __device__ void operator()(Pair pair) const {
    const int first = thrust::get<0>(pair);
    thrust::get<0>(pair) = thrust::get<1>(pair);
    thrust::get<1>(pair) = first;
  }
};

__global__ void total_in_one_thread(thrust::device_ptr<int> values) {
  values[0] = thrust::reduce(thrust::device, values, values + 3);
}

void in_device_code() {
  Device one(Host{1, 2, 3});
  Device other(Host{4, 5, 6});
  thrust::for_each_n(thrust::make_zip_iterator(one.begin(), other.begin()), 3, Exchange{});
  total_in_one_thread<<<1, 1>>>(one.data());
  REQUIRE(fetched(one) == Host{15, 5, 6} && fetched(other) == Host{1, 2, 3});
}

struct IsWithinOneSigma {
  __device__ bool operator()(int index) const {
    thrust::default_random_engine engine;
    engine.discard(index);
    return fabsf(thrust::normal_distribution<float>()(engine)) < 1;
  }
};

void normal_numbers() {
  const thrust::counting_iterator<int> first(0);
  const auto within = thrust::count_if(thrust::device, first, first + 10'000, IsWithinOneSigma{});
  REQUIRE(within > 6'680 && within < 6'980);  // 68.3%, give or take three standard errors
}

void reductions() {
  const Host host = cases::scrambled(10'000);
  const Device values(host);
  const int sum = std::accumulate(host.begin(), host.end(), 0);
  REQUIRE(thrust::reduce(values.begin(), values.end()) == sum);
  REQUIRE(thrust::reduce(values.begin(), values.begin(), 3) == 3);
  REQUIRE(thrust::transform_reduce(values.begin(), values.end(), Twice{}, 1, thrust::plus<int>{}) ==
          1 + (2 * sum));
  REQUIRE(thrust::count_if(values.begin(), values.end(), IsOdd{}) ==
          std::count_if(host.begin(), host.end(), IsOdd{}));
  REQUIRE(thrust::find(values.begin(), values.end(), host[5000]) - values.begin() ==
          std::find(host.begin(), host.end(), host[5000]) - host.begin());
  REQUIRE(thrust::max_element(values.begin(), values.end()) - values.begin() ==
          std::max_element(host.begin(), host.end()) - host.begin());
  REQUIRE(*thrust::minmax_element(values.begin(), values.end()).first ==
          *std::min_element(host.begin(), host.end()));
}

void scans() {
  Host host = cases::scrambled(10'000);
  Device values(host);
  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  Host expected(host.size());
  std::inclusive_scan(host.begin(), host.end(), expected.begin());
  REQUIRE(fetched(values) == expected);
  thrust::adjacent_difference(values.begin(), values.end(), values.begin());
  REQUIRE(fetched(values) == host);
  thrust::exclusive_scan(values.begin(), values.end(), values.begin(), 5);
  std::exclusive_scan(host.begin(), host.end(), expected.begin(), 5);
  REQUIRE(fetched(values) == expected);
}

void sorts() {
  for (const int count : {0, 100, 10'000}) {
    Host host = cases::scrambled(count);
    Device values(host);
    thrust::stable_sort(values.begin(), values.end(), ByLastDigit{});
    std::stable_sort(host.begin(), host.end(), ByLastDigit{});
    REQUIRE(fetched(values) == host);

    Device doubled(count);
    thrust::transform(values.begin(), values.end(), doubled.begin(), Twice{});
    thrust::sort_by_key(values.begin(), values.end(), doubled.begin());
    std::sort(host.begin(), host.end());
    REQUIRE(fetched(values) == host);
    std::transform(host.begin(), host.end(), host.begin(), Twice{});
    REQUIRE(fetched(doubled) == host);
  }
}

void selections() {
  const Device values(Host{1, 1, 2, 4, 4, 5, 8});
  const Device others(Host{1, 4, 9});
  Device out(10);
  REQUIRE(fetched(out, thrust::copy_if(values.begin(), values.end(), out.begin(), IsOdd{})) ==
          Host{1, 1, 5});
  REQUIRE(fetched(out, thrust::unique_copy(values.begin(), values.end(), out.begin())) ==
          Host{1, 2, 4, 5, 8});
  REQUIRE(fetched(out, thrust::set_difference(values.begin(), values.end(), others.begin(),
                                              others.end(), out.begin())) == Host{1, 2, 4, 5, 8});
  REQUIRE(fetched(out, thrust::lower_bound(values.begin(), values.end(), others.begin(),
                                           others.end(), out.begin())) == Host{0, 3, 7});
  thrust::merge(values.begin(), values.end(), others.begin(), others.end(), out.begin());
  REQUIRE(fetched(out) == Host{1, 1, 1, 2, 4, 4, 4, 5, 8, 9});
  REQUIRE(thrust::stable_partition(out.begin(), out.end(), IsOdd{}) - out.begin() == 5);
  REQUIRE(fetched(out) == Host{1, 1, 1, 5, 9, 2, 4, 4, 4, 8});
  REQUIRE(fetched(out, thrust::remove_if(out.begin(), out.end(), IsOdd{})) == Host{2, 4, 4, 4, 8});
}

void by_key() {
  Device keys(Host{1, 1, 2, 3, 3, 3});
  Device values(Host{1, 2, 3, 4, 5, 6});
  Device out(6);
  Device runs(6);
  thrust::inclusive_scan_by_key(keys.begin(), keys.end(), values.begin(), out.begin());
  REQUIRE(fetched(out) == Host{1, 3, 3, 4, 9, 15});
  thrust::exclusive_scan_by_key(keys.begin(), keys.end(), values.begin(), out.begin(), 10);
  REQUIRE(fetched(out) == Host{10, 11, 10, 10, 14, 19});
  const auto ends =
      thrust::reduce_by_key(keys.begin(), keys.end(), values.begin(), runs.begin(), out.begin());
  REQUIRE(fetched(runs, ends.first) == Host{1, 2, 3} &&
          fetched(out, ends.second) == Host{3, 3, 15});
  REQUIRE(fetched(values, thrust::unique_by_key(keys.begin(), keys.end(), values.begin()).second) ==
          Host{1, 3, 4});
}

void waits() {
  using thrust::cuda::par;
  using thrust::cuda::par_nosync;
  Device values(cases::scrambled(10'000));
  const auto first = values.begin();
  const auto last = values.end();
  REQUIRE(what_waits([&](auto s) { thrust::fill(par.on(s), first, last, 1); }) == Waits::ItsStream);
  REQUIRE(what_waits([&](auto s) { thrust::fill(par_nosync.on(s), first, last, 1); }) ==
          Waits::Nothing);
  // Temporary memory comes from cudaMalloc, or with par_nosync from the stream's pool.
  REQUIRE(what_waits([&](auto s) { thrust::sort(par.on(s), first, last); }) ==
          Waits::OtherStreamsToo);
  REQUIRE(what_waits([&](auto s) { thrust::sort(par_nosync.on(s), first, last); }) ==
          Waits::Nothing);
  REQUIRE(what_waits([&](auto s) { (void)thrust::reduce(par.on(s), first, last); }) ==
          Waits::OtherStreamsToo);
  REQUIRE(what_waits([&](auto s) { (void)thrust::reduce(par_nosync.on(s), first, last); }) ==
          Waits::ItsStream);
}

int fill_then_reduce(cudaStream_t one, cudaStream_t other) {
  Device values(10'000);
  thrust::sequence(thrust::cuda::par_nosync.on(one), values.begin(), values.end());
  return thrust::reduce(thrust::cuda::par.on(other), values.begin(), values.end());
}

void one_stream() {
  cudaStream_t stream = cases::new_stream();
  REQUIRE(fill_then_reduce(stream, stream) == 49'995'000);
}

void two_streams() { fill_then_reduce(cases::new_stream(), cases::new_stream()); }

void host_pointer() {
  Host host(100);
  try {
    thrust::fill(thrust::device, host.data(), host.data() + host.size(), 1);
  } catch (const thrust::system_error& error) {
    std::puts(error.what());
  }
}

}  // namespace

int main(int argc, char** argv) {
  return cases::run(argc, argv,
                    {CASE(vectors), CASE(in_device_code), CASE(normal_numbers), CASE(reductions),
                     CASE(scans), CASE(sorts), CASE(selections), CASE(by_key), CASE(waits),
                     CASE(one_stream), CASE(two_streams), CASE(host_pointer)});
}
