# The Doxygen site, and the commands that the README and the lessons tell people to type.

streams_add_bats_cases(site site.bats LABELS site)
set_tests_properties(site.builds_without_warnings PROPERTIES FIXTURES_SETUP site)
set_tests_properties(site.links_resolve PROPERTIES FIXTURES_REQUIRED site)
foreach(name text search browse layout)
  streams_add_browser_test(site.${name} ${name}.test.mjs LABELS site)
  set_tests_properties(site.${name} PROPERTIES FIXTURES_REQUIRED site
                       SKIP_REGULAR_EXPRESSION "the site was not built")
endforeach()

foreach(lesson IN LISTS STREAMS_LESSONS)
  streams_add_bats_test(site.one_line_build.${lesson} build-lines.bats LABELS site slow
                        ENVIRONMENT STREAMS_LESSON=${lesson})
endforeach()
