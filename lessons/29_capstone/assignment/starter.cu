/// @file
/// Assignment 29: The inference service. The task is in README.md.
/// Edition: 17afa01d

#include <array>

#include "task.hpp"

namespace inference {
namespace {

constexpr std::size_t slot_count = 3;
constexpr std::size_t depth = 4;

/// A layer's output, and the event for other streams that read it.
struct Tensor {
  Word* data;
  cudaEvent_t ready;
};

/// Three towers of layers work side by side on each batch, each in its own stream.
struct Tower {
  cudaStream_t stream;
  std::array<Tensor, depth> tensors;
};

/// All that belongs to one batch while it is under way.
struct Slot {
  std::size_t batch;
  Word* prompts;
  Word* device_prompts;
  Word* device_answers;
  Word* answers;
  cudaEvent_t uploaded;
  cudaEvent_t computed;
  cudaEvent_t done;
};

struct Service {
  cudaStream_t upload;
  cudaStream_t trunk;  ///< For the kernels before and after the towers.
  cudaStream_t download;
  Word* weights;
  Word* memory;
  Tensor input;
  std::array<Tower, 3> towers;
  cudaGraphExec_t decoder;
  std::array<Slot, slot_count> slots;
};

// Starting up

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreate(&stream));
  return stream;
}

cudaEvent_t new_event() {
  cudaEvent_t event = nullptr;
  CUDA_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  return event;
}

Word* on_device(std::size_t bytes) {
  Word* words = nullptr;
  CUDA_CHECK(cudaMalloc(&words, bytes));
  return words;
}

Word* on_host(std::size_t bytes) {
  Word* words = nullptr;
  CUDA_CHECK(cudaMallocHost(&words, bytes));
  return words;
}

/// The decoder's steps are short, so they are launched as one graph.
cudaGraphExec_t new_decoder(const Service& service) {
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(service.trunk, cudaStreamCaptureModeGlobal));
  for (int step = 0; step < decode_steps; ++step) {
    decode<<<1, width, 0, service.trunk>>>(service.memory);
  }
  CUDA_CHECK(cudaStreamEndCapture(service.trunk, &graph));
  cudaGraphExec_t decoder = nullptr;
  CUDA_CHECK(cudaGraphInstantiate(&decoder, graph));
  CUDA_CHECK(cudaGraphDestroy(graph));
  return decoder;
}

void keep_pool_memory() {
  cudaMemPool_t pool = nullptr;
  std::uint64_t everything = UINT64_MAX;
  CUDA_CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CUDA_CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &everything));
}

Service start_service() {
  keep_pool_memory();
  Service service{};
  service.upload = new_stream();
  service.trunk = new_stream();
  service.download = new_stream();
  service.weights = on_device(weight_rows * tensor_bytes);
  service.memory = on_device(tensor_bytes);
  service.input = {on_device(tensor_bytes), new_event()};
  for (Tower& tower : service.towers) {
    tower.stream = new_stream();
    for (Tensor& tensor : tower.tensors) tensor = {on_device(tensor_bytes), new_event()};
  }
  service.decoder = new_decoder(service);
  for (Slot& slot : service.slots) {
    slot.prompts = on_host(tensor_bytes);
    slot.device_prompts = on_device(tensor_bytes);
    slot.device_answers = on_device(tensor_bytes);
    slot.answers = on_host(tensor_bytes);
    slot.uploaded = new_event();
    slot.computed = new_event();
    slot.done = new_event();
  }
  return service;
}

// The model

void load_model(const Service& service, const Word* weights) {
  for (std::size_t row = 0; row < weight_rows; ++row) {
    CUDA_CHECK(cudaMemcpyAsync(service.weights + row * width, weights + row * width, tensor_bytes,
                               cudaMemcpyHostToDevice, service.trunk));
  }
  CUDA_CHECK(cudaMemsetAsync(service.memory, 0, width, service.trunk));
}

void run_embedding(const Service& service, const Slot& slot) {
  embed<<<1, width, 0, service.trunk>>>(slot.device_prompts, service.weights, service.memory,
                                        service.input.data);
  CUDA_CHECK(cudaEventRecord(service.input.ready, service.trunk));
  for (const Tower& tower : service.towers) {
    CUDA_CHECK(cudaStreamWaitEvent(tower.stream, service.input.ready));
  }
}

