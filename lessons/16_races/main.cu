/// @file
/// Lesson 16: what goes wrong when one wait is missing?
/// Build: nvcc -O2 -Icommon/lab/include lessons/16_races/main.cu -o lesson16

#include <lab/lab.hpp>

namespace {

constexpr std::size_t count = 1024;
constexpr std::size_t bytes = count * sizeof(int);

__host__ __device__ int answer(std::size_t index) { return static_cast<int>(index * index); }

//! [late]
// It writes late, so that anything which fails to wait for it comes too early in every run.
__global__ void produce(int* answers, lab::WorkTime delay) {
  lab::spin_for(delay);
  for (std::size_t i = threadIdx.x; i < count; i += blockDim.x) answers[i] = answer(i);
}
//! [late]

// Each race is one function, and `fixed` adds the one line that it lacks.
struct Races {
  lab::WorkTime delay;
  lab::Stream first{cudaStreamNonBlocking};
  lab::Stream second{cudaStreamNonBlocking};
  lab::Event event{cudaEventDisableTiming};
  lab::DeviceBuffer<int> answers{count};
  lab::DeviceBuffer<int> uploaded{2 * count};
  lab::PinnedBuffer<int> pinned{count};

  //! [forgotten_sync]
  void read_on_the_host(int* result, bool fixed) const {
    produce<<<1, 32, 0, first.get()>>>(answers.data(), delay);
    CUDA_CHECK(
        cudaMemcpyAsync(pinned.data(), answers.data(), bytes, cudaMemcpyDeviceToHost, first.get()));
    if (fixed) CUDA_CHECK(cudaStreamSynchronize(first.get()));
    std::copy_n(pinned.data(), count, result);
    CUDA_CHECK(cudaDeviceSynchronize());  // Too late to help.
  }
  //! [forgotten_sync]

  //! [missing_wait]
  void download_in_another_stream(bool fixed) const {
    produce<<<1, 32, 0, first.get()>>>(answers.data(), delay);
    CUDA_CHECK(cudaEventRecord(event.get(), first.get()));
    if (fixed) CUDA_CHECK(cudaStreamWaitEvent(second.get(), event.get()));
    CUDA_CHECK(cudaMemcpyAsync(pinned.data(), answers.data(), bytes, cudaMemcpyDeviceToHost,
                               second.get()));
    CUDA_CHECK(cudaDeviceSynchronize());
  }
  //! [missing_wait]

  //! [early_reuse]
  // Sends a pageable array up in two halves, through one pinned buffer.
  void upload_in_halves(const int* input, bool fixed) const {
    produce<<<1, 32, 0, first.get()>>>(answers.data(), delay);  // The stream is still busy.
    for (const std::size_t at : {std::size_t{0}, count}) {
      if (fixed && at > 0) CUDA_CHECK(cudaEventSynchronize(event.get()));
      std::copy_n(input + at, count, pinned.data());
      CUDA_CHECK(cudaMemcpyAsync(uploaded.data() + at, pinned.data(), bytes, cudaMemcpyHostToDevice,
                                 first.get()));
      CUDA_CHECK(cudaEventRecord(event.get(), first.get()));
    }
    CUDA_CHECK(cudaDeviceSynchronize());
  }
  //! [early_reuse]
};

void teach(lab::Lesson& lesson) {
  const Races races{lesson.kernel_time()};
  const std::vector<int> input = lab::make_input(2 * count, 1);
  std::vector<int> result(count);
  std::vector<int> expected(count);
  for (std::size_t i = 0; i < count; ++i) expected[i] = answer(i);

  // The lesson fails if a fixed twin is ever wrong, and also if a broken one is not caught.
  const auto twins = [&](const std::string& fault, const std::string& fix, const lab::Check& check,
                         const std::function<void(bool)>& run) {
    lesson.check_after_each_run(lab::poison(races.answers));
    lesson.check_after_each_run({[&] { std::fill_n(races.pinned.data(), count, -1); }, {}});
    lesson.check_after_each_run(check);
    const auto broken = lesson.variant(fault, [=] { run(false); }).role(lab::Role::expected_wrong);
    const auto fixed = lesson.variant(fix, [=] { run(true); });
    lesson.claim("the " + fault + " saves no time", lab::no_faster(broken, fixed, 0.1));
  };

  lesson.section("The host reads a download");
  twins("forgotten sync", "with the sync", lab::expect_on_host(result.data(), expected),
        [&](bool fixed) { races.read_on_the_host(result.data(), fixed); });

  lesson.section("One stream reads what another writes");
  twins("missing wait", "with the wait", lab::expect_on_host(races.pinned.data(), expected),
        [&](bool fixed) { races.download_in_another_stream(fixed); });

  lesson.section("The host refills the buffer of an upload");
  twins("early reuse", "reuse after the event", lab::expect_on_device(races.uploaded.data(), input),
        [&](bool fixed) { races.upload_in_halves(input.data(), fixed); });
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(argc, argv,
                         {"16_races", "What goes wrong when one wait is missing?",
                          lab::Size{"microseconds of delay", 20'000, 5000, 100'000}},
                         teach);
}
