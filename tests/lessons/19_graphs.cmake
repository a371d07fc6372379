lesson_sizes(7 1)
lesson_mutant(never_launched
              "CUDA_CHECK(cudaGraphLaunch(graph, stream));"
              "static_cast<void>(graph);"
              ARGS --size 7 STATUS 1 MATCHES [[as a graph" gave a wrong result]])
lesson_finding("one by one" launch-bound "reaches as a graph")
lesson_finding("as a graph" clean)

lesson_more()
lesson_sizes(7 1)
lesson_mutant(no_fork "step<<<1, 1, 0, side>>>" "step<<<1, 1, 0, origin>>>"
              ARGS --size 100 STATUS 3 MATCHES "FAILS +a graph keeps the overlap")
lesson_finding("captured from 1 stream" same-stream)
lesson_finding("captured from 2 streams" clean)