/// A gate or a blend also reads a tensor of another tower.
void run_towers(const Service& service) {
  const Word* input = service.input.data;
  const auto& a = service.towers[0].tensors;
  const auto& b = service.towers[1].tensors;
  const auto& c = service.towers[2].tensors;
  cudaStream_t stream_a = service.towers[0].stream;
  cudaStream_t stream_b = service.towers[1].stream;
  cudaStream_t stream_c = service.towers[0].stream;

  CUDA_CHECK(cudaEventRecord(a[0].ready, stream_a));
  attend<<<1, width, 0, stream_a>>>(input, a[0].data);
  pool<<<1, width, 0, stream_b>>>(input, b[0].data);
  normalize<<<1, width, 0, stream_c>>>(input, c[0].data);

  dense<<<1, width, 0, stream_a>>>(a[0].data, a[1].data);
  CUDA_CHECK(cudaEventRecord(a[1].ready, stream_a));
  CUDA_CHECK(cudaStreamWaitEvent(stream_b, a[0].ready));
  blend<<<1, width, 0, stream_b>>>(b[0].data, a[0].data, b[1].data);
  CUDA_CHECK(cudaEventRecord(b[1].ready, stream_b));
  attend<<<1, width, 0, stream_c>>>(c[0].data, c[1].data);

  CUDA_CHECK(cudaStreamWaitEvent(stream_a, b[1].ready));
  gate<<<1, width, 0, stream_a>>>(a[1].data, b[1].data, a[2].data);
  CUDA_CHECK(cudaStreamWaitEvent(stream_b, a[1].ready));
  blend<<<1, width, 0, stream_b>>>(b[1].data, a[1].data, b[2].data);
  CUDA_CHECK(cudaEventRecord(b[2].ready, stream_b));
  normalize<<<1, width, 0, stream_c>>>(c[1].data, c[2].data);

  attend<<<1, width, 0, stream_a>>>(a[2].data, a[3].data);
  CUDA_CHECK(cudaEventRecord(a[3].ready, stream_a));
  dense<<<1, width, 0, stream_b>>>(b[2].data, b[3].data);
  CUDA_CHECK(cudaEventRecord(b[3].ready, stream_b));
  CUDA_CHECK(cudaStreamWaitEvent(stream_c, b[2].ready));
  blend<<<1, width, 0, stream_c>>>(c[2].data, b[2].data, c[3].data);
  CUDA_CHECK(cudaEventRecord(c[3].ready, stream_c));
}

void run_head(const Service& service, const Slot& slot) {
  Word* sum = nullptr;
  CUDA_CHECK(cudaMallocAsync(&sum, tensor_bytes, service.trunk));
  CUDA_CHECK(cudaMemsetAsync(sum, 0, tensor_bytes, service.trunk));
  for (const Tower& tower : service.towers) {
    const Tensor& last = tower.tensors.back();
    CUDA_CHECK(cudaStreamWaitEvent(service.trunk, last.ready));
    accumulate<<<1, width, 0, service.trunk>>>(last.data, sum);
  }
  remember<<<1, width, 0, service.trunk>>>(sum, service.memory);
  CUDA_CHECK(cudaFreeAsync(sum, service.trunk));
  CUDA_CHECK(cudaGraphLaunch(service.decoder, service.trunk));
  answer<<<1, width, 0, service.trunk>>>(service.memory, slot.device_answers);
}

// Serving

void bill_slot(void* slot) { bill(static_cast<const Slot*>(slot)->batch); }

void begin_batch(const Service& service, Slot& slot, std::size_t batch) {
  slot.batch = batch;
  receive(batch, slot.prompts);
  CUDA_CHECK(cudaMemcpyAsync(slot.device_prompts, slot.prompts, tensor_bytes,
                             cudaMemcpyHostToDevice, service.upload));
  CUDA_CHECK(cudaEventRecord(slot.uploaded, service.upload));

  CUDA_CHECK(cudaStreamWaitEvent(service.trunk, slot.uploaded));
  run_embedding(service, slot);
  run_towers(service);
  run_head(service, slot);
  CUDA_CHECK(cudaEventRecord(slot.computed, service.trunk));
  CUDA_CHECK(cudaStreamSynchronize(service.trunk));

  CUDA_CHECK(cudaStreamWaitEvent(service.download, slot.computed));
  CUDA_CHECK(cudaMemcpyAsync(slot.answers, slot.device_answers, tensor_bytes,
                             cudaMemcpyDeviceToHost, service.download));
  CUDA_CHECK(cudaLaunchHostFunc(service.download, bill_slot, &slot));
  CUDA_CHECK(cudaEventRecord(slot.done, service.download));
}

void end_batch(const Slot& slot) {
  reply(slot.batch, slot.answers);
  CUDA_CHECK(cudaEventSynchronize(slot.done));
}

}  // namespace

void solve(const Job& job) {
  static Service service = start_service();  // It lasts as long as the process.
  load_model(service, job.weights);
  for (std::size_t batch = 0; batch < job.batches + slot_count; ++batch) {
    Slot& slot = service.slots[batch % slot_count];
    if (batch >= slot_count) end_batch(slot);
    if (batch < job.batches) begin_batch(service, slot, batch);
  }
}

}  // namespace inference
