/// @file
/// Cases for the simulator alone: its timing model, its host and its messages.
#include "host_cases.cuh"
#include "model_cases.cuh"
#include "scenarios.cuh"

int main(int argc, char** argv) { return cases::run(argc, argv); }
