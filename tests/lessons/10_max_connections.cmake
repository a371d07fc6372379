lesson_sizes(503)

lesson_mutant(misspelt_variable "CUDA_DEVICE_MAX_CONNECTIONS" "CUDA_MAX_CONNECTIONS"
              STATUS 3 MATCHES "FAILS +8 on 1 connection take")

lesson_finding("8 on 1 connection" shared-queue)
lesson_finding("8 on 4 connections" shared-queue)
lesson_finding("8 on 8 connections" clean)
