# The simulator's compiler, and `streamscope sim` around it.

streams_add_unit_test(simcc_test SOURCES rewrite_test.cpp options_test.cpp LIBRARIES streams::simcc)

# Only compiled here, so that it keeps up with the code; its header says how to fuzz with it.
add_library(fuzz_rewrite OBJECT fuzz_rewrite.cpp)
target_link_libraries(fuzz_rewrite PRIVATE streams::simcc)

if(NOT TARGET streamscope OR NOT TARGET streams::sim)
  return()
endif()

streams_add_bats_cases(sim_command sim-command.bats)

streams_add_test(sim_command.missing_file COMMAND streamscope sim no-such-file.cu
                 STATUS 2 MATCHES "no-such-file.cu")
streams_add_test(sim_command.unknown_device COMMAND streamscope sim --device no-such-card a.cu
                 STATUS 2 MATCHES "no-such-card")
streams_add_test(sim_command.argument_without_dashes COMMAND streamscope sim 1000
                 STATUS 2 MATCHES "no file 1000.*after --")
streams_add_test(sim_command.huge_seed COMMAND streamscope sim --seed 99999999999999999999999 a.cu
                 STATUS 2 MATCHES "--seed must be")
