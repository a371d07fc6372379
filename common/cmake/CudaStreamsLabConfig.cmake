# find_package(CudaStreamsLab) gives the header-only targets streams::pipeline and streams::lab.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/CudaStreamsLabTargets.cmake")
