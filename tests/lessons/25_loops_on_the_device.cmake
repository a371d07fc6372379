lesson_sizes(3)
lesson_mutant(never_enters "outer, 1, cudaGraphCondAssignDefault" "outer, 0, cudaGraphCondAssignDefault"
              STATUS 1 MATCHES [["the GPU decides" gave a wrong result: got 7, expected 1]])
lesson_finding("the GPU decides" clean)

lesson_more()
lesson_sizes(3)
