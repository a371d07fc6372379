# `make install` and `make package`. The layout is the build tree's and names no absolute path but
# CUPTI's, so an installation can be moved. That is why GNUInstallDirs (lib64) is not used.

include(CMakePackageConfigHelpers)
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON) # `all` includes the tests

# Programs, and what they load or compile with.
get_directory_property(programs BUILDSYSTEM_TARGETS)
list(FILTER programs INCLUDE REGEX "^[0-9][0-9]_")
foreach(target IN LISTS programs ITEMS streamscope streams_simcc streamscope-benchmarks streams_sim
                                       streams_cublas streams_recorder)
  if(TARGET ${target})
    install(TARGETS ${target} RUNTIME DESTINATION bin
            LIBRARY DESTINATION lib/streamscope ARCHIVE DESTINATION lib/streamscope)
  endif()
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/include/streamscope" DESTINATION include)
install(DIRECTORY common/sim/cmake/ DESTINATION lib/streamscope)
install(DIRECTORY common/model/profiles DESTINATION share/streamscope)
install(FILES LICENSE DESTINATION share/doc/cuda-streams-lab)

# The header-only libraries, for find_package(CudaStreamsLab).
set(package lib/cmake/CudaStreamsLab)
install(DIRECTORY common/lab/include/ common/pipeline/include/ DESTINATION include)
install(TARGETS streams_lab streams_pipeline EXPORT CudaStreamsLabTargets)
install(EXPORT CudaStreamsLabTargets NAMESPACE streams:: DESTINATION ${package})
write_basic_package_version_file(CudaStreamsLabConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES common/cmake/CudaStreamsLabConfig.cmake
              "${PROJECT_BINARY_DIR}/CudaStreamsLabConfigVersion.cmake" DESTINATION ${package})

# streamscope writes its own man page and completion.
if(TARGET streamscope)
  set(man "${PROJECT_BINARY_DIR}/share/man/man1/streamscope.1")
  set(completion "${PROJECT_BINARY_DIR}/share/bash-completion/completions/streamscope")
  add_custom_command(OUTPUT "${man}" "${completion}" DEPENDS streamscope VERBATIM
                     COMMAND streamscope generate -o "${man}" man
                     COMMAND streamscope generate -o "${completion}" bash)
  add_custom_target(streams_manual ALL DEPENDS "${man}" "${completion}")
  add_dependencies(programs streams_manual)
  install(FILES "${man}" DESTINATION share/man/man1)
  install(FILES "${completion}" DESTINATION share/bash-completion/completions)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME
    "cuda-streams-lab-${PROJECT_VERSION}-${STREAMS_BACKEND}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
