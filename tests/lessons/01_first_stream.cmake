lesson_sizes(1999)

lesson_mutant(one_stream "two_kernels(first, second)" "two_kernels(second, second)"
              STATUS 3 MATCHES "FAILS +two streams overlap")
lesson_mutant(no_sync "CUDA_CHECK(cudaStreamSynchronize(first));" ""
              STATUS 1 MATCHES "returned with work in flight")
lesson_mutant(waits_for_all "cudaStreamSynchronize(mine)" "cudaDeviceSynchronize()"
              STATUS 1 MATCHES "guarantee broken: synchronising a stream")

lesson_finding("one stream" same-stream)
lesson_finding("two streams" clean)
