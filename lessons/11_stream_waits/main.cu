/// @file
/// Lesson 11: how can one stream wait for another without stopping the host?
/// Build: nvcc -O2 -Icommon/lab/include lessons/11_stream_waits/main.cu -o lesson11

#include <lab/lab.hpp>

namespace {

using namespace std::chrono_literals;

__global__ void produce(lab::WorkTime time, int value, int* out) {
  lab::spin_for(time);
  *out = value;
}

// Reads first and works afterwards, so starting too early gives a wrong sum.
__global__ void add(lab::WorkTime time, const int* x, const int* y, int* out) {
  const int sum = *x + *y;
  lab::spin_for(time);
  *out = sum;
}

__global__ void negate(int* values, std::size_t count) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < count) values[i] = -values[i];
}

//! [fan]
// Two producers, two consumers that each need both, and a job that has nothing to do with them.
// Returns how long the host took to issue it all.
lab::Milliseconds fan(const lab::Streams& streams, const lab::Events& ready, int* cells,
                      bool use_events) {
  const lab::Stopwatch stopwatch;
  produce<<<1, 1, 0, streams[4].get()>>>(3ms, 7, cells + 4);  // The unrelated job.
  for (int i = 0; i < 2; ++i) {
    produce<<<1, 1, 0, streams[i].get()>>>(1ms, 20 + i, cells + i);
    if (use_events) CUDA_CHECK(cudaEventRecord(ready[i].get(), streams[i].get()));
  }
  if (!use_events) CUDA_CHECK(cudaDeviceSynchronize());
  for (int i = 2; i < 4; ++i) {
    if (use_events) {
      CUDA_CHECK(cudaStreamWaitEvent(streams[i].get(), ready[0].get()));
      CUDA_CHECK(cudaStreamWaitEvent(streams[i].get(), ready[1].get()));
    }
    add<<<1, 1, 0, streams[i].get()>>>(2ms, cells, cells + 1, cells + i);
  }
  const lab::Milliseconds issuing = stopwatch.elapsed();
  CUDA_CHECK(cudaDeviceSynchronize());
  return issuing;
}
//! [fan]

//! [too_early]
void wait_before_record(cudaStream_t producer, cudaStream_t consumer, int* cells) {
  const lab::Event ready(cudaEventDisableTiming);
  CUDA_CHECK(cudaStreamWaitEvent(consumer, ready.get()));  // Not recorded yet: waits for nothing.
  add<<<1, 1, 0, consumer>>>(2ms, cells, cells, cells + 1);
  produce<<<1, 1, 0, producer>>>(1ms, 21, cells);
  CUDA_CHECK(cudaEventRecord(ready.get(), producer));
  CUDA_CHECK(cudaDeviceSynchronize());
}
//! [too_early]

//! [stages]
// A stream for each step. A wait keeps the record that it saw, so the events can be used again.
void stages(const lab::Streams& streams, const lab::Events& ready, const int* in, int* device,
            int* out, const std::vector<lab::Chunk>& chunks) {
  cudaStream_t upload = streams[0].get();
  cudaStream_t compute = streams[1].get();
  cudaStream_t download = streams[2].get();
  for (const auto [at, count] : chunks) {
    const std::size_t bytes = count * sizeof(int);
    CUDA_CHECK(cudaMemcpyAsync(device + at, in + at, bytes, cudaMemcpyHostToDevice, upload));
    CUDA_CHECK(cudaEventRecord(ready[0].get(), upload));
    CUDA_CHECK(cudaStreamWaitEvent(compute, ready[0].get()));
    negate<<<lab::blocks_for(count, 256), 256, 0, compute>>>(device + at, count);
    CUDA_CHECK(cudaEventRecord(ready[1].get(), compute));
    CUDA_CHECK(cudaStreamWaitEvent(download, ready[1].get()));
    CUDA_CHECK(cudaMemcpyAsync(out + at, device + at, bytes, cudaMemcpyDeviceToHost, download));
  }
  CUDA_CHECK(cudaStreamSynchronize(download));  // The last download waited for all the rest.
}
//! [stages]

void teach(lab::Lesson& lesson) {
  const auto streams = lab::make_streams(5, cudaStreamNonBlocking);
  const auto ready = lab::make_events(2, cudaEventDisableTiming);
  const lab::DeviceBuffer<int> memory(5);
  int* const cells = memory.data();
  const std::vector<int> sums{20, 21, 41, 41, 7};
  const std::vector<int> doubled{21, 42};

  lesson.section("Fan-in and fan-out");
  lesson.check_after_each_run(lab::expect_on_device(cells, sums));
  const auto synced = lesson.variant("device sync", [&] { fan(streams, ready, cells, false); });
  const auto waited = lesson.variant("event waits", [&] { fan(streams, ready, cells, true); });
  const auto held = lesson.variant("host, sync", [&] { return fan(streams, ready, cells, false); });
  const auto freed =
      lesson.variant("host, waits", [&] { return fan(streams, ready, cells, true); });
  for (const auto host : {held, freed}) host.reports("until all is issued").without_timeline();
  for (const auto& stream : streams) freed.before([&] { lab::rehearse_calls(stream.get()); });

  lesson.section("A wait in the wrong place");
  const auto too_early = [&] { wait_before_record(streams[0].get(), streams[1].get(), cells); };
  lesson.variant("wait before record", too_early)
      .checks(lab::expect_on_device(cells, doubled))
      .role(lab::Role::expected_wrong);

  const std::size_t size = lesson.size();
  const lab::PinnedBuffer<int> in(size);
  const lab::PinnedBuffer<int> out(size);
  const lab::DeviceBuffer<int> device(size);
  std::vector<int> negated = lab::make_input(size, 1);
  for (std::size_t i = 0; i < size; ++i) in[i] = -negated[i];
  const auto in_chunks = [&](std::size_t pieces) {
    stages(streams, ready, in.data(), device.data(), out.data(), lab::split(size, pieces));
  };
  lesson.section("Upload, compute and download streams");
  lesson.check_after_each_run(lab::poison(device));
  lesson.check_after_each_run(lab::expect_on_host(out.data(), negated));
  lesson.variant("3 streams, 1 chunk", [&] { in_chunks(1); }).without_timeline();
  lesson.variant("3 streams, 8 chunks", [&] { in_chunks(8); });

  lesson.claim("event waits beat a device sync", lab::faster(waited, synced, 1.4));
  lesson.claim("event waits leave the host free", lab::faster(freed, held, 5));
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(
      argc, argv,
      {"11_stream_waits", "How can one stream wait for another without stopping the host?",
       lab::elements(8U << 20U, sizeof(int), 3 * sizeof(int))},
      teach);
}
