/// @file
/// Small programs, each with the verdict that the simulator must give it.
#include "batch_cases.cuh"
#include "ending_cases.cuh"
#include "failure_cases.cuh"
#include "flag_cases.cuh"
#include "host_cases.cuh"
#include "node_cases.cuh"
#include "pointer_cases.cuh"

int main(int argc, char** argv) { return cases::run(argc, argv); }
