/// @file
/// Lesson 10: how many hardware queues do your streams need?
/// Build: nvcc -O2 -Icommon/lab/include lessons/10_max_connections/main.cu -o lesson10

#include <lab/lab.hpp>

namespace {

constexpr unsigned chain_length = 4;

//! [chains]
// Lesson 08's depth-first order: a whole chain into one stream, then on to the next.
void run_chains(const lab::Streams& streams, std::size_t used, lab::WorkTime time,
                const lab::Marks& marks) {
  for (std::size_t i = 0; i < used; ++i) {
    for (unsigned step = 0; step < chain_length; ++step) {
      lab::work_for<<<1, 1, 0, streams[i].get()>>>(time, marks.at(i));
    }
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
//! [chains]

//! [formula]
// The time, in kernel lengths. Chains that share a connection overlap by just one kernel.
std::size_t predicted(std::size_t streams, std::size_t connections) {
  const std::size_t chains_on_one = (streams + connections - 1) / connections;
  return ((chain_length - 1) * chains_on_one) + 1;
}
//! [formula]

struct Point {
  std::string name;
  std::size_t kernel_lengths;
  lab::Variant variant;
};

void teach(lab::Lesson& lesson) {
  const auto time = lesson.kernel_time();
  const auto streams = lab::make_streams(16, cudaStreamNonBlocking);
  const lab::Marks marks(streams.size());

  std::vector<Point> points;
  for (const std::size_t used : {16U, 8U}) {
    lesson.section(lab::count_of(used, "stream") + ", a chain of four kernels in each");
    lesson.check_after_each_run(marks.expect(used, chain_length));
    for (const std::size_t connections : {1U, 2U, 4U, 8U, 32U}) {
      const auto name = std::to_string(used) + " on " + lab::count_of(connections, "connection");
      //! [process]
      const auto variant =
          lesson.variant(name, [&, used] { run_chains(streams, used, time, marks); });
      variant.runs_in(lab::Process::with_environment("CUDA_DEVICE_MAX_CONNECTIONS",
                                                     std::to_string(connections)));
      //! [process]
      if (used == 16 || connections == 32) variant.without_timeline();
      points.push_back({name, predicted(used, connections), variant});
    }
  }

  // The last point has connections to spare, so it takes as long as one chain: the yardstick.
  const Point one_chain = points.back();
  points.pop_back();
  for (const Point& point : points) {
    const double ratio =
        static_cast<double>(point.kernel_lengths) / static_cast<double>(one_chain.kernel_lengths);
    lesson.claim(point.name + " take " + std::to_string(point.kernel_lengths) + " kernel lengths",
                 lab::in_ratio(point.variant, one_chain.variant, ratio, 0.2)
                     .may_fail_if("the driver shares out its connections in another way"));
  }
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(argc, argv,
                         {"10_max_connections", "How many hardware queues do your streams need?",
                          lab::kernel_microseconds(1000)},
                         teach);
}
