# The simulator's cuBLAS. No lesson waits for it, nor for Eigen, without which it has no routines.

streams_add_library(cublas SOURCES src/handles.cpp src/routines.cpp src/transfers.cpp)
target_include_directories(streams_cublas PRIVATE ../include ../device/include ../device/src
                           ../src)
target_link_libraries(streams_cublas PRIVATE streams::model streams::trace_core)
# A program may bring another version of Eigen.
target_compile_definitions(streams_cublas PRIVATE NDEBUG Eigen=StreamsEigen)
target_compile_options(streams_cublas PRIVATE -O2)
set_target_properties(streams_cublas PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "" UNITY_BUILD OFF
                      ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/streamscope")

if(STREAMS_IGNORE_INSTALLED)
  include(FetchEigen)
else()
  find_path(STREAMS_EIGEN_INCLUDE Eigen/Core PATH_SUFFIXES eigen3)
endif()
if(STREAMS_EIGEN_INCLUDE)
  target_include_directories(streams_cublas SYSTEM PRIVATE "${STREAMS_EIGEN_INCLUDE}")
else()
  add_custom_command(OUTPUT eigen-sought VERBATIM COMMENT "Looking for Eigen"
    COMMAND "${CMAKE_COMMAND}" "-DSTREAMS_DEPS_DIR=${STREAMS_DEPS_DIR}"
            -P "${PROJECT_SOURCE_DIR}/common/cmake/FetchEigen.cmake"
    COMMAND "${CMAKE_COMMAND}" -E touch eigen-sought)
  target_sources(streams_cublas PRIVATE eigen-sought)
  target_include_directories(streams_cublas SYSTEM PRIVATE "${STREAMS_DEPS_DIR}/eigen")
endif()
