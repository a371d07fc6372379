# A project as people write them for nvcc. It knows nothing of the simulator.
cmake_minimum_required(VERSION 3.22)
project(Waves LANGUAGES C CXX)
set(CMAKE_CUDA_COMPILER /usr/local/cuda/bin/nvcc)
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)

set(CMAKE_CUDA_ARCHITECTURES 75-real 86)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
include_directories(.)
add_compile_options(-Wall "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;-lineinfo;-Xptxas=-v;-Wshadow>")

add_library(fill STATIC fill.cu value.cu)

add_library(scale SHARED scale.cu)
set_target_properties(scale PROPERTIES VERSION 1.2 CUDA_VISIBILITY_PRESET hidden)

add_executable(waves main.cpp sum.c)
target_compile_definitions(waves PRIVATE "TITLE=\"two waves, one sum\"")
target_link_libraries(waves PRIVATE fill scale CUDA::cudart CUDA::cublas)
