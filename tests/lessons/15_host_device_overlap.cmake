lesson_sizes(500)
lesson_mutant(waits_first
              [["work, then wait", work_then_wait]]
              [["work, then wait", wait_then_work]]
              STATUS 3 MATCHES "FAILS +working first takes the longer")
lesson_finding("work, then wait" clean)

lesson_more()
lesson_sizes(500)
lesson_mutant(collects_too_soon
              "CUDA_CHECK(cudaEventSynchronize(returned[turn].get()));"
              "if (batch + 1 == batches + buffers) CUDA_CHECK(cudaStreamSynchronize(stream));"
              STATUS 1 MATCHES [["1 buffer" gave a wrong result]])
lesson_mutant(waits_for_the_stream
              "cudaEventSynchronize(returned[turn].get())"
              "cudaStreamSynchronize(stream)"
              STATUS 3 MATCHES "FAILS +a second buffer overlaps")
lesson_finding("poll between chores" clean)
lesson_finding("1 buffer" launch-bound)
lesson_finding("2 buffers" clean)
