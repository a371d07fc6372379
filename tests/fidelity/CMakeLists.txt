foreach(set IN ITEMS held_out tuning)
  streams_add_cuda_program(kernels_${set} SOURCES kernels/${set}.cu LIBRARIES streams::lab)
endforeach()

if(NOT STREAMS_TOOLS OR NOT STREAMS_BACKEND STREQUAL "sim")
  return()
endif()

streams_add_tool(fidelity SOURCES comparison.cpp main.cpp shipped_profile.cpp
                 LIBRARIES streams::cli streams::fmt streams::json streams::profile streams::support)
target_compile_options(fidelity PRIVATE -O0)

# The lessons that have results from a GPU.
set(stored "${PROJECT_SOURCE_DIR}/docs/results/gpu")
file(GLOB lessons CONFIGURE_DEPENDS RELATIVE "${stored}" "${stored}/*/results.json")
list(TRANSFORM lessons REPLACE "/results.json$" "")
set(places "${PROJECT_SOURCE_DIR}/docs/results/gpu" "${PROJECT_BINARY_DIR}" "${PROJECT_SOURCE_DIR}/docs/fidelity.md")

streams_add_test(fidelity COMMAND fidelity check ${places} -- ${lessons} LABELS fidelity)
streams_add_test(fidelity_of_kernels COMMAND fidelity check-kernels ${places} held_out LABELS fidelity)
streams_add_test(fidelity_of_tuning_kernels COMMAND fidelity check-kernels ${places} tuning LABELS fidelity slow)
streams_add_bats_test(fidelity_can_fail made_up.bats LABELS fidelity)

add_custom_target(fidelity_page
  COMMAND fidelity update ${places} -- ${lessons}
  COMMAND fidelity update-kernels ${places} held_out
  COMMAND fidelity update-kernels ${places} tuning USES_TERMINAL VERBATIM)
add_dependencies(fidelity_page ${lessons} random_streams kernels_held_out kernels_tuning)

set(profiles "${PROJECT_SOURCE_DIR}/docs/results/gpu" "${PROJECT_SOURCE_DIR}/common/model/profiles/reference.profile")
streams_add_test(fidelity_ships_the_measured_profile COMMAND fidelity check-shipped ${profiles} LABELS fidelity)
add_custom_target(ship_profile COMMAND fidelity ship ${profiles} USES_TERMINAL VERBATIM)
