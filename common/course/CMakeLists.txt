# course.sh reads this to learn whether there is a course_tools target.
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/libexec/course-tools.txt" CONTENT "${STREAMS_TOOLS}\n")
if(NOT STREAMS_TOOLS)
  return()
endif()

streams_add_library(course
  SOURCES src/blocks.cpp src/drawings.cpp src/lesson_results.cpp src/lesson_timelines.cpp
          src/notes.cpp src/pages.cpp src/typical_run.cpp
  LIBRARIES streams::render streams::support
  PRIVATE_LIBRARIES streams::analyze streams::source_lines streams::trace_reader streams::fmt
                    streams::json)

# It serves only this repository's make targets, so it stays out of bin/.
streams_add_tool(streams-course SOURCES main.cpp LIBRARIES streams::course streams::cli
                                                       streams::trace_reader)
set_target_properties(streams-course PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")

# A newcomer's first timeline waits for these to compile, and they do no heavy work.
target_compile_options(streams_course PRIVATE -O0)
target_compile_options(streams-course PRIVATE -O0)

# The same sources again, as one barely optimised file, compile in a quarter of the time of all the tools.
set(sketch sketch.cpp src/drawings.cpp src/lesson_results.cpp)
foreach(name compose decode input json_stream json_window normalize reader sites)
  list(APPEND sketch ../trace/src/${name}.cpp)
endforeach()
foreach(name layout terminal terminal_cells timeline)
  list(APPEND sketch ../render/src/${name}.cpp)
endforeach()
streams_add_tool(streams-sketch SOURCES ${sketch}
                 LIBRARIES streams::trace_core streams::fmt streams::json streams::simdjson streams::z)
target_include_directories(streams-sketch PRIVATE include ../render/include)
target_compile_options(streams-sketch PRIVATE -Og)
# simdjson's headers then leave out the vector intrinsics, which only its library needs.
target_compile_definitions(streams-sketch PRIVATE SIMDJSON_IMPLEMENTATION_ICELAKE=0
                           SIMDJSON_IMPLEMENTATION_HASWELL=0 SIMDJSON_IMPLEMENTATION_WESTMERE=0)
set_target_properties(streams-sketch PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD_BATCH_SIZE 0
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")

add_custom_target(course_tools)
add_dependencies(course_tools streams-course)
if(STREAMS_BACKEND STREQUAL "gpu")
  add_dependencies(course_tools streamscope-run) # It records the lessons.
endif()
