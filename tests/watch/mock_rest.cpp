/// @file
/// The mock's functions that need only exist, and succeed. No header declares them here.

#define SUCCEEDS(function) \
  extern "C" int function() { return 0; }

SUCCEEDS(sanitizerEnableDomain)
SUCCEEDS(sanitizerEnableCallback)
SUCCEEDS(sanitizerPatchInstructions)
SUCCEEDS(sanitizerGetFunctionPcAndSize)
SUCCEEDS(sanitizerMemcpyHostToDeviceAsync)
SUCCEEDS(cuStreamQuery)
SUCCEEDS(cuGetErrorName)
SUCCEEDS(cuKernelGetParamInfo)
SUCCEEDS(cuGraphGetNodes)
SUCCEEDS(cuGraphGetEdges_v2)
SUCCEEDS(cuGraphNodeGetType)
SUCCEEDS(cuGraphKernelNodeGetParams_v2)
SUCCEEDS(cuGraphMemcpyNodeGetParams)
SUCCEEDS(cuGraphMemsetNodeGetParams)
SUCCEEDS(cuGraphChildGraphNodeGetGraph)
