/// @file
/// Lesson 20: how do streams and events work across two GPUs?
/// Build: nvcc -O2 -Icommon/lab/include lessons/20_multi_gpu/main.cu -o lesson20

#include <lab/lab.hpp>

namespace {

using namespace std::chrono_literals;

__global__ void solve(int* answers, std::size_t first, std::size_t count, lab::WorkTime length) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (length.nanoseconds > 0) lab::spin_for(length);
  if (i < count) answers[i] = static_cast<int>((first + i) % 1'000'003);
}

std::vector<int> solutions(std::size_t count) {
  std::vector<int> answers(count);
  for (std::size_t i = 0; i < count; ++i) answers[i] = static_cast<int>(i % 1'000'003);
  return answers;
}

//! [worker]
// A stream, an event and some memory. Each belongs to the GPU that was current when it was made.
struct Worker {
  int gpu;
  lab::Stream stream;
  lab::Event done;
  lab::DeviceBuffer<int> memory;
};

Worker make_worker(int gpu, std::size_t size) {
  CUDA_CHECK(cudaSetDevice(gpu));
  return {gpu, lab::Stream(cudaStreamNonBlocking), lab::Event(cudaEventDisableTiming),
          lab::DeviceBuffer<int>(size)};
}
//! [worker]

// Makes the worker's GPU current for one of the harness's checks.
lab::Check on(const Worker& worker, const lab::Check& check) {
  return {[&worker, check] {
            CUDA_CHECK(cudaSetDevice(worker.gpu));
            check.prepare();
            CUDA_CHECK(cudaDeviceSynchronize());
          },
          [&worker, check] {
            CUDA_CHECK(cudaSetDevice(worker.gpu));
            return check.verify ? check.verify() : std::nullopt;
          }};
}

//! [share]
// Each worker solves half of the tasks, a block for each, and downloads its answers.
void share(const Worker& left, const Worker& right, int* answers, std::size_t half) {
  for (const Worker* worker : {&left, &right}) {
    const std::size_t first = worker == &left ? 0 : half;
    CUDA_CHECK(cudaSetDevice(worker->gpu));  // A launch needs its stream's GPU to be current.
    solve<<<half, 1, 0, worker->stream.get()>>>(worker->memory.data(), first, half, 1ms);
    CUDA_CHECK(cudaMemcpyAsync(answers + first, worker->memory.data(), half * sizeof(int),
                               cudaMemcpyDeviceToHost, worker->stream.get()));
  }
  // Wait only when both have their work.
  CUDA_CHECK(cudaStreamSynchronize(left.stream.get()));
  CUDA_CHECK(cudaStreamSynchronize(right.stream.get()));
}
//! [share]

void share_the_work(lab::Lesson& lesson) {
  // A multiprocessor holds at most 32 blocks, so either half fills a GPU at least twice over.
  const auto half = static_cast<std::size_t>(lesson.device().multiprocessors) * 64;
  const Worker first = make_worker(0, half);
  const Worker neighbour = make_worker(0, half);
  const Worker remote = make_worker(1, half);
  const lab::PinnedBuffer<int> answers(2 * half);
  const std::vector<int> expected = solutions(2 * half);

  lesson.section("Two kernels, each of which fills a GPU");
  lesson.check_after_each_run(lab::expect_on_host(answers.data(), expected));
  for (const Worker* worker : {&first, &neighbour, &remote}) {
    lesson.check_after_each_run(on(*worker, lab::poison(worker->memory)));
  }
  const auto one = lesson.variant("1 GPU", [&] { share(first, neighbour, answers.data(), half); });
  const auto two = lesson.variant("2 GPUs", [&] { share(first, remote, answers.data(), half); });
  lesson.claim("two GPUs beat two streams on one",
               lab::faster(two, one, 1.6).may_fail_if("GPU 1 is smaller than GPU 0, or in use"));
}

//! [hand_over]
// One GPU computes an array, and the other fetches it.
void hand_over(const Worker& from, const Worker& to) {
  const std::size_t count = from.memory.size();
  CUDA_CHECK(cudaSetDevice(from.gpu));
  solve<<<1, 1, 0, from.stream.get()>>>(nullptr, 0, 0, 500us);  // Stands for earlier work.
  solve<<<lab::blocks_for(count, 256), 256, 0, from.stream.get()>>>(from.memory.data(), 0, count,
                                                                    0ms);
  CUDA_CHECK(cudaEventRecord(from.done.get(), from.stream.get()));  // Both on the same GPU.

  CUDA_CHECK(cudaSetDevice(to.gpu));
  CUDA_CHECK(cudaStreamWaitEvent(to.stream.get(), from.done.get()));  // This may cross GPUs.
  CUDA_CHECK(cudaMemcpyPeerAsync(to.memory.data(), to.gpu, from.memory.data(), from.gpu,
                                 from.memory.bytes(), to.stream.get()));
  CUDA_CHECK(cudaStreamSynchronize(to.stream.get()));
}
//! [hand_over]

//! [peer_access]
// Access is granted in one direction at a time: from the current GPU to the one named.
void set_peer_access(bool enable) {
  for (const int gpu : {0, 1}) {
    CUDA_CHECK(cudaSetDevice(gpu));
    CUDA_CHECK(enable ? cudaDeviceEnablePeerAccess(1 - gpu, 0)
                      : cudaDeviceDisablePeerAccess(1 - gpu));
  }
}
//! [peer_access]

void move_the_data(lab::Lesson& lesson) {
  const Worker from = make_worker(0, lesson.size());
  const Worker to = make_worker(1, lesson.size());
  const std::vector<int> expected = solutions(lesson.size());
  int there = 0;
  int back = 0;
  CUDA_CHECK(cudaDeviceCanAccessPeer(&there, from.gpu, to.gpu));
  CUDA_CHECK(cudaDeviceCanAccessPeer(&back, to.gpu, from.gpu));
  const bool possible = there != 0 && back != 0;

  lesson.section("GPU 0 computes an array, and GPU 1 fetches it");
  lesson.check_after_each_run(on(from, lab::poison(from.memory)));
  lesson.check_after_each_run(on(to, lab::expect_on_device(to.memory.data(), expected)));
  bool enabled = false;
  const auto add = [&](const char* name, bool enable) {
    return lesson.variant(name, [&] { hand_over(from, to); }).before([&, enable] {
      if (std::exchange(enabled, enable) != enable) set_peer_access(enable);
    });
  };
  const auto staged = add("through the host", false);
  const auto direct = possible ? add("with peer access", true) : staged;
  lesson.claim("peer access shortens the copy",
               lab::faster(direct, staged, 1.1)
                   .only_if(possible, "these two GPUs cannot reach each other's memory")
                   .only_if(lesson.size() >= 1U << 23U, "needs at least 2^23 elements")
                   .may_fail_if("the direct path crosses CPU sockets: see nvidia-smi topo -m"));
}

void teach(lab::Lesson& lesson) {
  lab::skip_unless(lesson.device().count >= 2,
                   "this lesson needs two GPUs and found one; the simulator has two: "
                   "make run LESSON=20 BACKEND=sim");
  share_the_work(lesson);
  move_the_data(lesson);
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(argc, argv,
                         {"20_multi_gpu", "How do streams and events work across two GPUs?",
                          lab::elements(16U << 20U, sizeof(int), 2 * sizeof(int))},
                         teach);
}
