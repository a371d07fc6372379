# bats, which runs the shell tests. Like a library, an installed one is used first, or else .deps/.

# Makes `program` the build's test-bin/bats if it is new enough: Ubuntu 22.04's is not.
function(_streams_use_bats program)
  execute_process(COMMAND "${program}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(banner MATCHES "^Bats ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_GREATER_EQUAL 1.7)
    file(CREATE_LINK "${program}" "${STREAMS_BATS}" SYMBOLIC)
  endif()
endfunction()

set(STREAMS_BATS "${PROJECT_BINARY_DIR}/test-bin/bats")
file(REMOVE "${STREAMS_BATS}")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/test-bin")
if(NOT STREAMS_IGNORE_INSTALLED)
  find_program(installed_bats bats NO_CACHE)
  _streams_use_bats("${installed_bats}")
endif()
if(NOT EXISTS "${STREAMS_BATS}")
  streams_fetch(bats PACKAGE bats FOLDER usr
    URL https://github.com/bats-core/bats-core/archive/refs/tags/v1.11.0.tar.gz
    SHA256 aeff09fdc8b0c88b3087c99de00cf549356d7a2f6a69e3fcec5e0e861d2f9063)
  if(bats_DIRECTORY)
    _streams_use_bats("${bats_DIRECTORY}/bin/bats")
  endif()
endif()

# streams_add_bats_test(name file.bats [CASE title] [LABELS label...] [ENVIRONMENT NAME=value...] [DEVICE])
# Runs the file's tests, or the one with that title. It is skipped only if all of them are.
function(streams_add_bats_test name file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "CASE" "")
  set(command "${STREAMS_BATS}" --tap --print-output-on-failure)
  if(arg_CASE)
    list(APPEND command --filter "^${arg_CASE}$")
  endif()
  if(NOT EXISTS "${STREAMS_BATS}")
    set(command sh -c "echo 'Skipped: bats 1.7 or later is missing' && exit 77")
  endif()
  # bats itself passes when there is no test to run.
  streams_add_test(${name} COMMAND ${command} "${CMAKE_CURRENT_SOURCE_DIR}/${file}" MATCHES "^ok "
                   ENVIRONMENT "STREAMS_BUILD=${PROJECT_BINARY_DIR}" ${arg_UNPARSED_ARGUMENTS})
  set_tests_properties(${name} PROPERTIES
                       SKIP_REGULAR_EXPRESSION "^1\\.\\.[0-9]+\n(ok [^\n]* # skip[^\n]*\n)+$")
endfunction()

# streams_add_bats_cases(prefix file.bats ...)
# Makes each of the file's tests the test `prefix.title`, so that slow ones run side by side.
function(streams_add_bats_cases prefix file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(STRINGS "${file}" titles REGEX "^@test ")
  list(TRANSFORM titles REPLACE "^@test \"(.*)\" {$" "\\1")
  foreach(title IN LISTS titles)
    streams_add_bats_test(${prefix}.${title} "${file}" CASE ${title} ${ARGN})
  endforeach()
endfunction()
