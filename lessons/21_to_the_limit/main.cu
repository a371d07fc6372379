/// @file
/// Lesson 21: how close to the link's floor can lesson 06's job get?
// clang-format off
/// Build: nvcc -O2 -Icommon/lab/include -Icommon/pipeline/include lessons/21_to_the_limit/main.cu -o lesson21
// clang-format on

#include <lab/lab.hpp>
#include <numeric>
#include <pipeline/pipeline.hpp>

namespace {

struct Arrays {
  int *a, *b, *c;
  [[nodiscard]] Arrays from(std::size_t first) const { return {a + first, b + first, c + first}; }
};

// c = (a + b) / 2, four ints a thread: wide loads make the best use of the link in zero-copy.
__global__ void average(const int* a, const int* b, int* c, std::size_t count) {
  const std::size_t i = 4 * ((std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x);
  if (i + 4 > count) {
    for (std::size_t last = i; last < count; ++last) c[last] = (a[last] + b[last]) / 2;
    return;
  }
  const int4 p = *reinterpret_cast<const int4*>(a + i);
  const int4 q = *reinterpret_cast<const int4*>(b + i);
  *reinterpret_cast<int4*>(c + i) =
      make_int4((p.x + q.x) / 2, (p.y + q.y) / 2, (p.z + q.z) / 2, (p.w + q.w) / 2);
}

void launch(const int* a, const int* b, int* c, std::size_t count, cudaStream_t stream) {
  average<<<lab::blocks_for(count, 4 * 256), 256, 0, stream>>>(a, b, c, count);
}

struct Job {
  std::size_t size;
  Arrays device;
  lab::Stream up{cudaStreamNonBlocking}, compute{cudaStreamNonBlocking},
      down{cudaStreamNonBlocking};
  lab::Event uploaded{cudaEventDisableTiming}, computed{cudaEventDisableTiming};

  //! [stages]
  // One chunk for each of `shares`, sized in proportion, through one stream for each stage.
  void in_stages(Arrays host, const std::vector<std::size_t>& shares) const {
    const std::size_t total = std::accumulate(shares.begin(), shares.end(), std::size_t{0});
    const std::size_t unit = 64 * std::size_t{lab::blocks_for(size, 64 * total)};  // Aligned.
    for (std::size_t i = 0, first = 0; first < size; first += shares[i++] * unit) {
      const std::size_t count = std::min(shares[i] * unit, size - first);
      const std::size_t bytes = count * sizeof(int);
      const Arrays here = host.from(first);
      const Arrays there = device.from(first);
      CUDA_CHECK(cudaMemcpyAsync(there.a, here.a, bytes, cudaMemcpyHostToDevice, up.get()));
      CUDA_CHECK(cudaMemcpyAsync(there.b, here.b, bytes, cudaMemcpyHostToDevice, up.get()));
      CUDA_CHECK(cudaEventRecord(uploaded.get(), up.get()));
      CUDA_CHECK(cudaStreamWaitEvent(compute.get(), uploaded.get()));
      launch(there.a, there.b, there.c, count, compute.get());
      CUDA_CHECK(cudaEventRecord(computed.get(), compute.get()));
      CUDA_CHECK(cudaStreamWaitEvent(down.get(), computed.get()));
      CUDA_CHECK(cudaMemcpyAsync(here.c, there.c, bytes, cudaMemcpyDeviceToHost, down.get()));
    }
    CUDA_CHECK(cudaStreamSynchronize(down.get()));
  }
  void equal(Arrays host) const { in_stages(host, std::vector<std::size_t>(20, 1)); }
  void shrinking(Arrays host) const { in_stages(host, {24, 20, 14, 9, 6, 4, 2, 1}); }
  //! [stages]

  //! [zero_copy]
  void zero_copy(Arrays pinned) const {
    launch(pinned.a, pinned.b, pinned.c, size, compute.get());  // Host addresses!
    CUDA_CHECK(cudaStreamSynchronize(compute.get()));
  }
  //! [zero_copy]

  //! [registered]
  void registered(Arrays host) const {
    const auto arrays = {host.a, host.b, host.c};
    for (int* array : arrays) CUDA_CHECK(cudaHostRegister(array, size * sizeof(int), 0));
    shrinking(host);
    for (int* array : arrays) CUDA_CHECK(cudaHostUnregister(array));
  }
  //! [registered]

  //! [library]
  pipeline::Report with(pipeline::Pipeline& pipe, Arrays host) const {
    const auto on_chunk = [](pipeline::Chunk chunk, const int* a, const int* b, int* c) {
      launch(a, b, c, chunk.count, chunk.stream);
    };
    return pipe.run(size, on_chunk, pipeline::in(host.a), pipeline::in(host.b),
                    pipeline::out(host.c));
  }
  //! [library]
};

void compare(lab::Lesson& lesson, const Job& job, Arrays pinned, Arrays pageable,
             const std::vector<int>& expected, const lab::Check& poison_device) {
  pipeline::Pipeline pipe;
  while (!job.with(pipe, pinned).tuned) {  // The library learns from its first few runs.
  }
  lesson.section("From pinned memory");
  lesson.check_after_each_run(poison_device);
  lesson.check_after_each_run(lab::expect_pinned(lesson, pinned.c, expected));
  const auto equal = lesson.variant("20 equal chunks", [&] { job.equal(pinned); });
  const auto shrinking = lesson.variant("8 shrinking chunks", [&] { job.shrinking(pinned); });
  const auto zero_copy = lesson.variant("zero-copy", [&] { job.zero_copy(pinned); });
  const auto library = lesson.variant("library, pinned", [&] { job.with(pipe, pinned); });
  const std::size_t bytes = job.size * sizeof(int);
  lab::Link link(lesson, {{job.device.a, pinned.a, bytes}, {job.device.b, pinned.b, bytes}},
                 {{pinned.c, job.device.c, bytes}});
  link.allow_for_zero_copy();
  const auto claim = [&](const char* text, const lab::Claim& what) {
    lesson.claim(text, what.only_if(job.size >= 1U << 24U, "needs at least 2^24 elements")
                           .only_if(lesson.device().copy_engines >= 2, "needs two copy engines"));
  };
  claim("shrinking chunks beat equal ones", lab::faster(shrinking, equal, 1.01));
  claim("they reach the link's floor", link.near_floor(shrinking, 1.05));
  claim("zero-copy comes close with no chunks at all", link.near_floor(zero_copy, 1.3));
  claim("the library reaches the floor by itself", link.near_floor(library, 1.05));
  claim("nothing beats the hard bound", lab::no_faster(library, link.hard_bound(), 0.02));

  lesson.section("From pageable memory");
  lesson.check_after_each_run(poison_device);
  lesson.check_after_each_run(lab::expect_on_host(pageable.c, expected));
  const auto plain = lesson.variant("shrinking, pageable", [&] { job.shrinking(pageable); });
  lesson.variant("registered for the job", [&] { job.registered(pageable); }).without_timeline();
  const auto staged = lesson.variant("library, pageable", [&] { job.with(pipe, pageable); });
  claim("staging by many threads beats the driver's",
        lab::faster(staged, plain.without_timeline(), 1.5)
            .only_if(lesson.device().host_threads >= 8, "needs at least 8 host threads"));
}

void teach(lab::Lesson& lesson) {
  const std::size_t size = lesson.size();
  const std::size_t stride = (size + 2047) / 1024 * 1024;  // Aligned arrays that share no page.
  const auto thirds = [stride](int* all) { return Arrays{all, all + stride, all + (2 * stride)}; };
  std::vector<int> pageable = lab::make_input(2 * stride, 1);
  pageable.resize(3 * stride);
  const lab::PinnedBuffer<int> pinned(3 * stride);
  const lab::DeviceBuffer<int> device(3 * stride);
  std::copy_n(pageable.data(), 2 * stride, pinned.data());
  std::vector<int> expected(size);
  for (std::size_t i = 0; i < size; ++i) expected[i] = (pageable[i] + pageable[stride + i]) / 2;
  compare(lesson, {size, thirds(device.data())}, thirds(pinned.data()), thirds(pageable.data()),
          expected, lab::poison(device));
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(
      argc, argv,
      {"21_to_the_limit", "How close to the link's floor can lesson 06's job get?",
       lab::elements(20U << 20U, 8 * sizeof(int), 9 * sizeof(int))},
      teach);
}
