# find_package(CudaStreamsLab) gives the header-only targets streams::pipeline and streams::lab.

include(CMakeFindDependencyMacro)
# FindThreads needs C or C++, and a project may have enabled only CUDA.
if(NOT CMAKE_C_COMPILER_LOADED AND NOT CMAKE_CXX_COMPILER_LOADED)
  enable_language(CXX)
endif()
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/CudaStreamsLabTargets.cmake")
