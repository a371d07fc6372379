# Finds CUPTI 12.4 or later beside nvcc, on either back end. Sets STREAMS_CUPTI_LIBRARY and makes
# the target streams::cupti_headers. CMake's own CUDA::cupti misses several toolkit layouts.

if(CMAKE_CUDA_COMPILER)
  set(nvcc "${CMAKE_CUDA_COMPILER}")
elseif(DEFINED ENV{CUDACXX})
  set(nvcc "$ENV{CUDACXX}")
else()
  find_program(nvcc nvcc PATHS /usr/local/cuda/bin NO_CACHE)
endif()
if(NOT nvcc)
  return()
endif()

# nvcc is asked, because the one on PATH may be a link or a wrapper far from its toolkit.
execute_process(COMMAND "${nvcc}" --dryrun -c unused.cu ERROR_VARIABLE steps OUTPUT_QUIET)
if(NOT steps MATCHES "#\\$ TOP=([^\n]+)")
  return()
endif()
get_filename_component(toolkit "${CMAKE_MATCH_1}" REALPATH)
file(GLOB targets "${toolkit}/targets/*")
set(roots "${toolkit}" ${targets} "${toolkit}/extras/CUPTI")

find_path(STREAMS_CUDA_INCLUDE cuda.h HINTS ${roots} PATH_SUFFIXES include)
find_path(STREAMS_CUPTI_INCLUDE cupti.h HINTS ${roots} PATH_SUFFIXES include)
find_path(STREAMS_NVTX_INCLUDE nvtx3/nvToolsExt.h HINTS ${roots} PATH_SUFFIXES include)
find_library(STREAMS_CUPTI_LIBRARY NAMES cupti libcupti.so.13 libcupti.so.12 NAMES_PER_DIR
             HINTS ${roots} PATH_SUFFIXES lib64 lib)
if(NOT (STREAMS_CUDA_INCLUDE AND STREAMS_CUPTI_INCLUDE AND STREAMS_NVTX_INCLUDE AND STREAMS_CUPTI_LIBRARY))
  return()
endif()

file(STRINGS "${STREAMS_CUDA_INCLUDE}/cuda.h" version REGEX "^#define CUDA_VERSION ")
string(REGEX MATCH "[0-9]+" version "${version}")
if(version GREATER_EQUAL 12040)
  math(EXPR major "${version} / 1000")
  set(STREAMS_CUPTI_MAJOR ${major} CACHE INTERNAL "The number in CUPTI's soname")
  add_library(streams::cupti_headers INTERFACE IMPORTED GLOBAL)
  target_include_directories(streams::cupti_headers INTERFACE "${STREAMS_CUPTI_INCLUDE}"
                             "${STREAMS_CUDA_INCLUDE}" "${STREAMS_NVTX_INCLUDE}")
endif()
