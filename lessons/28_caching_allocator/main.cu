/// @file
/// Lesson 28: why does PyTorch need record_stream?
/// Build: nvcc -O2 -arch=native -Icommon/lab/include lessons/28_caching_allocator/main.cu -o lesson28

#include <lab/lab.hpp>
#include <list>

constexpr int batches = 6;

struct Buffer {
  lab::DeviceBuffer<int> memory{1};  // From cudaMalloc.
  bool is_free = false;
  cudaStream_t other_stream = nullptr;  // Setting this is all that record_stream does.
  lab::Event finished{cudaEventDisableTiming};
};

// A caching allocator for one stream. It never calls cudaFree, and so never waits.
struct Cache {
  std::list<Buffer> buffers;

  Buffer& allocate() {
    for (Buffer& buffer : buffers) {
      if (!buffer.is_free || cudaEventQuery(buffer.finished.get()) != cudaSuccess) continue;
      buffer.is_free = false;
      return buffer;
    }
    return buffers.emplace_back();
  }

  static void release(Buffer& buffer) {
    cudaStream_t other = std::exchange(buffer.other_stream, nullptr);
    if (other) CUDA_CHECK(cudaEventRecord(buffer.finished.get(), other));
    buffer.is_free = true;  // At once, although its kernels may not even have started.
  }
};

__global__ void load(int* batch, lab::WorkTime time, int* batches_read) {
  lab::spin_for(time);
  *batch = ++*batches_read;
}

__global__ void train(const int* batch, lab::WorkTime time, int* model) {
  lab::spin_for(time);
  *model = (*model * 10) + *batch;  // Its digits show which batches it has seen.
}

// Each batch is allocated and loaded in the stream `loader`, and used in the stream `trainer`.
void run(Cache& cache, cudaStream_t loader, cudaStream_t trainer, bool record_stream,
         lab::Milliseconds time, int* model) {
  int* batches_read = model + 1;
  const lab::Event loaded(cudaEventDisableTiming);
  for (int i = 0; i < batches; ++i) {
    Buffer& batch = cache.allocate();
    load<<<1, 1, 0, loader>>>(batch.memory.data(), time * 0.9, batches_read);
    CUDA_CHECK(cudaEventRecord(loaded.get(), loader));
    CUDA_CHECK(cudaStreamWaitEvent(trainer, loaded.get()));
    train<<<1, 1, 0, trainer>>>(batch.memory.data(), time, model);
    if (record_stream) batch.other_stream = trainer;
    Cache::release(batch);  // In Python, this happens when the tensor's last name goes.
  }
  CUDA_CHECK(cudaStreamSynchronize(trainer));
}

void teach(lab::Lesson& lesson) {
  const auto streams = lab::make_streams(2, cudaStreamNonBlocking);
  cudaStream_t a = streams[0].get(), b = streams[1].get();
  const auto time = lesson.kernel_time();
  const lab::DeviceBuffer<int> model(2);  // And after it, the count of batches read.
  lesson.check_after_each_run(lab::expect_on_device(model.data(), {123456}));
  lesson.before_each_run(cudaMemset, model.data(), 0, model.bytes());

  Cache caches[3];
  const auto one = lesson.variant("one stream", run, caches[0], a, a, false, time, model.data());
  const auto two = lesson.variant("two streams", run, caches[1], a, b, false, time, model.data());
  const auto safe = lesson.variant("record_stream", run, caches[2], a, b, true, time, model.data());
  two.role(lab::Role::expected_wrong);
  lesson.claim("record_stream keeps the overlap", lab::faster(safe, one, 1.3));
  lesson.fact("buffers with one stream", std::to_string(caches[0].buffers.size()));
  lesson.fact("buffers with record_stream", std::to_string(caches[2].buffers.size()));
}

int main(int argc, char** argv) {
  const char* question = "Why does PyTorch need record_stream?";
  return lab::run_lesson(argc, argv,
                         {"28_caching_allocator", question, lab::kernel_microseconds(2000)}, teach);
}
