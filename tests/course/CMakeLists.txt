streams_add_test(course.runner COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/runner.sh")
if(NOT STREAMS_TOOLS)
  return()
endif()

streams_add_unit_test(course_test SOURCES blocks_test.cpp pages_test.cpp store_test.cpp
                      typical_run_test.cpp
                      LIBRARIES streams::course streams::trace_reader)
target_include_directories(course_test PRIVATE ..)

streams_add_test(course.pages_are_current COMMAND streams-course pages --check "${PROJECT_SOURCE_DIR}")
streams_add_test(course.stored_results COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/stored-results.sh"
                 $<TARGET_FILE:streamscope>)

if(TARGET 02_default_stream)
  streams_add_test(course.lesson_to_page COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/lesson-to-page.sh"
                   $<TARGET_FILE:streams-course> $<TARGET_FILE:02_default_stream> DEVICE)
endif()
