# The library for a watched run: the recorder, with the Sanitizer API in the place of CUPTI.
# It keeps the recorder's file name, in a folder of its own.

get_filename_component(nvcc_folder "${nvcc}" DIRECTORY)
find_path(STREAMS_SANITIZER_API include/sanitizer_patching.h
          HINTS ENV STREAMS_SANITIZER_API "${toolkit}" "${nvcc_folder}/.."
          PATHS /usr/local/cuda PATH_SUFFIXES compute-sanitizer
          DOC "The toolkit's compute-sanitizer folder")
if(NOT EXISTS "${STREAMS_SANITIZER_API}/libsanitizer-public.so" OR STREAMS_SANITIZE
   OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  if(STREAMS_BACKEND STREQUAL "gpu")
    message(STATUS "Races cannot be watched on the GPU: that needs x86-64 and the toolkit's "
                   "Sanitizer API (cuda-sanitizer-api).")
  endif()
  return()
endif()
if(NOT STREAMS_TOOLS)
  return()
endif()

set(names "")
foreach(api DRIVER RUNTIME)
  string(TOLOWER ${api} header)
  file(STRINGS "${STREAMS_SANITIZER_API}/include/sanitizer_${header}_cbid.h" ids
       REGEX "_API__*cu.*= *[0-9]+,")
  list(TRANSFORM ids REPLACE ".*_CBID_${api}_API_([A-Za-z0-9_]+) *= *([0-9]+).*"
                             "{CUPTI_CB_DOMAIN_${api}_API, \\2, \"\\1\"},\n")
  string(APPEND names ${ids})
endforeach()
file(CONFIGURE OUTPUT watch/callback_names.inc CONTENT "${names}")

set(watcher_folder "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/watch")
file(MAKE_DIRECTORY "${watcher_folder}")
set(STREAMS_WATCHER_NVCC "${nvcc}" CACHE INTERNAL "The compiler of the watcher's device code")
set(patches_flags --compile-as-tools-patch)
set(device_code "")
foreach(name patches sweep)
  list(APPEND device_code "${watcher_folder}/${name}.fatbin")
  add_custom_command(OUTPUT "${watcher_folder}/${name}.fatbin" VERBATIM
                     DEPENDS watch/${name}.cu watch/touch_table.hpp
                     COMMAND "${nvcc}" -std=c++17 --fatbin -arch=all-major -Wno-deprecated-gpu-targets
                             ${${name}_flags} -I "${STREAMS_SANITIZER_API}/include"
                             -o "${watcher_folder}/${name}.fatbin"
                             "${CMAKE_CURRENT_SOURCE_DIR}/watch/${name}.cu")
endforeach()

file(GLOB recorder_sources CONFIGURE_DEPENDS inject/*.cpp)
list(FILTER recorder_sources EXCLUDE REGEX "/activit[a-z_]*\\.cpp$")
file(GLOB watch_sources CONFIGURE_DEPENDS watch/*.cpp)
add_library(streams_watcher MODULE ${recorder_sources} ${watch_sources} ${device_code})
set_source_files_properties(${recorder_sources} PROPERTIES UNITY_GROUP recorder)
set_source_files_properties(${watch_sources} PROPERTIES UNITY_GROUP watch)
set_source_files_properties(watch/system_calls.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
get_target_property(includes streams_recorder INCLUDE_DIRECTORIES)
get_target_property(link_options streams_recorder LINK_OPTIONS)
target_include_directories(streams_watcher PRIVATE inject ${includes}
                           "${CMAKE_CURRENT_BINARY_DIR}/watch")
# Last, since it has headers of the same names as CUPTI's.
target_compile_options(streams_watcher PRIVATE "SHELL:-idirafter \"${STREAMS_SANITIZER_API}/include\"")
target_link_directories(streams_watcher PRIVATE "${STREAMS_SANITIZER_API}")
target_link_libraries(streams_watcher PRIVATE streams::cupti_headers streams::trace sanitizer-public
                      Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(streams_watcher PRIVATE ${link_options}
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/watch/exports.map")
set_target_properties(streams_watcher PROPERTIES
  OUTPUT_NAME streams_recorder LIBRARY_OUTPUT_DIRECTORY "${watcher_folder}"
  UNITY_BUILD ON UNITY_BUILD_MODE GROUP CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${STREAMS_SANITIZER_API}")
add_dependencies(streams_record streams_watcher)
install(TARGETS streams_watcher LIBRARY DESTINATION lib/streamscope/watch)
install(FILES ${device_code} DESTINATION lib/streamscope/watch)
