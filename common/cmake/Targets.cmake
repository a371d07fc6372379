# Libraries and executables that the host compiler builds.

# Adds every subfolder of `parent` that has a CMakeLists.txt.
function(streams_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${parent}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()

# streams_add_library(name [SHARED] SOURCES file... [LIBRARIES public...] [PRIVATE_LIBRARIES ...])
# Makes streams_<name> and its alias streams::<name>, with public headers in ./include.
function(streams_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SHARED" "" "SOURCES;LIBRARIES;PRIVATE_LIBRARIES")
  if(arg_SHARED)
    add_library(streams_${name} SHARED ${arg_SOURCES})
  else()
    add_library(streams_${name} STATIC ${arg_SOURCES})
  endif()
  add_library(streams::${name} ALIAS streams_${name})
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/include")
    target_include_directories(streams_${name} PUBLIC include)
  endif()
  target_link_libraries(streams_${name} PUBLIC ${arg_LIBRARIES} PRIVATE ${arg_PRIVATE_LIBRARIES})
  set_target_properties(streams_${name} PROPERTIES UNITY_BUILD ON)
endfunction()

# For a library whose speed matters. In position-independent code g++ otherwise inlines no function
# that has external linkage, in case another library replaces it.
function(streams_allow_inlining name)
  target_compile_options(streams_${name} PRIVATE -fno-semantic-interposition)
endfunction()

# streams_add_tool(name SOURCES file... [LIBRARIES library...])
function(streams_add_tool name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  _streams_keep_test_programs_out_of_bin(${name})
endfunction()

# bin/ holds what users run; a program that is defined under tests/ stays beside its tests.
function(_streams_keep_test_programs_out_of_bin target)
  set(tests "${PROJECT_SOURCE_DIR}/tests")
  cmake_path(IS_PREFIX tests "${CMAKE_CURRENT_SOURCE_DIR}" is_test)
  if(is_test)
    # One level below the root, like bin/, so that support::install_root() holds.
    set_target_properties(${target} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-bin")
  endif()
endfunction()

# Makes a target that builds what `all` would build at this point.
function(streams_add_target_of_everything_so_far name)
  add_custom_target(${name})
  set(folders "${PROJECT_SOURCE_DIR}")
  while(folders)
    list(POP_FRONT folders folder)
    get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
    list(APPEND folders ${children})
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(excluded ${target} EXCLUDE_FROM_ALL)
      if(NOT excluded)
        add_dependencies(${name} ${target})
      endif()
    endforeach()
  endwhile()
endfunction()
