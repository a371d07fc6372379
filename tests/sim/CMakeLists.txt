# The simulator's runtime and timing model. tests/conformance holds what a GPU must pass too.

if(NOT STREAMS_BACKEND STREQUAL "sim")
  return()
endif()

streams_add_cuda_program(sim_behaviour SOURCES behaviour.cu FLAGS -Itests -Xcompiler -fopenmp
                         LIBRARIES streams::lab)
set(round "STREAMSCOPE_DEVICE=${CMAKE_CURRENT_SOURCE_DIR}/round.profile")

include(../conformance/Cases.cmake)
streams_find_cases(cases model_cases.cuh host_cases.cuh)
foreach(case IN LISTS cases)
  streams_add_test(sim.${case} COMMAND sim_behaviour ${case} ENVIRONMENT "${round}" LABELS sim)
endforeach()

# What the user is told.
function(expect_message name scenario)
  streams_add_test(sim.${name} COMMAND sim_behaviour ${scenario} LABELS sim ${ARGN})
endfunction()

expect_message(reports_a_host_read_of_device_memory read_device_pointer STATUS 1
               MATCHES "scenarios.cuh:[0-9]+: the host read device memory, at offset 8 of a device allocation of 16 bytes")
expect_message(reports_a_use_after_free write_freed_pinned_memory STATUS 1
               MATCHES "the host wrote pinned memory at 0x[0-9a-f]+, which has been freed")
expect_message(reports_a_copy_past_the_end copy_past_the_end STATUS 1
               MATCHES "the destination, 1000000 bytes at offset 4, runs past the end of a device allocation")
expect_message(reports_a_deadlock deadlock STATUS 1
               MATCHES "deadlock: thread 0 waits for cudaDeviceSynchronize. thread 1 waits for a mutex")
expect_message(refuses_an_attribute_by_name launch_clusters
               MATCHES "the simulator does not support cudaLaunchAttributeClusterDimension")
expect_message(reports_a_loop_that_cannot_end loop_with_no_kernel STATUS 1 MATCHES "while loop cannot end")
expect_message(kernel_output_comes_with_a_sync print_with_a_sync MATCHES "^hello from the device$")
expect_message(kernel_output_is_lost_without_a_sync print_without_a_sync LACKS "hello")
expect_message(one_copy_engine_takes_turns copy_both_ways ENVIRONMENT STREAMSCOPE_DEVICE=one-copy-engine
               MATCHES "take 1.0 times as long as one after the other")
expect_message(refuses_an_unknown_profile copy_both_ways ENVIRONMENT STREAMSCOPE_DEVICE=h9000 STATUS 2
               MATCHES "^simulator: no device profile `h9000`")
expect_message(refuses_a_bad_seed copy_both_ways ENVIRONMENT STREAMSCOPE_SEED=-1 STATUS 2
               MATCHES "STREAMSCOPE_SEED must be a whole number")
expect_message(reports_a_trace_that_cannot_be_written copy_both_ways STATUS 1
               ENVIRONMENT "STREAMSCOPE_TRACE=${CMAKE_CURRENT_BINARY_DIR}/no/such/folder/t.json"
               MATCHES "^simulator: .*no/such/folder")
streams_add_test(sim.refuses_an_unsupported_call_by_name LABELS sim STATUS 1
                 COMMAND streams_simcc -x cu -c "${CMAKE_CURRENT_SOURCE_DIR}/refused.cu.txt" -o refused.o
                 MATCHES "the simulator does not support cudaDeviceGraphMemTrim" LACKS "txt:[1-7]:.*error")

# Not linked with streams::sim, whose replacements would put the test itself on simulated time.
set(sim "${PROJECT_SOURCE_DIR}/common/sim")
streams_add_unit_test(sim_test
  SOURCES parts_test.cpp profile_test.cpp "${sim}/src/tracing/access_set.cpp"
  LIBRARIES streams::model streams::trace)
target_compile_definitions(sim_test PRIVATE ROUND_PROFILE="${CMAKE_CURRENT_SOURCE_DIR}/round.profile")
target_include_directories(sim_test PRIVATE "${sim}/src" "${sim}/include" "${sim}/device/include")
if(STREAMS_TOOLS)
  target_sources(sim_test PRIVATE runs_test.cpp)
  target_link_libraries(sim_test PRIVATE streams::trace_reader)
  add_dependencies(sim_test sim_behaviour)
endif()

streams_add_test(sim.layers LABELS unit
                 COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${sim}/src" -P "${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake")
