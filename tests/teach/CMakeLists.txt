# The lessons' questions, and the slides and quizzes that are made from their pages.

if(STREAMS_BACKEND STREQUAL "sim" AND STREAMS_TOOLS)
  foreach(lesson IN LISTS STREAMS_LESSONS)
    streams_add_node_test(lesson.${lesson}.questions answers.test.mjs LABELS questions
                          ENVIRONMENT STREAMS_LESSON=${lesson})
    set_tests_properties(lesson.${lesson}.questions PROPERTIES
                         SKIP_REGULAR_EXPRESSION "the page has no questions;without the headers of CUDA")
  endforeach()
  streams_add_bats_cases(teach wrong-answers.bats LABELS questions)
endif()

streams_add_node_test(teach.quizzes quizzes.test.mjs LABELS teach)
streams_add_browser_test(teach.slides slides.test.mjs LABELS teach)
streams_add_browser_test(teach.all_slides slides.test.mjs LABELS teach slow ENVIRONMENT STREAMS_WHOLE_COURSE=1)
set_tests_properties(teach.slides teach.all_slides PROPERTIES SKIP_REGULAR_EXPRESSION "pandoc or rsvg-convert is missing")
