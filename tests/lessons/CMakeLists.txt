# Every lesson gets a correctness and an ordering test. <lesson>.cmake in this folder adds its
# awkward sizes, its mutants and the findings that its variants must get; see LessonTests.cmake.

include(LessonTests.cmake)

add_custom_target(mutants)

foreach(lesson IN LISTS STREAMS_LESSONS)
  streams_add_lesson_tests(${lesson})
endforeach()
