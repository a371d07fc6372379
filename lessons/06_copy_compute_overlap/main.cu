/// @file
/// Lesson 06: how much faster does a job get when its copies and kernels overlap?
/// Build: nvcc -O2 -Icommon/lab/include lessons/06_copy_compute_overlap/main.cu -o lesson06

#include <lab/lab.hpp>

namespace {

constexpr unsigned block_size = 256;

__global__ void average(const int* a, const int* b, int* c, std::size_t count) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < count) c[i] = (a[i] + b[i]) / 2;
}

struct Arrays {
  int *a, *b, *c;
};

// The job is c = (a + b) / 2. Each of its three steps works on one chunk, in one stream.
struct Job {
  Arrays host, device;
  std::size_t size;

  //! [steps]
  void upload(lab::Chunk chunk, cudaStream_t stream) const {
    const std::size_t at = chunk.first;
    const std::size_t bytes = chunk.count * sizeof(int);
    CUDA_CHECK(cudaMemcpyAsync(device.a + at, host.a + at, bytes, cudaMemcpyHostToDevice, stream));
    CUDA_CHECK(cudaMemcpyAsync(device.b + at, host.b + at, bytes, cudaMemcpyHostToDevice, stream));
  }
  void compute(lab::Chunk chunk, cudaStream_t stream) const {
    const std::size_t at = chunk.first;
    average<<<lab::blocks_for(chunk.count, block_size), block_size, 0, stream>>>(
        device.a + at, device.b + at, device.c + at, chunk.count);
  }
  void download(lab::Chunk chunk, cudaStream_t stream) const {
    const std::size_t at = chunk.first;
    const std::size_t bytes = chunk.count * sizeof(int);
    CUDA_CHECK(cudaMemcpyAsync(host.c + at, device.c + at, bytes, cudaMemcpyDeviceToHost, stream));
  }
  //! [steps]
};

void all_at_once(const Job& job, cudaStream_t stream) {
  job.upload({0, job.size}, stream);
  job.compute({0, job.size}, stream);
  job.download({0, job.size}, stream);
  CUDA_CHECK(cudaStreamSynchronize(stream));
}

//! [depth_first]
// Chunk by chunk. A chunk's steps share a stream, which keeps them in order.
void depth_first(const Job& job, const lab::Streams& streams, std::size_t pieces) {
  const auto chunks = lab::split(job.size, pieces);
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    cudaStream_t stream = streams[i % streams.size()].get();
    job.upload(chunks[i], stream);
    job.compute(chunks[i], stream);
    job.download(chunks[i], stream);
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
//! [depth_first]

//! [breadth_first]
// Step by step: the same work in the same streams, issued in another order.
void breadth_first(const Job& job, const lab::Streams& streams) {
  const auto chunks = lab::split(job.size, streams.size());
  for (std::size_t i = 0; i < chunks.size(); ++i) job.upload(chunks[i], streams[i].get());
  for (std::size_t i = 0; i < chunks.size(); ++i) job.compute(chunks[i], streams[i].get());
  for (std::size_t i = 0; i < chunks.size(); ++i) job.download(chunks[i], streams[i].get());
  CUDA_CHECK(cudaDeviceSynchronize());
}
//! [breadth_first]

void compare(lab::Lesson& lesson, const Job& pageable, const Job& pinned,
             const std::vector<int>& expected, const lab::Check& poison_device) {
  const auto streams = lab::make_streams(20, cudaStreamNonBlocking);
  const lab::Check pinned_is_right = lab::expect_pinned(lesson, pinned.host.c, expected);
  const auto add = [&](const std::string& name, const std::function<void()>& run) {
    return lesson.variant(name, run).checks(poison_device).checks(pinned_is_right);
  };
  lesson.share_warm_up();
  const auto naive =
      lesson.variant("pageable, default stream", [&] { all_at_once(pageable, nullptr); });
  naive.checks(poison_device).checks(lab::expect_on_host(pageable.host.c, expected));
  const auto serial = add("pinned, 1 stream", [&] { all_at_once(pinned, streams[0].get()); });
  const auto overlapped = add("pinned, 20 streams", [&] { depth_first(pinned, streams, 20); });
  add("20 streams, breadth-first", [&] { breadth_first(pinned, streams); });

  lesson.section("Fewer or more than 20 chunks, depth-first");
  std::vector<lab::Variant> sweep{overlapped};
  for (const std::size_t pieces : {4U, 10U, 80U, 2560U}) {
    const auto run = [&, pieces] { depth_first(pinned, streams, pieces); };
    sweep.push_back(add(lab::count_of(pieces, "chunk"), run).without_timeline());
  }
  const auto [host, device, size] = pinned;
  const std::size_t bytes = size * sizeof(int);
  const lab::Link link(lesson, {{device.a, host.a, bytes}, {device.b, host.b, bytes}},
                       {{host.c, device.c, bytes}});

  const auto best = lesson.fastest(sweep);
  const auto claim = [&](const char* text, const lab::Claim& what) {
    lesson.claim(text, what.only_if(pinned.size >= 1U << 24U, "needs at least 2^24 elements"));
  };
  // Overlap can only hide what the link's floor leaves room for: ask for half of that.
  const double room = lesson.ratio(serial, link.floor());
  claim("pinned memory beats pageable memory", lab::faster(serial, naive, 1.1));
  claim("20 streams beat one", lab::faster(overlapped, serial, (1 + room) / 2)
                                   .only_if(room > 1.2, "this link gains little from overlap"));
  claim("the best chunking comes close to the link's floor", link.near_floor(best, 1.25));
  claim("nothing beats the link's hard bound", lab::no_faster(best, link.hard_bound(), 0.02));
  claim("too many chunks lose", lab::faster(best, sweep.back(), 1.1)
                                    .only_if(size <= 1U << 25U, "the chunks are still large"));
}

void teach(lab::Lesson& lesson) {
  const std::size_t size = lesson.size();
  std::vector<int> a = lab::make_input(size, 1);
  std::vector<int> b = lab::make_input(size, 2);
  std::vector<int> c(size);
  std::vector<int> expected(size);
  for (std::size_t i = 0; i < size; ++i) expected[i] = (a[i] + b[i]) / 2;

  const lab::PinnedBuffer<int> pinned(3 * size);
  const lab::DeviceBuffer<int> device(3 * size);
  const auto thirds = [size](int* all) { return Arrays{all, all + size, all + (2 * size)}; };
  std::copy(a.begin(), a.end(), thirds(pinned.data()).a);
  std::copy(b.begin(), b.end(), thirds(pinned.data()).b);
  compare(lesson, {{a.data(), b.data(), c.data()}, thirds(device.data()), size},
          {thirds(pinned.data()), thirds(device.data()), size}, expected, lab::poison(device));
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(argc, argv,
                         {"06_copy_compute_overlap",
                          "How much faster does a job get when its copies and kernels overlap?",
                          lab::elements(20U << 20U, 4 * sizeof(int), 7 * sizeof(int))},
                         teach);
}
