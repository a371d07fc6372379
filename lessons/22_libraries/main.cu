/// @file
/// Lesson 22: does a library call stay in my stream?
/// Build: nvcc -O2 -arch=native -Icommon/lab/include lessons/22_libraries/main.cu -o lesson22

#include <lab/lab.hpp>

#if __has_include(<thrust/for_each.h>)
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>

constexpr int jobs = 4;

// thrust::for_each launches a kernel that calls this for each element of an array.
struct Work {
  lab::WorkTime time;
  __device__ void operator()(int& done) const {
    lab::spin_for(time);  // Stands for real work.
    done = 1;
  }
};

// The first argument of a Thrust call is its policy: it says where the call runs, and how.
void with_no_stream(Work work, int* done) {
  for (int i = 0; i < jobs; ++i) thrust::for_each(thrust::device, done + i, done + i + 1, work);
  CUDA_CHECK(cudaDeviceSynchronize());
}

void with_par(const lab::Streams& streams, Work work, int* done) {
  for (int i = 0; i < jobs; ++i) {
    thrust::for_each(thrust::cuda::par.on(streams[i].get()), done + i, done + i + 1, work);
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}

void with_par_nosync(const lab::Streams& streams, Work work, int* done) {
  for (int i = 0; i < jobs; ++i) {
    thrust::for_each(thrust::cuda::par_nosync.on(streams[i].get()), done + i, done + i + 1, work);
  }
  CUDA_CHECK(cudaDeviceSynchronize());  // The calls did not wait, so we must.
}

void teach(lab::Lesson& lesson) {
  const auto streams = lab::make_streams(jobs, cudaStreamNonBlocking);
  const Work work{lesson.kernel_time()};
  const lab::DeviceBuffer<int> done(jobs);
  lesson.check_after_each_run(lab::expect_on_device(done.data(), std::vector(jobs, 1)));

  const auto plain = lesson.variant("no stream", with_no_stream, work, done.data());
  const auto par = lesson.variant("par.on", with_par, streams, work, done.data());
  const auto nosync = lesson.variant("par_nosync.on", with_par_nosync, streams, work, done.data());
  lesson.claim("a stream alone gains nothing", lab::no_faster(par, plain, 0.1));
  lesson.claim("calls that do not wait overlap", lab::faster(nosync, par, 2.5));
}
#else
void teach(lab::Lesson& /*lesson*/) {
  lab::skip("Thrust's headers are missing; docs/simulator-libraries.md says how to get them");
}
#endif

int main(int argc, char** argv) {
  const char* question = "Does a library call stay in my stream?";
  return lab::run_lesson(argc, argv, {"22_libraries", question, lab::kernel_microseconds(2000)},
                         teach);
}
