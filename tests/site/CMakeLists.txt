# The Doxygen site, and the commands that the README and the lessons tell people to type.

set(site "${CMAKE_CURRENT_BINARY_DIR}/the site")
streams_add_test(site.builds_without_warnings LABELS site
                 COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/build-site.sh" "${site}")
streams_add_test(site.links_resolve LABELS site
                 COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-links.sh" "${site}/html")
streams_add_test(site.works_in_a_browser LABELS site
                 COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/browse.sh" "${site}/html")
set_tests_properties(site.builds_without_warnings PROPERTIES FIXTURES_SETUP site)
set_tests_properties(site.links_resolve site.works_in_a_browser PROPERTIES FIXTURES_REQUIRED site)

set(broken "${CMAKE_CURRENT_BINARY_DIR}/broken")
file(WRITE "${broken}/index.html" [[<a id="here" href="#here"></a> <a href="index.html#gone"></a>
                                    <img src="absent.svg"> <a href="https://example.org/"></a>]])
streams_add_test(site.broken_links_are_found LABELS site
                 COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-links.sh" "${broken}"
                 STATUS 1 MATCHES "index.html#gone" "absent.svg" LACKS "here|example")

foreach(lesson IN LISTS STREAMS_LESSONS)
  streams_add_test(site.one_line_build.${lesson} LABELS site slow MATCHES "--repeat"
                   COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/build-lines.sh" ${lesson})
endforeach()
