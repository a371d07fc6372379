if(NOT STREAMS_LESSONS) # No back end to build CUDA programs with.
  return()
endif()

add_library(bench_plot STATIC plot.cpp)
target_link_libraries(bench_plot PRIVATE streams::lab streams::support)

streams_add_cuda_program(pipeline_bench SOURCES bench.cu
                         LIBRARIES bench_plot streams::lab_harness streams::pipeline)

streams_add_bats_test(bench.outputs outputs.bats DEVICE ENVIRONMENT STREAMS_BACKEND=${STREAMS_BACKEND})
streams_add_bats_test(bench.published published.bats)
streams_add_test(bench.unknown_job DEVICE COMMAND pipeline_bench --size 1 --job fastest
                 STATUS 2 MATCHES "--job must be average, ")
