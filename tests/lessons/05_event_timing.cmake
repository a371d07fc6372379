lesson_sizes(1999)

lesson_mutant(start_not_recorded
              "CUDA_CHECK(cudaEventRecord(start, work.stream));"
              "lab::do_nothing<<<1, 1, 0, work.stream>>>();"
              STATUS 1 MATCHES "cudaEventElapsedTime.* failed: .*cudaErrorInvalidResourceHandle")
lesson_mutant(spinning_wait "cudaEventDisableTiming | cudaEventBlockingSync" "cudaEventDisableTiming"
              STATUS 3 MATCHES "FAILS +a blocking sync frees the CPU")

lesson_finding("events" clean)
