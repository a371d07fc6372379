# NVIDIA's libraries on the simulator. The programs are plain CUDA 13, and run on a GPU too.

if(STREAMS_BACKEND STREQUAL "gpu")
  if(CUDAToolkit_VERSION VERSION_LESS 13)
    return()
  endif()
else()
  streams_add_bats_cases(libraries libraries.bats)
endif()

function(library_case program case)
  streams_add_test(libraries.${program}.${case} COMMAND library_${program} ${case} ${ARGN} DEVICE)
endfunction()

# What the analysis finds in a case's simulated run.
function(library_findings program case)
  if(STREAMS_BACKEND STREQUAL "sim" AND TARGET streamscope)
    streams_add_test(libraries.${program}.${case}.findings ${ARGN}
                     COMMAND "${PROJECT_SOURCE_DIR}/tests/sim_device/check-trace.sh"
                             $<TARGET_FILE:streamscope> $<TARGET_FILE:library_${program}> ${case})
  endif()
endfunction()
set(no_error MATCHES "\"complete\": ?true" LACKS "\"severity\": ?\"error\"")

set(cublas "")
if(STREAMS_BACKEND STREQUAL "gpu" AND TARGET CUDA::cublas)
  set(cublas CUDA::cublas)
elseif(STREAMS_BACKEND STREQUAL "sim" AND (STREAMS_EIGEN_INCLUDE OR EXISTS "${STREAMS_DEPS_DIR}/eigen"))
  set(cublas streams::cublas)
endif()
if(cublas)
  streams_add_cuda_program(library_cublas SOURCES cublas.cu LIBRARIES ${cublas})
  foreach(case IN ITEMS vectors matrices scalars graph even_and_odd)
    library_case(cublas ${case})
    library_findings(cublas ${case} ${no_error})
  endforeach()
  library_case(cublas waits)
  library_findings(cublas even_and_even MATCHES "\"race\"" "cublas::scal")
  if(STREAMS_BACKEND STREQUAL "sim")
    library_case(cublas bad_arguments MATCHES "^cublasSgemm: a leading dimension" "^cublasSgemv: incx")
    library_case(cublas past_the_end MATCHES "scal.*read 404 bytes.*past the end")
    library_case(cublas times)
  endif()
else()
  streams_add_test(libraries.cublas COMMAND sh -c "echo 'Skipped: there is no cuBLAS' && exit 77")
endif()

# Only the simulator's compiler knows whether it has a toolkit's headers, so it is the one to ask.
function(toolkit_program name)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu")
  if(STREAMS_BACKEND STREQUAL "sim")
    file(CONFIGURE OUTPUT ${name}.cu @ONLY CONTENT [[
#if __has_include(<sim/library_launch.h>)
#include "@source@"
#else
#include <cstdio>
int main() { return std::puts("Skipped: CUDA 13.0 is missing"), 77; }
#endif
]])
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.cu")
  endif()
  streams_add_cuda_program(library_${name} SOURCES "${source}" ${ARGN})
endfunction()

toolkit_program(standard)
foreach(case IN ITEMS views stream_ref targets short_floats)
  library_case(standard ${case})
endforeach()
foreach(case IN ITEMS counters flag)
  library_case(standard ${case})
  library_findings(standard ${case} ${no_error})
endforeach()

toolkit_program(thrust)
foreach(case IN ITEMS vectors in_device_code reductions scans sorts selections by_key one_stream)
  library_case(thrust ${case})
  library_findings(thrust ${case} ${no_error})
endforeach()
library_case(thrust normal_numbers)
library_case(thrust waits)

toolkit_program(cub FLAGS --extended-lambda)
foreach(case IN ITEMS each_item reduce small_terms_count scan sort selections histogram blocks
                      block_sort warps)
  library_case(cub ${case})
  library_findings(cub ${case} ${no_error})
endforeach()
library_case(cub storage_too_small)
library_case(cub waits)
library_findings(cub shared_storage MATCHES "\"race\"" "DeviceScan")

if(STREAMS_BACKEND STREQUAL "sim")
  library_case(thrust host_pointer MATCHES "ordinary host memory" "cudaErrorIllegalAddress")
  library_case(cub times)
endif()

if(cublas AND TARGET streamscope)
  toolkit_program(calls LIBRARIES ${cublas})
  streams_add_tool(library_sequences SOURCES sequences.cpp LIBRARIES streams::trace_reader)
  set(labels "")
  if(STREAMS_BACKEND STREQUAL "gpu") # nvcc takes over a minute, so there the test builds it.
    set_target_properties(library_calls PROPERTIES EXCLUDE_FROM_ALL ON)
    set(labels slow)
  endif()
  streams_add_test(libraries.calls DEVICE LABELS ${labels}
                   COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-calls.sh" "${PROJECT_BINARY_DIR}" ${STREAMS_BACKEND})
endif()
