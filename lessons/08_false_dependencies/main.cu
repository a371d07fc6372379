/// @file
/// Lesson 08: can the order of launches matter, when the streams are independent?
/// Build: nvcc -O2 -Icommon/lab/include lessons/08_false_dependencies/main.cu -o lesson08

#include <lab/lab.hpp>

namespace {

// A chain is several kernels in one stream. The chains have nothing to do with each other.
struct Chains {
  const lab::Streams& streams;
  const lab::Marks& marks;
  lab::WorkTime time;
  unsigned length;
};

//! [orders]
// A1 A2 A3 A4  B1 B2 B3 B4 ...
void depth_first(const Chains& chains) {
  for (std::size_t i = 0; i < chains.streams.size(); ++i) {
    for (unsigned step = 0; step < chains.length; ++step) {
      lab::work_for<<<1, 1, 0, chains.streams[i].get()>>>(chains.time, chains.marks.at(i));
    }
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}

// A1 B1 C1 D1  A2 B2 C2 D2 ...
void breadth_first(const Chains& chains) {
  for (unsigned step = 0; step < chains.length; ++step) {
    for (std::size_t i = 0; i < chains.streams.size(); ++i) {
      lab::work_for<<<1, 1, 0, chains.streams[i].get()>>>(chains.time, chains.marks.at(i));
    }
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
//! [orders]

void teach(lab::Lesson& lesson) {
  const auto streams = lab::make_streams(4, cudaStreamNonBlocking);
  const lab::Marks marks(streams.size());
  const Chains chains{streams, marks, lesson.kernel_time(), 4};
  const Chains singles{streams, marks, lesson.kernel_time(), 1};

  //! [queues]
  // CUDA reads this variable once, as it starts, so each value needs a process of its own.
  const auto shared = lab::Process::with_environment("CUDA_DEVICE_MAX_CONNECTIONS", "1");
  const auto separate = lab::Process::with_environment("CUDA_DEVICE_MAX_CONNECTIONS", "32");
  //! [queues]

  lesson.section("Four streams, a chain of four kernels in each");
  lesson.check_after_each_run(marks.expect(streams.size(), chains.length));
  const auto by_depth = [&] { depth_first(chains); };
  const auto by_breadth = [&] { breadth_first(chains); };
  const auto depth_shared = lesson.variant("one queue, depth-first", by_depth).runs_in(shared);
  const auto breadth_shared =
      lesson.variant("one queue, breadth-first", by_breadth).runs_in(shared);
  const auto depth_own = lesson.variant("a queue each, depth-first", by_depth).runs_in(separate);
  const auto breadth_own =
      lesson.variant("a queue each, breadth-first", by_breadth).runs_in(separate);

  lesson.section("Four streams, one kernel in each");
  lesson.check_after_each_run(marks.expect(streams.size()));
  const auto one_each = [&] { depth_first(singles); };
  const auto single_shared = lesson.variant("one queue, no chains", one_each).runs_in(shared);
  const auto single_own =
      lesson.variant("a queue each, no chains", one_each).runs_in(separate).without_timeline();

  lesson.claim("on a shared queue, breadth-first wins",
               lab::faster(breadth_shared, depth_shared, 2)
                   .may_fail_if("the driver ignores CUDA_DEVICE_MAX_CONNECTIONS"));
  lesson.claim("with a queue each, the gap vanishes", lab::about_equal(depth_own, breadth_own));
  lesson.claim("one kernel a stream shows nothing", lab::about_equal(single_shared, single_own));
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(argc, argv,
                         {"08_false_dependencies",
                          "Can the order of launches matter, when the streams are independent?",
                          lab::kernel_microseconds(1000)},
                         teach);
}
