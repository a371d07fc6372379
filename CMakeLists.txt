cmake_minimum_required(VERSION 3.22)
project(CudaStreamsLab VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A course on CUDA streams whose lessons check themselves")

# A project that includes this one gets the two header-only libraries and nothing else.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_subdirectory(common/lab)
  add_subdirectory(common/pipeline)
  return()
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/common/cmake")
include(Options)
include(Backend)
include(Dependencies)
include(Targets)
include(Programs)
include(Lessons)

streams_add_subdirectories(common)
streams_add_lessons()
streams_add_target_of_everything_so_far(programs)

include(Install)

if(STREAMS_TESTS)
  enable_testing()
  include(Testing)
  streams_add_subdirectories(tests)
endif()
