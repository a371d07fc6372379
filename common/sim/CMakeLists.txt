# The simulator: a stand-in CUDA runtime, the headers that programs see, and its compiler.

add_subdirectory(profile)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/compiler/CMakeLists.txt")
  add_subdirectory(compiler)
endif()

# Programs are compiled against this copy, which is where an installation has the headers too.
set(staged "${PROJECT_BINARY_DIR}/include/streamscope/sim")
foreach(folder IN ITEMS include device/include)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" "${folder}/*")
  foreach(header IN LISTS headers)
    configure_file("${folder}/${header}" "${staged}/${header}" COPYONLY)
  endforeach()
endforeach()
