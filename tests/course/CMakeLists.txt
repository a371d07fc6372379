streams_add_bats_test(course.runner runner.bats)
if(NOT STREAMS_TOOLS)
  return()
endif()

streams_add_unit_test(course_test SOURCES blocks_test.cpp pages_test.cpp store_test.cpp
                      typical_run_test.cpp
                      LIBRARIES streams::course streams::trace_reader)
target_include_directories(course_test PRIVATE ..)

streams_add_test(course.pages_are_current COMMAND streams-course pages --check "${PROJECT_SOURCE_DIR}")
streams_add_bats_test(course.stored_results stored-results.bats)

if(TARGET 02_default_stream)
  streams_add_bats_test(course.lesson_to_page lesson-to-page.bats DEVICE)
endif()
