# The install rules are the same on both back ends; the simulator's lessons can run anywhere.
if(NOT STREAMS_TOOLS OR NOT STREAMS_BACKEND STREQUAL "sim")
  return()
endif()

foreach(test archive consumer manual notebook project)
  streams_add_bats_test(install_${test} ${test}.bats LABELS install)
endforeach()
# They rewrite the build's install_manifest.txt.
set_tests_properties(install_archive install_consumer install_project PROPERTIES RESOURCE_LOCK installing)

streams_add_bats_test(install_architectures architectures.bats LABELS install)
streams_add_bats_test(install_clone clone.bats LABELS install slow)
