# streams-grade compiles the harness, the drivers and the submissions itself, when it grades.
if(NOT STREAMS_TOOLS)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
streams_add_library(grade SOURCES ${sources}
                    LIBRARIES streams::analyze streams::render streams::support streams::trace
                    PRIVATE_LIBRARIES streams::fmt streams::json streams::lab streams::record
                                      streams::trace_reader Threads::Threads)
file(GLOB sources CONFIGURE_DEPENDS tool/*.cpp)
streams_add_tool(streams-grade SOURCES ${sources} LIBRARIES streams::cli streams::fmt streams::grade
                                                           streams::lab)
add_dependencies(streams-grade streams_simcc streams_sim streams_cublas)
set(parts streams_grade streams-grade)

# A student's grader does without the libraries that a class needs.
if(TARGET streams::zip_and_csv)
  file(GLOB sources CONFIGURE_DEPENDS class/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/commands\\.cpp$")
  streams_add_library(grade_class SOURCES ${sources} LIBRARIES streams::grade
                      PRIVATE_LIBRARIES streams::fmt streams::zip_and_csv)
  target_sources(streams-grade PRIVATE class/commands.cpp)
  target_include_directories(streams-grade PRIVATE tool)
  target_compile_definitions(streams-grade PRIVATE STREAMS_GRADES_CLASSES)
  target_link_libraries(streams-grade PRIVATE streams::grade_class)
  list(APPEND parts streams_grade_class)
endif()

# The grader's time is spent in compilers and graded programs, so it is built for a quick build.
foreach(part IN LISTS parts)
  set_target_properties(${part} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${part} PRIVATE -O0)
endforeach()
