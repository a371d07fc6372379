/// @file
/// Assignment 16, second solution: a stream for each slot, and one event that chains the kernels.

#include "task.hpp"

void backup::solve(const Job& job) {
  const auto stream_of = [&](std::size_t block) {
    return block % slot_count == 0 ? job.upload : job.download;
  };
  cudaEvent_t chained = nullptr;
  CUDA_CHECK(cudaEventCreate(&chained));

  for (std::size_t block = 0; block <= job.blocks; ++block) {
    if (block < job.blocks) {
      const Slot& slot = job.slots[block % slot_count];
      cudaStream_t stream = stream_of(block);
      read_block(block, slot.plain);
      CUDA_CHECK(cudaMemcpyAsync(slot.device_plain, slot.plain, block_bytes, cudaMemcpyHostToDevice,
                                 stream));
      if (block > 0) CUDA_CHECK(cudaStreamWaitEvent(stream, chained));
      encrypt<<<1, block_words, 0, stream>>>(slot.device_plain, slot.device_cipher,
                                             job.device_chain);
      CUDA_CHECK(cudaEventRecord(chained, stream));
      CUDA_CHECK(cudaMemcpyAsync(slot.cipher, slot.device_cipher, block_bytes,
                                 cudaMemcpyDeviceToHost, stream));
    }
    if (block > 0) {
      CUDA_CHECK(cudaStreamSynchronize(stream_of(block - 1)));
      write_block(block - 1, job.slots[(block - 1) % slot_count].cipher);
    }
  }
  CUDA_CHECK(cudaEventDestroy(chained));
}
