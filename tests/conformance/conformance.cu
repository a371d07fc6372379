/// @file
/// What CUDA does about ordering and errors. Every case must pass, unchanged, on a GPU and on the
/// simulator.
#include "batch_cases.cuh"
#include "capture_cases.cuh"
#include "conditional_cases.cuh"
#include "cooperative_cases.cuh"
#include "dependent_cases.cuh"
#include "error_cases.cuh"
#include "event_cases.cuh"
#include "graph_cases.cuh"
#include "green_cases.cuh"
#include "launch_cases.cuh"
#include "memory_cases.cuh"
#include "memory_node_cases.cuh"
#include "node_cases.cuh"
#include "pool_cases.cuh"
#include "stream_cases.cuh"
#include "update_cases.cuh"
#include "value_cases.cuh"

int main(int argc, char** argv) { return cases::run(argc, argv); }
