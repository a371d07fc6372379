# A user's project. It takes the libraries from an installation, or from the repository LAB_URL.
cmake_minimum_required(VERSION 3.22)
project(Consumer LANGUAGES CXX CUDA)

if(LAB_URL)
  include(FetchContent)
  FetchContent_Declare(CudaStreamsLab GIT_REPOSITORY "${LAB_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(CudaStreamsLab)
else()
  find_package(CudaStreamsLab 0.1 REQUIRED)
endif()

add_executable(consumer main.cu)
target_link_libraries(consumer PRIVATE streams::pipeline streams::lab)
