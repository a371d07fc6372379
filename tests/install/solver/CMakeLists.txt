# A project that uses Thrust and cuBLAS. It knows nothing of the simulator.
cmake_minimum_required(VERSION 3.22)
project(Solver LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(iteration SHARED iteration.cpp)
target_link_libraries(iteration PRIVATE CUDA::cublas PUBLIC CUDA::cudart)

add_executable(solver main.cu)
target_link_libraries(solver PRIVATE iteration)
