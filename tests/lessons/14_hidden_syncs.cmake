lesson_sizes(500)

lesson_mutant(async_memset_in_default_stream
              "cudaMemsetAsync(device, 0, bytes, stream)"
              "cudaMemsetAsync(device, 0, bytes, (static_cast<void>(stream), nullptr))"
              STATUS 3 MATCHES "FAILS +cudaMemsetAsync is harmless")
lesson_mutant(never_eager "\"EAGER\"" "\"LAZY\""
              STATUS 3 MATCHES "FAILS +lazy loading serialises")

lesson_finding("cudaMemset, blocking" default-stream)
lesson_finding("cudaMemset, non-blocking" clean)
lesson_finding("cudaFree, non-blocking" implicit-sync)
lesson_finding("lazy loading" lazy-load)
lesson_finding("eager loading" clean)
