# NVIDIA's libraries on the simulator. The programs are plain CUDA 13, and run on a GPU too.

if(STREAMS_BACKEND STREQUAL "gpu")
  if(CUDAToolkit_VERSION VERSION_LESS 13)
    return()
  endif()
else()
  streams_add_bats_cases(libraries libraries.bats)
  # The simulator's compiler looks in these places too, but only once it is built.
  find_path(STREAMS_CCCL cccl/thrust/version.h NO_DEFAULT_PATH NO_CACHE
            PATHS ENV STREAMSCOPE_TOOLKIT ENV CUDA_HOME /usr/local/cuda
            PATH_SUFFIXES include targets/x86_64-linux/include)
  if(STREAMS_CCCL)
    file(STRINGS "${STREAMS_CCCL}/cccl/thrust/version.h" fits REGEX "define THRUST_VERSION 3000")
  endif()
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

if(STREAMS_BACKEND STREQUAL "sim" AND NOT fits)
  streams_add_test(libraries.toolkit COMMAND sh -c "echo 'Skipped: CUDA 13.0 is missing' && exit 77")
  return()
endif()

streams_add_cuda_program(library_standard SOURCES standard.cu)
foreach(case IN ITEMS views stream_ref targets short_floats)
  library_case(standard ${case})
endforeach()
foreach(case IN ITEMS counters flag)
  library_case(standard ${case})
  library_findings(standard ${case} ${no_error})
endforeach()

streams_add_cuda_program(library_thrust SOURCES thrust.cu)
foreach(case IN ITEMS vectors in_device_code reductions scans sorts selections by_key one_stream)
  library_case(thrust ${case})
  library_findings(thrust ${case} ${no_error})
endforeach()
library_case(thrust waits)

streams_add_cuda_program(library_cub SOURCES cub.cu FLAGS --extended-lambda)
foreach(case IN ITEMS each_item reduce small_terms_count scan sort selections histogram blocks warps)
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
