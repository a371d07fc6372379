/// @file
/// The parts of CUDA that the simulator lacks, known by how their names begin. A name is looked up
/// only once the host compiler has missed it, so a family may also cover names that exist.

#include "missing.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <optional>
#include <vector>

#include "messages.hpp"
#include "support/text.hpp"
#include "toolkit.hpp"

namespace streams::simcc {
namespace {

using support::starts_with;

struct Family {
  const char* remark;
  const char* starts;  ///< Parted by spaces. One that ends in `$` is a whole name.
};

// With a toolkit at hand, a header of these that is not found is the program's own mistake.
constexpr Family borrowed_families[] = {
    {toolkit_advice,
     "thrust/ cub/ cuda/ nv/target cuda_fp16 cuda_bf16 nvtx3/nvtx3.hpp ../nvtx3/ ../cuda_"}};

// The header declares these, so only the linker can miss them.
constexpr Family unbuilt_families[] = {
    {"its cuBLAS was not built: install libeigen3-dev, then run 'make clean' and 'make'",
     "cublasCreate_v2 cublasDestroy_v2 cublasSetStream cublasGetStream cublasSetPointerMode "
     "cublasGetPointerMode cublasSetVector cublasGetVector cublasSetMatrix cublasGetMatrix "
     "cublasGetStatus "
     "cublasSaxpy_v2 cublasDaxpy_v2 cublasSscal_v2 cublasDscal_v2 cublasSdot_v2 cublasDdot_v2 "
     "cublasSnrm2_v2 cublasDnrm2_v2 cublasSgemv_v2 cublasDgemv_v2 cublasSgemm_v2 cublasDgemm_v2"}};

// In both tables the first match counts.
constexpr Family header_families[] = {
    {"numbers of 8 bits or fewer", "cuda_fp4 cuda_fp6 cuda_fp8"},
    {"tensor cores", "mma.h"},
    {"only NVTX's ranges and marks", "nvtx3/ nvToolsExt"},
    {"only blocks and their tiles", "cooperative_groups/"},
    {"arrays, textures and surfaces",
     "texture_ surface_ channel_descriptor.h cuda_texture cuda_surface"},
    {"sharing with other processes and APIs",
     "cuda_gl_ cuda_egl_ cuda_vdpau_ cudaGL cudaEGL cudaVDPAU"},
    {"NVIDIA's libraries",
     "cublas cufft curand cusparse cusolver cudnn cufile cutensor cupti cuComplex.h nccl npp "
     "nvblas "
     "nvjpeg nvJitLink nvml nvperf_ nvrtc nvvm.h library_types.h"},
    {"a header of the toolkit",
     "cuda_awbarrier cuda_pipeline cuda_occupancy.h cuda_device_runtime_api.h cuda_stdint.h "
     "cudaTypedefs.h cudaProfiler driver_functions.h common_functions.h device_double_functions.h "
     "host_config.h crt/ sm_20_ sm_30_ sm_32_ sm_35_ sm_60_ sm_61_"},
};

constexpr Family name_families[] = {
    {"sharing with other processes and APIs",
     "cudaIpc cudaGraphics cudaGL cudaExternal cudaImportExternal cudaDestroyExternal "
     "cudaSignalExternal cudaWaitExternal cudaNvSci cudaMemFabric cudaMemHandleType "
     "cudaFlushGPUDirect cudaGPUDirect cudaDeviceFlush CUDA_IPC_"},
    {"that part of graphs",
     "cudaGraph cudaKernelNode cudaHostNode cudaMemcpyNode cudaMemsetParams cudaMemAllocNode "
     "cudaMemFreeNode cudaChildGraph cudaConditionalNode cudaEventRecordNode cudaEventWaitNode "
     "cudaUserObject cudaDeviceGraph cudaDeviceGetGraph cudaDeviceSetGraph "
     "cudaStreamBeginCaptureTo "
     "cudaStreamGetCaptureInfo cudaStreamUpdateCapture cudaStreamAddCapture cudaStreamSetCapture"},
    {"arrays, textures and surfaces",
     "cudaArray cudaMipmapped cudaMallocArray cudaMalloc3DArray cudaMallocMipmapped cudaFreeArray "
     "cudaFreeMipmapped cudaGetMipmapped cudaMemcpyArray cudaMemcpyToArray cudaMemcpyFromArray "
     "cudaMemcpy2DArray cudaMemcpy2DToArray cudaMemcpy2DFromArray cudaTexture cudaSurface "
     "cudaCreateTexture cudaCreateSurface cudaDestroyTexture cudaDestroySurface cudaGetTexture "
     "cudaGetSurface cudaBindTexture cudaUnbindTexture cudaChannelFormat cudaCreateChannel "
     "cudaGetChannel cudaResource cudaResView cudaAddressMode cudaBoundaryMode cudaFilterMode "
     "cudaFormatMode cudaReadMode tex1D tex2D tex3D texCubemap surf1D surf2D surf3D surfCubemap"},
    {"3D copies, and other batches than cudaMemcpyBatchAsync",
     "cudaMalloc3D cudaMemcpy3D cudaMemset3D cudaExtent cudaPitchedPtr cudaPos$ cudaOffset3D "
     "make_cuda cudaMemcpyBatch cudaMemcpyAttributes cudaMemcpyFlag cudaMemcpyOperand "
     "cudaMemcpySrc "
     "cudaMemPrefetchBatch cudaMemDiscard"},
    {"pools that are shared, or not of device memory",
     "cudaMemPool cudaMallocFromPool cudaDeviceSetMemPool cudaMemAllocation cudaMemGetMemPool "
     "cudaMemGetDefaultMemPool cudaMemSetMemPool cudaMemLocation"},
    {"clusters, and launches on several devices at once",
     "cudaLaunchCooperative cudaLaunchKernelEx cudaLaunchConfig cudaLaunchAttribute cudaLaunchMem "
     "cudaCluster cudaCG this_cluster "
     "cluster_group "
     "__cluster"},
    {"launches from device code",
     "cudaLaunchDevice cudaGetParameterBuffer cudaGetCurrentGraphExec"},
    {"stream attributes and cache policies",
     "cudaStreamAttr cudaStreamSetAttribute cudaStreamGetAttribute cudaStreamCopyAttributes "
     "cudaAccessPolicy cudaAccessProperty cudaCtxResetPersisting cudaSyncPolicy "
     "cudaSynchronizationPolicy"},
    {"loading code at run time",
     "cudaLibrary cudaJit cudaKernel_t cudaKernelSetAttribute cudaGetKernel cudaFunction_t "
     "cudaGetFuncBySymbol cudaPreferBinary cudaPreferPtx"},
    {"the driver API, but for green contexts and waits for values, from cuda.h",
     "cuInit cuDevice cuDriver cuCtx cuGreenCtx cuDevResource cuDevSm cuModule cuLibrary cuLink "
     "cuLaunch cuFunc cuMem cuStream cuEvent cuGraph cuPointer cuOccupancy cuGetError cuGetProc "
     "cuTensorMap CUresult CUdev CUcontext CUgreenCtx CUmodule CUfunction CUlink CUjit CUstream "
     "CUevent CUgraph CUmem CUtensorMap CUuuid CU_ CUDA_SUCCESS CUDA_ERROR_ cudaGetExportTable"},
    {"of cuBLAS, only axpy, scal, dot, nrm2, gemv and gemm, from cublas_v2.h", "cublas CUBLAS_"},
    {"NVIDIA's libraries",
     "cufft curand cusparse cusolver cudnn nccl nvrtc nvml cudaDataType cudaEmulation"},
    {"numbers of 8 bits or fewer", "__nv_fp"},
    {"only NVTX's ranges and marks", "nvtx NVTX_"},
    {"only blocks and their tiles",
     "coalesced_group labeled_partition binary_partition memcpy_async block_tile_memory"},
    {"use the form that ends in _sync",
     "__shfl$ __shfl_up$ __shfl_down$ __shfl_xor$ __ballot$ __any$ __all$"},
    {"a less common intrinsic",
     "__barrier_sync __brkpt __byte_perm __cvta_ __dadd_ __dsub_ __dmul_ __ddiv_ __drcp_ __dsqrt_ "
     "__fadd __fsub_ __fmul __fdiv_ __frcp_ __fsqrt_ __fma __ffma2_ __double2 __float2 __int2 "
     "__uint2 __ll2 __ull2 __dp2a __dp4a __fns __funnelshift_ __hadd __rhadd __uhadd __urhadd "
     "__mul64hi __isCluster __isConstant __isGlobal __isGridConstant __isLocal __isShared __ldcv "
     "__ldlu __prof_trigger __threadfence_cluster __uni_sync __vabs __vadd __vavg __vcmp __vhadd "
     "__viadd __vibm __vim __vmax __vmin __vneg __vsad __vset __vsub"},
    {"that part of OpenMP", "GOMP_ omp_"},
    {"an error that it never returns", "cudaError"},
    {"not modelled",
     "cudaDevAttr cudaDevP2P cudaDeviceP2P cudaDeviceGet cudaDeviceSet cudaDeviceNuma "
     "cudaDeviceMask "
     "cudaDeviceSyncMemops cudaDeviceRegister cudaDeviceUnregister cudaAsyncCallback "
     "cudaAsyncNotification cudaAtomicCapability cudaAtomicOperation cudaChooseDevice "
     "cudaInitDevice "
     "cudaSetValidDevices cudaFuncAttribute cudaFuncGet cudaFuncSet cudaSharedMem cudaLimit "
     "cudaLogs "
     "cudaLogLevel cudaLogIterator cudaMemRange cudaOccupancy cudaRound cudaHostRegisterIo "
     "cudaStreamGet"},
};

struct Lack {
  std::string place;
  std::string remark;
  std::vector<std::string> names;
};

template <std::size_t count>
std::optional<Lack> look_up(const Family (&families)[count], const std::string& name) {
  for (const Family& family : families) {
    for (const std::string& start : support::split(family.starts, ' ')) {
      if (starts_with(name + "$", start)) return Lack{"", family.remark, {name}};
    }
  }
  return std::nullopt;
}

std::optional<Lack> look_up_header(const std::string& name) {
  const std::optional<Lack> borrowed = look_up(borrowed_families, name);
  if (!borrowed) return look_up(header_families, name);
  // The simulator's own header names the toolkit's from the folder of libcu++.
  if (starts_with(name, "../")) return Lack{"", toolkit_advice, {name.substr(3)}};
  return find_cccl() ? std::nullopt : borrowed;
}

std::optional<Lack> look_up_symbol(const std::string& name) {
  const std::optional<Lack> unbuilt = look_up(unbuilt_families, name);
  return unbuilt ? unbuilt : look_up(name_families, name);
}

std::string first_quoted_name(std::string_view text) {
  const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const std::size_t quote = std::min({text.find_first_of("'`"), text.find("‘"), text.size()});
  const auto* const begin = std::find_if(text.begin() + quote, text.end(), is_in_name);
  return {begin, std::find_if_not(begin, text.end(), is_in_name)};
}

// The compiler suggests a name for nearly anything. Only one that differs by a slip is passed on.
bool differs_by_a_slip(std::string one, std::string other) {
  if (!starts_with(other, "cuda")) return false;
  std::sort(one.begin(), one.end());
  std::sort(other.begin(), other.end());
  std::string difference;
  std::set_symmetric_difference(one.begin(), one.end(), other.begin(), other.end(),
                                std::back_inserter(difference));
  return difference.size() <= 2;
}

std::string after(const std::string& line, std::string_view lead) {
  const std::size_t at = line.find(lead);
  return at == std::string::npos ? "" : line.substr(at + lead.size());
}

bool is_about_unknown_name(std::string_view line) {
  return mentions(line, {"was not declared", "does not name a", "has not been declared",
                         "is not a member of", "there are no arguments to", "unknown type name",
                         "has incomplete type", "has initializer but incomplete type"});
}

// As in "'ArgSort' is not a member of 'cub::DeviceReduce'" and "'cub::DeviceCopy' has not been...".
std::optional<Lack> lack_in_cub(const std::string& error) {
  const std::string name = first_quoted_name(error);
  const bool is_member = first_quoted_name(after(error, "is not a member of")) == "cub" ||
                         first_quoted_name(after(error, "in namespace")) == "cub";
  if (name != "cub" && !is_member) return std::nullopt;
  const std::string rest = is_member ? name : first_quoted_name("'" + after(error, "cub::"));
  if (rest.empty()) return std::nullopt;
  return Lack{"", "that part of CUB, unless its header is not included", {rest}};
}

std::optional<Lack> lack_in(const std::string& line) {
  if (const std::string rest = after(line, "fatal error: "); mentions(rest, {": No such file"})) {
    return look_up_header(rest.substr(0, rest.find(':')));
  }
  // Debian installs the real toolkit where the host compiler finds it unasked.
  if (const std::string rest = after(line, " from /usr/include/"); !rest.empty()) {
    return look_up_header(rest.substr(0, rest.find(':')));
  }
  if (mentions(line, {" is unavailable: the simulator", "undefined reference to "})) {
    const std::string name = first_quoted_name(after(line, "undefined reference to "));
    return look_up_symbol(name.empty() ? first_quoted_name(after(line, "error: ")) : name);
  }
  if (mentions(line, {"undefined symbol: "}))
    return look_up_symbol(after(line, "undefined symbol: "));
  if (!is_about_unknown_name(line)) return std::nullopt;
  if (auto lack = lack_in_cub(after(line, "error: "))) return lack;
  const std::string name = first_quoted_name(after(line, "error: "));
  std::optional<Lack> lack = look_up(name_families, name);
  const std::string suggestion = first_quoted_name(after(line, "did you mean"));
  if (lack && differs_by_a_slip(name, suggestion))
    lack->remark = "or did you mean " + suggestion + "?";
  return lack;
}

// As `file:line:`, and empty for a line that is no error of the compiler's.
std::string place_of_error(const std::string& line) {
  const std::size_t end = std::min(line.find(": fatal error: "), line.find(": error: "));
  const std::size_t column = end == std::string::npos ? end : line.rfind(':', end - 1);
  return column == std::string::npos ? "" : line.substr(0, column + 1);
}

std::string line_for(const Lack& lack) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> names = lack.names;
  names.resize(std::min(names.size(), most_named));
  const std::size_t others = lack.names.size() - names.size();
  return lack.place + (lack.place.empty() ? "" : " ") + "error: the simulator does not support " +
         support::join(names, ", ") +
         (others > 0 ? " and " + std::to_string(others) + " more" : "") + " (" + lack.remark +
         ")\n";
}

const char* note_on(const std::string& line) {
  if (mentions(line, {"fatal error: helper_"})) {
    return "note: the helper headers of NVIDIA's samples are not part of CUDA; name their folder "
           "with -I\n";
  }
  const std::string error = after(line, "error: ");
  const std::string name = first_quoted_name(support::replace_all(error, "struct ", ""));
  if ((is_about_unknown_name(error) || mentions(error, {"has no member named"})) &&
      (starts_with(name, "cuda") || starts_with(name, "CU") || starts_with(name, "__") ||
       name == "half")) {
    return "note: if nvcc knows that name, it is a part of CUDA that the simulator does not "
           "support\n";
  }
  return "";
}

void add(std::vector<Lack>& lacks, const Lack& lack) {
  const auto same = std::find_if(lacks.begin(), lacks.end(),
                                 [&](const Lack& each) { return each.remark == lack.remark; });
  if (same == lacks.end()) return lacks.push_back(lack);
  auto& names = same->names;
  if (std::count(names.begin(), names.end(), lack.names[0]) == 0) names.push_back(lack.names[0]);
}

}  // namespace

std::string name_what_is_missing(const std::string& messages) {
  std::vector<Lack> lacks;
  std::vector<std::string> before;
  for (const std::string& line : support::lines_of(messages)) {
    if (std::optional<Lack> lack = lack_in(line)) {
      lack->place = place_of_error(line);
      add(lacks, *lack);
    } else if (lacks.empty()) {
      before.push_back(line);
    }
  }
  if (!lacks.empty()) {
    // An error on an earlier line is the program's own.
    const auto last = std::find_if(before.rbegin(), before.rend(), [&](const std::string& line) {
      const std::string place = place_of_error(line);
      return !place.empty() && place != lacks.front().place;
    });
    before.erase(last.base(), before.end());
  }
  std::string result;
  std::string notes;
  for (const std::string& line : before) {
    result += line + "\n";
    if (!mentions(notes, {note_on(line)})) notes += note_on(line);
  }
  result += notes;
  for (const Lack& lack : lacks) result += line_for(lack);
  return result;
}

}  // namespace streams::simcc
