/// @file
/// Lesson 17: managed memory needs no copies, so what does it cost instead?
/// Build: nvcc -O2 -Icommon/lab/include lessons/17_managed_prefetch/main.cu -o lesson17

#include <lab/lab.hpp>
#include <memory>

namespace {

constexpr int gpu = 0;
constexpr int cpu = cudaCpuDeviceId;

__global__ void triple(int* data, std::size_t count) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < count) data[i] *= 3;
}

void launch(int* data, std::size_t count, cudaStream_t stream) {
  triple<<<lab::blocks_for(count, 256), 256, 0, stream>>>(data, count);
}

//! [prefetch]
// Queues a move of managed memory to `place`: a GPU's number, or cudaCpuDeviceId.
void prefetch(const int* data, std::size_t count, int place, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
  const cudaMemLocation location = place == cpu ? cudaMemLocation{cudaMemLocationTypeHost, 0}
                                                : cudaMemLocation{cudaMemLocationTypeDevice, place};
  CUDA_CHECK(cudaMemPrefetchAsync(data, count * sizeof(int), location, 0, stream));
#else
  CUDA_CHECK(cudaMemPrefetchAsync(data, count * sizeof(int), place, stream));
#endif
}
//! [prefetch]

// Every variant starts with its data on the host, triples it on the GPU, and reads it on the host.
//! [on_demand]
void on_demand(int* managed, std::vector<int>& result, cudaStream_t stream) {
  launch(managed, result.size(), stream);  // The pages go up as the kernel touches them...
  CUDA_CHECK(cudaStreamSynchronize(stream));
  std::copy_n(managed, result.size(), result.data());  // ...and come back as the host does.
}
//! [on_demand]

//! [prefetched]
void prefetched(int* managed, std::vector<int>& result, const lab::Streams& streams,
                std::size_t pieces) {
  const auto chunks = lab::split(result.size(), pieces);
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    const auto [first, count] = chunks[i];
    prefetch(managed + first, count, gpu, streams[i].get());
    launch(managed + first, count, streams[i].get());
    prefetch(managed + first, count, cpu, streams[i].get());
  }
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    const auto [first, count] = chunks[i];
    CUDA_CHECK(cudaStreamSynchronize(streams[i].get()));  // A prefetch is no substitute for this.
    std::copy_n(managed + first, count, result.data() + first);
  }
}
//! [prefetched]

// The control: no managed memory at all.
void copied(int* pinned, int* device, std::vector<int>& result, cudaStream_t stream) {
  const std::size_t bytes = result.size() * sizeof(int);
  CUDA_CHECK(cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyHostToDevice, stream));
  launch(device, result.size(), stream);
  CUDA_CHECK(cudaMemcpyAsync(pinned, device, bytes, cudaMemcpyDeviceToHost, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
  std::copy_n(pinned, result.size(), result.data());
}

void teach(lab::Lesson& lesson) {
  const std::size_t size = lesson.size();
  //! [allocate]
  int on_demand_paging = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&on_demand_paging, cudaDevAttrConcurrentManagedAccess, gpu));
  lab::skip_unless(on_demand_paging != 0,
                   "this system cannot move managed pages on demand (Windows and WSL cannot)");
  int* managed = nullptr;
  CUDA_CHECK(cudaMallocManaged(&managed, size * sizeof(int)));
  const std::unique_ptr<int, decltype(&cudaFree)> owner(managed, cudaFree);
  //! [allocate]
  const lab::PinnedBuffer<int> pinned(size);
  const lab::DeviceBuffer<int> device(size);
  const auto streams = lab::make_streams(4, cudaStreamNonBlocking);

  const std::vector<int> input = lab::make_input(size, 1);
  std::vector<int> result(size);
  std::vector<int> expected = input;
  for (int& value : expected) value *= 3;
  lesson.check_after_each_run(lab::expect_on_host(result.data(), expected));
  // Writing the input before each run also brings every managed page back to the host.
  const auto add = [&](const char* name, int* data, const std::function<void()>& run) {
    return lesson.variant(name, run).before([&, data] { std::copy_n(input.data(), size, data); });
  };
  cudaStream_t stream = streams[0].get();
  const auto faults = add("page faults", managed, [&] { on_demand(managed, result, stream); });
  const auto whole = add("prefetched", managed, [&] { prefetched(managed, result, streams, 1); });
  const auto chunked =
      add("prefetched in 4 chunks", managed, [&] { prefetched(managed, result, streams, 4); });
  const auto copies = add("pinned, with copies", pinned.data(),
                          [&] { copied(pinned.data(), device.data(), result, stream); });

  const auto beats_faults = [&](lab::Variant variant) {
    return lab::faster(variant, faults, 1.3)
        .only_if(size >= 1U << 22U, "needs at least 2^22 elements")
        .may_fail_if("the CPU and the GPU share their memory, so no page has to move");
  };
  lesson.claim("prefetching beats page faults", beats_faults(whole));
  lesson.claim("so does prefetching in chunks", beats_faults(chunked));
  lesson.claim("so do plain copies", beats_faults(copies));
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(
      argc, argv,
      {"17_managed_prefetch", "Managed memory needs no copies, so what does it cost instead?",
       lab::elements(8U << 20U, 2 * sizeof(int), 5 * sizeof(int))},
      teach);
}
