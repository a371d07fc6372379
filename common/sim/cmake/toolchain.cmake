# Builds a CUDA project for the simulator: cmake --toolchain <this file>
#
# CMake's own modules find CUDA as usual, in a stand-in toolkit that this file lays out in the build
# folder. Every compile and link goes through streamscope-simcc.

cmake_path(SET _streams_root NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../")
set(_streams_simcc "${_streams_root}bin/streamscope-simcc")
set(_streams_toolkit "${CMAKE_BINARY_DIR}/CMakeFiles/streamscope-toolkit")

set(_streams_host "\"${_streams_simcc}\" --host-command")
set(_streams_link "<LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(_streams_shared "-shared <SONAME_FLAG><TARGET_SONAME> ${_streams_link}")
set(CMAKE_CUDA_LINK_EXECUTABLE "${_streams_host} <CMAKE_CUDA_HOST_LINK_LAUNCHER> ${_streams_link}")
set(CMAKE_CUDA_CREATE_SHARED_LIBRARY "${_streams_host} <CMAKE_CUDA_HOST_LINK_LAUNCHER> ${_streams_shared}")

# CMake's own checks of the host compiler must see it as it is.
get_property(_streams_is_check GLOBAL PROPERTY IN_TRY_COMPILE)
if(_streams_is_check)
  return()
endif()

# The host's accesses count in races, so C and C++ files get their hooks too.
foreach(_streams_language IN ITEMS C CXX)
  set(_streams_command "${_streams_host} <CMAKE_${_streams_language}_COMPILER>")
  set(CMAKE_${_streams_language}_COMPILE_OBJECT
      "${_streams_command} <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c <SOURCE>")
  set(CMAKE_${_streams_language}_LINK_EXECUTABLE "${_streams_command} <FLAGS> ${_streams_link}")
  set(CMAKE_${_streams_language}_CREATE_SHARED_LIBRARY "${_streams_command} ${_streams_shared}")
endforeach()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

configure_file("${CMAKE_CURRENT_LIST_DIR}/nvcc.in" "${_streams_toolkit}/bin/nvcc" @ONLY
               FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE)
file(MAKE_DIRECTORY "${_streams_toolkit}/nvvm/libdevice")
file(CREATE_LINK "${_streams_root}include/streamscope/sim" "${_streams_toolkit}/include" SYMBOLIC)

# Empty archives make targets such as CUDA::cublas exist, so that only a program that uses a
# missing library fails, and with a line that names it. streamscope-simcc links its own cuBLAS.
foreach(_streams_library IN ITEMS cuda cudart cudadevrt culibos nvToolsExt cublas cublasLt cufft cufftw curand
        cusolver cusparse nvrtc nvJitLink nvjpeg nvidia-ml nppc nppial nppicc nppidei nppif nppig nppim
        nppist nppisu nppitc npps)
  foreach(_streams_suffix IN ITEMS .a _static.a)
    file(CONFIGURE OUTPUT "${_streams_toolkit}/lib/lib${_streams_library}${_streams_suffix}" CONTENT "!<arch>\n")
  endforeach()
endforeach()

set(CMAKE_CUDA_COMPILER "${_streams_toolkit}/bin/nvcc")
# Many projects name their author's nvcc after project().
function(_streams_keep_compiler variable access value)
  if(access STREQUAL "MODIFIED_ACCESS" AND NOT value STREQUAL "${_streams_toolkit}/bin/nvcc")
    set(${variable} "${_streams_toolkit}/bin/nvcc" PARENT_SCOPE)
  endif()
endfunction()
variable_watch(CMAKE_CUDA_COMPILER _streams_keep_compiler)

set(CUDAToolkit_NVCC_EXECUTABLE "${CMAKE_CUDA_COMPILER}" CACHE FILEPATH "For find_package(CUDAToolkit)")
set(CUDA_TOOLKIT_ROOT_DIR "${_streams_toolkit}" CACHE PATH "For find_package(CUDA)")
list(PREPEND CMAKE_LIBRARY_PATH "${_streams_toolkit}/lib")
