/// @file
/// Assignment 16, reference: three stage streams; the host waits for a slot's download to reuse it.

#include <array>

#include "task.hpp"

void backup::solve(const Job& job) {
  std::array<cudaEvent_t, slot_count> reached{};
  for (cudaEvent_t& event : reached) {
    CUDA_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  }

  for (std::size_t block = 0; block < job.blocks + slot_count; ++block) {
    const Slot& slot = job.slots[block % slot_count];
    cudaEvent_t event = reached[block % slot_count];
    if (block >= slot_count) {
      // The download is the slot's last step, so all four of its buffers are free after it.
      CUDA_CHECK(cudaEventSynchronize(event));
      write_block(block - slot_count, slot.cipher);
    }
    if (block >= job.blocks) continue;
    read_block(block, slot.plain);

    CUDA_CHECK(cudaMemcpyAsync(slot.device_plain, slot.plain, block_bytes, cudaMemcpyHostToDevice,
                               job.upload));
    CUDA_CHECK(cudaEventRecord(event, job.upload));
    CUDA_CHECK(cudaStreamWaitEvent(job.compute, event));
    encrypt<<<1, block_words, 0, job.compute>>>(slot.device_plain, slot.device_cipher,
                                                job.device_chain);
    CUDA_CHECK(cudaEventRecord(event, job.compute));
    CUDA_CHECK(cudaStreamWaitEvent(job.download, event));
    CUDA_CHECK(cudaMemcpyAsync(slot.cipher, slot.device_cipher, block_bytes, cudaMemcpyDeviceToHost,
                               job.download));
    CUDA_CHECK(cudaEventRecord(event, job.download));
  }
  for (cudaEvent_t event : reached) CUDA_CHECK(cudaEventDestroy(event));
}
