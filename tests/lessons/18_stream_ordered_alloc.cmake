lesson_sizes(500)

lesson_mutant(shared_scratch "memory + (job * scratch_bytes / sizeof(int))" "memory"
              STATUS 1 MATCHES "\"allocated beforehand\" gave a wrong result")
lesson_mutant(waits_before_freeing "pool_addresses.insert(scratch);"
              "CUDA_CHECK(cudaStreamSynchronize(stream_of(job)));"
              STATUS 3 MATCHES "FAILS +the pool keeps the overlap")

lesson_finding("cudaMalloc" implicit-sync)
lesson_finding("cudaMallocAsync" clean)
