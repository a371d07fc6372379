/// @file
/// Assignment 16: The backup that corrupts. The task is in README.md.

#include "task.hpp"

void backup::solve(const Job& job) {
  cudaEvent_t uploaded = nullptr;
  cudaEvent_t encrypted = nullptr;
  CUDA_CHECK(cudaEventCreateWithFlags(&uploaded, cudaEventDisableTiming));
  CUDA_CHECK(cudaEventCreateWithFlags(&encrypted, cudaEventDisableTiming));

  for (std::size_t block = 0; block < job.blocks; ++block) {
    const Slot& slot = job.slots[block % slot_count];
    // This slot's previous block was issued two turns ago.
    if (block >= slot_count) write_block(block - slot_count, slot.cipher);
    read_block(block, slot.plain);

    CUDA_CHECK(cudaMemcpyAsync(slot.device_plain, slot.plain, block_bytes, cudaMemcpyHostToDevice,
                               job.upload));
    CUDA_CHECK(cudaStreamWaitEvent(job.compute, uploaded));
    CUDA_CHECK(cudaEventRecord(uploaded, job.upload));

    encrypt<<<1, block_words, 0, job.compute>>>(slot.device_plain, slot.device_cipher,
                                                job.device_chain);
    CUDA_CHECK(cudaEventRecord(encrypted, job.upload));
    CUDA_CHECK(cudaStreamWaitEvent(job.download, encrypted));

    CUDA_CHECK(cudaMemcpyAsync(slot.cipher, slot.device_cipher, block_bytes, cudaMemcpyDeviceToHost,
                               job.download));
  }

  CUDA_CHECK(cudaStreamSynchronize(job.compute));
  const std::size_t written = job.blocks > slot_count ? job.blocks - slot_count : 0;
  for (std::size_t block = written; block < job.blocks; ++block) {
    write_block(block, job.slots[block % slot_count].cipher);
  }
  CUDA_CHECK(cudaEventDestroy(uploaded));
  CUDA_CHECK(cudaEventDestroy(encrypted));
}
