# Kernels on the simulator. What holds on a GPU too is built and run for both back ends.

foreach(program IN ITEMS language cooperation)
  streams_add_cuda_program(device_${program} SOURCES ${program}.cu)
endforeach()

function(device_case program case)
  streams_add_test(device.${program}.${case} COMMAND device_${program} ${case} ${ARGN} DEVICE)
endfunction()

foreach(case IN ITEMS declarations launches geometry variables math objects)
  device_case(language ${case})
endforeach()
device_case(language printing MATCHES "^greet says <<<0>>> 0.5$" "^greet says <<<1>>> 0.5$")
foreach(case IN ITEMS static_shared dynamic_shared barriers atomics warps groups
                      waiting_for_a_later_thread)
  device_case(cooperation ${case})
endforeach()

if(NOT STREAMS_BACKEND STREQUAL "sim")
  return()
endif()

foreach(program IN ITEMS waits faults races costs batches)
  streams_add_cuda_program(device_${program} SOURCES ${program}.cu)
endforeach()

device_case(language parameters)
device_case(language more_math)
device_case(cooperation lanes_in_step)
device_case(cooperation active_lanes)

foreach(case IN ITEMS lengths old_clocks every_thread_keeps_its_own_time effects_follow_waits flags
                      host_watches_a_plain_flag work_takes_time_in_proportion)
  device_case(waits ${case})
endforeach()

foreach(case IN ITEMS accesses_in_a_function
                      strided_stores bank_conflicts contended_atomics the_cache chains_of_loads
                      shared_arrays_start_where_wide_loads_can)
  device_case(costs ${case})
endforeach()

device_case(faults past_the_end MATCHES
            "fill.*thread .36,0,0. of block .1,0,0. wrote 4 bytes.*past the end.* 400 bytes .offset 400")
device_case(faults strided_past_the_end MATCHES "thread .15,0,0.*offset 420")
device_case(faults before_the_start MATCHES "thread .1,0,0.*before the start.*offset -4")
device_case(faults after_free MATCHES "freed")
device_case(faults null_pointer MATCHES "null pointer")
foreach(case IN ITEMS host_heap host_stack host_global)
  device_case(faults ${case} MATCHES "ordinary host memory")
endforeach()
device_case(faults misaligned MATCHES "not a multiple of 4")
device_case(faults bulk_past_the_end MATCHES "wrote 401 bytes.*past the end")
device_case(faults shared_size_in_elements MATCHES "thread .16,0,0.*64 bytes of dynamic shared")
device_case(faults past_static_shared MATCHES "thread .1,0,0.*outside its shared memory")
device_case(faults assertion MATCHES "thread .5,0,0.*threadIdx.x < limit.*faults.cu:[0-9]+")
device_case(faults endless_wait MATCHES "still waiting")
device_case(faults mask_names_absent_lanes MATCHES "mask names lanes")
device_case(faults block_misses_grid_barrier MATCHES "another block has ended")
device_case(faults thread_misses_grid_barrier MATCHES "other threads wait in __syncthreads")
device_case(faults division_by_zero MATCHES "divide.*thread .3,0,0.*divided an integer by zero")
device_case(faults stack_overflow MATCHES "recurse.*thread .1,0,0.*ran out of stack")
device_case(faults uncleared_shared)
device_case(faults copy_to_a_constant MATCHES "declared const")

function(batch_case case)
  streams_add_test(device.batches.${case} ${ARGN}
                   COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-batches.sh" $<TARGET_FILE:device_batches> ${case})
endfunction()
foreach(case IN ITEMS random_kernels independent_threads threads_that_depend_on_their_order unwritten_read)
  batch_case(${case})
endforeach()
batch_case(past_the_end MATCHES "thread .25,0,0. of block .124,0,0.*offset 131072")
batch_case(before_the_start MATCHES "thread .16,0,0. of block .39,0,0.*offset -4")
batch_case(division_by_zero MATCHES "thread .15,0,0. of block .39,0,0. divided")

set(device "${PROJECT_SOURCE_DIR}/common/sim/device")
streams_add_unit_test(footprint_test SOURCES footprint_test.cpp "${device}/src/access_sites.cpp"
                      "${device}/../src/tracing/byte_set.cpp" LIBRARIES streams::trace)
target_include_directories(footprint_test PRIVATE "${device}/src" "${device}/include" "${device}/../include"
                           "${device}/../src")

streams_add_bats_test(device.progress progress.bats)

if(TARGET streamscope)
  function(race_case case)
    streams_add_test(device.races.${case} ${ARGN}
                     COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-trace.sh" $<TARGET_FILE:streamscope>
                             $<TARGET_FILE:device_races> ${case})
  endfunction()
  foreach(case IN ITEMS even_and_odd even_and_odd_scatters atomics_in_two_streams host_writes_beside_upload)
    race_case(${case} MATCHES "\"complete\": ?true" LACKS "race\"")
  endforeach()
  foreach(case IN ITEMS even_and_one_even scatter_and_one_even)
    race_case(${case} MATCHES "\"race\"")
  endforeach()
  foreach(case IN ITEMS host_loop_reaches_upload small_memset_reaches_upload std_copy_reaches_upload
                        fread_reaches_upload host_reads_managed_variable)
    race_case(${case} MATCHES "\"host-race\"")
  endforeach()
endif()
