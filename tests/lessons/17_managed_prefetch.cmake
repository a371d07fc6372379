lesson_sizes(1021 1 1000003)

lesson_mutant(prefetches_one_element "const auto chunks = lab::split(result.size(), pieces);"
              "const auto chunks = lab::split(result.size(), pieces);
               const auto prefetch = [](int* data, std::size_t, int place, cudaStream_t stream) {
                 ::prefetch(data, 1, place, stream);
               };"
              ARGS --size 4194304 STATUS 3 MATCHES "FAILS +prefetching beats page faults")

lesson_findings_size(2097152)
lesson_finding("page faults" page-faults)
lesson_finding("prefetched in 4 chunks" clean)
