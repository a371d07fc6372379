# Makes streams::simdjson, if simdjson 3 or later can be had.

function(_streams_fetch_simdjson)
  # The distribution's build comes first, since a newcomer's first timeline would wait for ours.
  streams_fetch(simdjson FOLDER usr
    PACKAGE "?and(?name(\"^libsimdjson(-dev|[0-9]+)$\"),?version(\"^[3-9]\"))")
  streams_fetch(simdjson URL https://github.com/simdjson/simdjson/archive/refs/tags/v3.10.0.tar.gz
    SHA256 9c30552f1dd0ee3d0832bb1c6b7b97d813b18d5ef294c10dcb6fc242e5947de8)
  if(NOT simdjson_DIRECTORY)
    return()
  endif()
  file(GLOB built "${simdjson_DIRECTORY}/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu/libsimdjson.so.*")
  if(built)
    list(GET built 0 by_soname)
    cmake_path(GET by_soname FILENAME soname)
    file(REAL_PATH "${by_soname}" library)
    add_library(fetched_simdjson SHARED IMPORTED)
    set_target_properties(fetched_simdjson PROPERTIES IMPORTED_LOCATION "${library}"
                                                      IMPORTED_SONAME "${soname}")
  else()
    add_library(fetched_simdjson STATIC "${simdjson_DIRECTORY}/src/simdjson.cpp")
    target_include_directories(fetched_simdjson PRIVATE "${simdjson_DIRECTORY}/src")
    target_compile_options(fetched_simdjson PRIVATE -w)
    # Each kind of processor adds to the time to compile; AVX2 and the portable code remain.
    target_compile_definitions(fetched_simdjson PUBLIC NDEBUG SIMDJSON_IMPLEMENTATION_ICELAKE=0
                                                       SIMDJSON_IMPLEMENTATION_WESTMERE=0)
    target_include_directories(fetched_simdjson PRIVATE "${simdjson_DIRECTORY}/include")
  endif()
  target_include_directories(fetched_simdjson SYSTEM INTERFACE "${simdjson_DIRECTORY}/include")
endfunction()

# Its package accepts only a request for its own minor version.
if(NOT STREAMS_IGNORE_INSTALLED)
  find_package(simdjson CONFIG QUIET)
endif()
if(simdjson_VERSION VERSION_GREATER_EQUAL 3)
  set(simdjson_target simdjson::simdjson)
else()
  _streams_fetch_simdjson()
  set(simdjson_target fetched_simdjson)
endif()

if(TARGET ${simdjson_target})
  add_library(streams::simdjson INTERFACE IMPORTED)
  target_link_libraries(streams::simdjson INTERFACE ${simdjson_target})
  # Otherwise its headers assert at every token.
  target_compile_definitions(streams::simdjson INTERFACE NDEBUG)
  # An installation takes a shared library along, and so works where it is moved to.
  get_target_property(simdjson_type ${simdjson_target} TYPE)
  if(simdjson_type STREQUAL "SHARED_LIBRARY")
    install(FILES "$<TARGET_FILE:${simdjson_target}>" DESTINATION lib/streamscope
            RENAME "$<TARGET_SONAME_FILE_NAME:${simdjson_target}>")
  endif()
endif()
