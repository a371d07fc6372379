if(NOT STREAMS_TOOLS OR NOT STREAMS_BACKEND STREQUAL "sim")
  return()
endif()

streams_add_tool(fidelity SOURCES comparison.cpp main.cpp shipped_profile.cpp
                 LIBRARIES streams::cli streams::fmt streams::json streams::profile streams::support)
target_compile_options(fidelity PRIVATE -O0)

# Lesson 20 needs two GPUs, and the results come from one.
set(lessons ${STREAMS_LESSON_PROGRAMS})
list(FILTER lessons EXCLUDE REGEX "^20_")
set(arguments "${PROJECT_SOURCE_DIR}/docs/results/gpu" "${PROJECT_BINARY_DIR}"
              "${PROJECT_SOURCE_DIR}/docs/fidelity.md" -- ${lessons})

streams_add_test(fidelity COMMAND fidelity check ${arguments} LABELS fidelity)
streams_add_bats_test(fidelity_can_fail made_up.bats LABELS fidelity)

add_custom_target(fidelity_page COMMAND fidelity update ${arguments} USES_TERMINAL VERBATIM)
add_dependencies(fidelity_page ${lessons} random_streams)

set(profiles "${PROJECT_SOURCE_DIR}/docs/results/gpu" "${PROJECT_SOURCE_DIR}/common/model/profiles/reference.profile")
streams_add_test(fidelity_ships_the_measured_profile COMMAND fidelity check-shipped ${profiles} LABELS fidelity)
add_custom_target(ship_profile COMMAND fidelity ship ${profiles} USES_TERMINAL VERBATIM)
