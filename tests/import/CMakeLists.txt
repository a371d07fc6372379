if(NOT STREAMS_TOOLS)
  return()
endif()

streams_add_unit_test(import_test SOURCES advice_test.cpp pytorch_test.cpp
                      LIBRARIES streams::analyze streams::fmt streams::import)

if(TARGET streams::sqlite3)
  streams_add_bats_test(import.commands commands.bats LABELS unit)
endif()

streams_add_tool(import_speed SOURCES import_speed.cpp LIBRARIES streams::fmt streams::import)

if(STREAMS_LIBFUZZER) # tests/analyze/fuzz.sh sets it.
  streams_add_tool(fuzz_import SOURCES fuzz_import.cpp LIBRARIES streams::analyze streams::import)
  target_link_options(fuzz_import PRIVATE -fsanitize=fuzzer)
else() # Only so that it is compiled and linted.
  add_library(fuzz_import OBJECT fuzz_import.cpp)
  target_link_libraries(fuzz_import PRIVATE streams::analyze streams::import)
endif()
