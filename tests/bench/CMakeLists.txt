if(NOT STREAMS_LESSONS) # No back end to build CUDA programs with.
  return()
endif()

add_library(bench_plot STATIC plot.cpp)
target_link_libraries(bench_plot PRIVATE streams::lab streams::support)

streams_add_cuda_program(pipeline_bench SOURCES bench.cu
                         LIBRARIES bench_plot streams::lab_harness streams::pipeline)

streams_add_test(bench.outputs DEVICE
                 COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/outputs.sh" "$<TARGET_FILE:pipeline_bench>"
                         "${STREAMS_BACKEND}")
streams_add_test(bench.published COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/published.sh")
streams_add_test(bench.unknown_job DEVICE COMMAND pipeline_bench --size 1 --job fastest
                 STATUS 2 MATCHES "--job must be average, ")
