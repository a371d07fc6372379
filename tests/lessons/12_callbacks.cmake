lesson_sizes(503)

lesson_mutant(called_directly "CUDA_CHECK(cudaLaunchHostFunc(stream, append_2, number.data()));"
              "append_2(number.data());" STATUS 1 MATCHES "guarantee broken: a host function runs after")

lesson_finding("4 streams, save in callback" host-function)
lesson_finding("4 streams, save in threads" clean)
