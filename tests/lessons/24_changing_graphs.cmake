lesson_sizes(7)
lesson_mutant(never_updated "CUDA_CHECK(cudaGraphExecUpdate(graph, recording, &why_not));"
              "CUDA_CHECK(why_not.errorNode ? cudaErrorUnknown : cudaSuccess);"
              ARGS --size 7 STATUS 1 MATCHES [["updated" gave a wrong result: got 8056, expected 36056]])
lesson_finding("instantiated anew" graph-rebuilt)

lesson_more()
lesson_sizes(7)
lesson_fails_calls_on_purpose()
