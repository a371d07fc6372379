/// @file
/// Lesson 28, further: the same overlap with two buffers, and no record_stream.
/// Build: nvcc -O2 -arch=native -Icommon/lab/include lessons/28_caching_allocator/more.cu -o lesson28_more

#include "main.cu"

// Keeps each batch for one more round, and makes the loader wait for its use before releasing it.
void handed_back(Cache& cache, cudaStream_t loader, cudaStream_t trainer, lab::Milliseconds time,
                 int* model) {
  int* batches_read = model + 1;
  const lab::Event loaded(cudaEventDisableTiming);
  const lab::Event trained(cudaEventDisableTiming);
  Buffer* previous = nullptr;
  for (int i = 0; i < batches; ++i) {
    Buffer& batch = cache.allocate();
    load<<<1, 1, 0, loader>>>(batch.memory.data(), time * 0.9, batches_read);
    CUDA_CHECK(cudaEventRecord(loaded.get(), loader));
    if (previous) {
      CUDA_CHECK(cudaStreamWaitEvent(loader, trained.get()));  // Holds back the next load.
      Cache::release(*previous);
    }
    CUDA_CHECK(cudaStreamWaitEvent(trainer, loaded.get()));
    train<<<1, 1, 0, trainer>>>(batch.memory.data(), time, model);
    CUDA_CHECK(cudaEventRecord(trained.get(), trainer));
    previous = &batch;
  }
  CUDA_CHECK(cudaStreamSynchronize(trainer));
  Cache::release(*previous);
}

void experiments(lab::Lesson& lesson) {
  const auto streams = lab::make_streams(2, cudaStreamNonBlocking);
  cudaStream_t a = streams[0].get(), b = streams[1].get();
  const auto time = lesson.kernel_time();
  const lab::DeviceBuffer<int> model(2);
  lesson.check_after_each_run(lab::expect_on_device(model.data(), {123456}));
  lesson.before_each_run(cudaMemset, model.data(), 0, model.bytes());

  Cache caches[2];
  const auto recorded =
      lesson.variant("record_stream", run, caches[0], a, b, true, time, model.data());
  const auto back = lesson.variant("handed back", handed_back, caches[1], a, b, time, model.data());
  lesson.claim("handing back is as fast", lab::within(back, recorded, 1.1));
  lesson.fact("buffers with record_stream", std::to_string(caches[0].buffers.size()));
  lesson.fact("buffers when handed back", std::to_string(caches[1].buffers.size()));
}

const lab::More more(experiments);
