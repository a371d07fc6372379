# The playground's engine, beside the simulator.
if(NOT STREAMS_BACKEND STREQUAL "sim" OR NOT STREAMS_TOOLS)
  return()
endif()

streams_add_unit_test(playground_test SOURCES agreement_test.cpp programs_test.cpp
                      LIBRARIES streams::playground streams::trace_reader)
target_compile_definitions(playground_test PRIVATE "COURSE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
add_dependencies(playground_test streamscope streams_sim streams_simcc)

if(STREAMS_EMCMAKE)
  add_dependencies(playground_test playground_engine)
endif()
streams_add_browser_test(playground.page page.test.mjs LABELS site)
set_tests_properties(playground.page PROPERTIES FIXTURES_REQUIRED site
                     SKIP_REGULAR_EXPRESSION "the site has no playground")
