# `streamscope sim` on a user's files.
load ../helpers

# A Windows editor's file in an awkward place, with a header, a C++ file, flags and arguments.
@test "awkward_project" {
  mkdir -p "my cödé/in clude"
  echo '__global__ void put(int* to, int value) { *to = value + OFFSET; }' >"my cödé/in clude/put.cuh"
  echo 'int twice(int x) { return 2 * x; }' >"my cödé/twice.cpp"
  {
    printf '\xef\xbb\xbf'
    sed 's/$/\r/' <<'EOF'
// 流: k<<<1, 1>>>( in a comment
#include "put.cuh"
int twice(int);
int main(int, char** argv) {
  int* value;
  cudaStream_t stream;
  cudaMallocManaged(&value, sizeof(int));
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  put<<<1, /* ) */
        1, 0, stream>>>(value, twice(atoi(argv[1])));
  put<<<1, 1>>>(value, twice(atoi(argv[1])));
  cudaDeviceSynchronize();
  printf("value %d, %s\n", *value, argv[2]);
  return 5;
}
EOF
  } >"my cödé/a b.cu"
  run -5 "$streamscope" sim -o "kept trace.json" "my cödé/a b.cu" "my cödé/twice.cpp" -O3 -arch=sm_90 \
    -I "my cödé/in clude" -DOFFSET=2 -- 20 --help
  has '^value 42, --help$' '[Ss]imulated'
  run -1 "$streamscope" check "kept trace.json"
  has race 'a b.cu:9' 'a b.cu:11'
}

@test "compile_error" {
  printf '%s\n' '__global__ void k(int* p,' '  int n) {' '  while (n > 0) *p = in_kernel;' '}' \
    'int main() {' '  no_such_kernel' '  <<<1, 1>>>' '  (0);' '  k<<<1, 1>>>(nullptr,' \
    '    in_arguments);' '}' >bad.cu
  run -1 "$streamscope" sim bad.cu
  has '^bad.cu:3:.*in_kernel' '^bad.cu:6:.*no_such_kernel' '^bad.cu:10:.*in_arguments'
  has '^bad.cu: In kernel k.int., int.:$' '^ +3 . +while'
  lacks 'does not support' __streams_thread '~~~'
}

# Only the header tests __CUDA_ARCH__.
@test "architecture" {
  cat >arch.cuh <<'END'
#ifdef __CUDA_ARCH__
#define SIDE "device"
#else
#define SIDE "host"
#endif
__host__ __device__ const char* side() { return SIDE; }
__global__ void k() {
#if __CUDA_ARCH__ >= 800
  printf("%s %d at line %d\n", side(), __CUDA_ARCH__, __builtin_LINE());
#else
#pragma unroll
  for (;;) __trap();
#endif
}
const char* const outside = SIDE;
END
  printf '%s\n' '#include "arch.cuh"' 'int main() { k<<<1, 1>>>(); cudaDeviceSynchronize();' \
    '  printf("%s at line %d\n", side(), __builtin_LINE()); }' >arch.cu
  run -0 "$streamscope" sim -q arch.cu -arch=sm_86
  has '^device 860 at line 9$' '^host at line 3$' '^arch.cuh:15: warning: .*__CUDA_ARCH__'
}

# Code that is C but not C++, built as many Makefiles do.
@test "c_file" {
  printf '%s\n' '#include <stdlib.h>' \
    'int* make(int new) { int* p = malloc(4); *p = new; return p; }' >make.c
  printf %s 'extern "C" int* make(int); int main() { printf("made %d\n", *make(A + B)); }' >main.cu
  run -0 "$streamscope" sim main.cu make.c -ccbin gcc -DA=1,B=2
  has '^made 3$'
}

@test "old_and_new_names" {
  printf '#include <%s.h>\n' builtin_types device_atomic_functions math_functions >query.cu
  cat >>query.cu <<'END'
int main() {
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  printf("textures %d, aligned %zu\n", card.maxTexture2D[1], alignof(double4_32a));
}
END
  run -0 "$streamscope" sim -q query.cu
  has '^textures 0, aligned 32$'
}

@test "cycle_counter" {
  cat >cycles.cu <<'END'
#include <unistd.h>
#include <x86intrin.h>
int main() {
  unsigned processor;
  const unsigned long long start = __rdtsc();
  sleep(3600);
  printf("%llu billion cycles\n", (__rdtscp(&processor) - start) / 1000000000);
}
END
  run -0 "$streamscope" sim -q cycles.cu
  has '^3600 billion cycles$'
}

# Each library function gets an ordinary buffer, and then a device pointer.
@test "library_calls" {
  cat >calls.cu <<'END'
#include <fcntl.h>
#include <unistd.h>
#include <fstream>
int use(int call, char* p, char* own) {
  switch (call) {
    case 0: return strlen(p) == 2;
    case 1: return strcpy(p, "ab") == p;
    case 2: return strcpy(own, p) == own;
    case 3: return strcmp(p, "ab") == 0;
    case 4: return puts(p) >= 0;
    case 5: return fputs(p, stdout) >= 0;
    case 6: return fread(p, 1, 2, fopen("calls.cu", "r")) == 2 && *p == '#';
    case 7: return fwrite(p, 1, 2, stdout) == 2;
    case 8: return read(open("calls.cu", O_RDONLY), p, 2) == 2 && *p == '#';
    case 9: return write(1, p, 2) == 2;
    case 10: return std::ifstream("calls.cu").read(p, 2) && *p == '#';
    default: return std::ofstream("out").write(p, 2).good();
  }
}
int main(int, char** argv) {
  char text[] = "ab", own[64], *device;
  cudaMalloc(&device, 16);
  cudaMemset(device, 0, 16);
  cudaDeviceSynchronize();
  if (use(atoi(argv[1]), text, own)) use(atoi(argv[1]), device, own);
}
END
  "$streamscope-simcc" calls.cu -o calls
  for call in {0..11}; do
    run --separate-stderr ./calls "$call"
    [[ $stderr == *"calls.cu:$((call + 6)): the host "*" device memory"* ]] || fail "call $call"
  done
}

@test "unsupported_library" {
  echo '#include <cufft.h>' >library.cu
  expect_one_line 1 '^library.cu:1: error: the simulator does not support cufft.h' \
    "$streamscope" sim library.cu
}

@test "unsupported_name" {
  echo 'cudaTextureObject_t image; int main() {}' >texture.cu
  expect_one_line 1 '^texture.cu:1: .*not support cudaTextureObject_t' "$streamscope" sim texture.cu

  cat >graph.cu <<'END'
void add(cudaUserObject_t object, cudaGraph_t graph) { cudaGraphRetainUserObject(graph, object); }
template <class T> void make(T) { cudaUserObjectCreate(0, 0, 0, 1, 1); }
int main() { cudaGraphInstantiateParams how = {}; how.flags = cudaGraphUserObjectMove; }
END
  expect_one_line 1 '^graph.cu:1: .*not support cudaUserObject_t, .* more .that part of graphs' "$streamscope" sim graph.cu

  echo '__global__ void k(int* p) { *p = __dp4a(1, 2, 3) + __byte_perm(1, 2, 3); }' >rare.cu
  expect_one_line 1 '^rare.cu:1: .*not support __dp4a, __byte_perm' "$streamscope" sim rare.cu

  echo 'extern "C" int cufftDestroy(void*); int main() { return cufftDestroy(0); }' >linked.cu
  expect_one_line 1 '^error: .*not support cufftDestroy' "$streamscope" sim linked.cu -lcufft
}

@test "mistakes_beside_unsupported_names" {
  printf '%s\n' 'int own = mistake;' 'int main() { cudaGraphLanuch(0, 0); cuModuleLoad(0); }' >both.cu
  run -1 "$streamscope" sim both.cu
  has '^both.cu:1:.*mistake' '^both.cu:2: .*did you mean cudaGraphLaunch' '^both.cu:2: .*cuModuleLoad .the driver API'

  echo 'int main() { return cudaStatus; }' >variable.cu
  run -1 "$streamscope" sim variable.cu
  has 'cudaStatus.* was not declared'
  lacks 'error: the simulator'
}

# Each name of the real runtime either exists or is counted in a line about what is missing.
@test "every_name_of_the_toolkit" {
  nvcc=$(command -v "${CUDACXX:-nvcc}" || command -v /usr/local/cuda/bin/nvcc) || skip "nvcc is not installed"
  touch empty.cu # What is filtered out is internal to the headers, or a parameter.
  "$nvcc" -E empty.cu | grep -v '^#' | grep -oE '\bcuda[A-Z]\w*' | grep -vE '_ptsz$|^cudaVersion$' | sort -u >real
  grep -rohE '\bcuda[A-Z]\w*' "$build/include/streamscope/sim" | sort -u | comm -23 real - >absent
  sed 's/.*/& the_&;/' absent >names.cu
  run -1 "$streamscope-simcc" -c names.cu
  named=$(grep -oE 'support [^(]*' <<<"$output" | awk '{ n += / more $/ ? 3 + $(NF - 1) : NF - 1 } END { print n }')
  ((named > 500 && named == $(wc -l <absent))) || fail "$named of $(wc -l <absent) are named"
}

@test "eight_devices" {
  cat >ring.cu <<'END'
__global__ void put(int* to, int value) { *to = value; }
int main() {
  int count, *on[8], last = 0;
  cudaGetDeviceCount(&count);
  for (int i = 0; i < count; ++i) {
    cudaSetDevice(i);
    cudaMalloc(&on[i], sizeof(int));
    put<<<1, 1>>>(on[i], i);
  }
  cudaMemcpy(&last, on[count - 1], sizeof last, cudaMemcpyDefault);
  printf("%d devices, last %d\n", count, last);
  cudaStream_t stream;
  cudaSetDevice(0);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMemcpyPeerAsync(on[count - 1], count - 1, on[count - 2], count - 2, sizeof(int), stream);
  cudaDeviceSynchronize();
}
END
  run -0 "$streamscope" sim --devices 8 --device t4 -o ring.json ring.cu
  has '^8 devices, last 7$' '^error: race' 'ring.cu:8'
  expect 0 'GPU 7' "$streamscope" show ring.json
  for wrong in 0 9 two; do
    expect_one_line 2 'devices must be from 1 to 8' "$streamscope" sim --devices $wrong ring.cu
  done
}

# As a Makefile builds one. Its code cannot reach the simulator's variables as a program's does.
@test "shared_library" {
  cat >library.cu <<'END'
struct Base { __device__ virtual const char* text() { return "07"; } };
__device__ __attribute__((noipa)) const char* text_of(Base* base) { return base->text(); }
__global__ void put(int* to) { Base base; to[threadIdx.x] = text_of(&base)[threadIdx.x] - '0'; }
void start(int* to) { put<<<1, 2>>>(to); }
END
  echo 'void start(int*); int main() { int* p; cudaMallocManaged(&p, 8); start(p); cudaDeviceSynchronize(); return p[1]; }' >main.cu
  "$streamscope-simcc" -shared -Xcompiler -fPIC library.cu -o libput.so
  expect 7 '1 x put' "$streamscope" sim main.cu "$PWD/libput.so"
}

# Host code and kernels both keep many values alive across accesses that leave their pattern.
@test "registers_outlast_checks" {
  cat >live.cu <<'END'
#ifdef PRAGMA
#pragma GCC optimize("O2")
#endif
#define SUMS(T, x) T x##0 = 0, x##1 = 1, x##2 = 2, x##3 = 3, x##4 = 4, x##5 = 5, x##6 = 6, x##7 = 7
#define ADD(x) x##0 += x##1 += x##2 += x##3 += x##4 += x##5 += x##6 += x##7 += in[i * i % 4099]
#define MIX SUMS(double, d); SUMS(unsigned, u); for (int i = 0; i < 999; ++i) { ADD(d); ADD(u); } *out = d0 / u0
__global__ void on_device(const unsigned* in, double* out) { MIX; }
void on_host(const unsigned* in, double* out) { MIX; }
[[gnu::no_sanitize_thread]] void unchecked(const unsigned* in, double* out) { MIX; }
int main() {
  unsigned* in; double* out;
  cudaMallocManaged(&in, 4099 * sizeof *in); cudaMallocManaged(&out, 3 * sizeof *out);
  for (int i = 0; i < 4099; ++i) in[i] = i;
  on_device<<<9, 64>>>(in, out); cudaDeviceSynchronize(); on_host(in, out + 1); unchecked(in, out + 2);
  return out[0] == out[2] && out[1] == out[2] ? 7 : 1;
}
END
  for flags in -O3 -Xcompiler=-O2,-flto -DPRAGMA; do
    "$streamscope-simcc" "$flags" live.cu -o live
    STREAMSCOPE_TRACE=$PWD/trace run -7 ./live
  done
}

@test "program_for_a_gpu" {
  expect_one_line 2 'not built for the simulator.*toolchain.cmake' "$streamscope" sim "$(type -P true)"
}

@test "utf16" {
  printf '\xff\xfei\0n\0t\0' >wide.cu
  run -2 "$streamscope" sim wide.cu
  has 'wide.cu is not UTF-8'
}

@test "output_is_the_source" {
  echo 'int main() {}' >keep.cu
  expect 2 'keep.cu: it exists and is not a trace' "$streamscope" sim keep.cu -o ./keep.cu
  file_has keep.cu '^int main'
}

@test "no_main" {
  echo '__global__ void k() {}' >kernel.cu
  expect_one_line 1 '^error: there is no main.. in kernel.cu' "$streamscope" sim kernel.cu
}

@test "missing_function" {
  echo 'int main_loop(); int main() { return main_loop(); }' >half.cu
  run -1 "$streamscope" sim half.cu
  has 'undefined .*main_loop'
  lacks 'no main'
}

@test "no_cuda" {
  echo 'int main() { puts("plain"); }' >plain.cu
  run -0 "$streamscope" sim plain.cu
  has '^plain$' 'made no CUDA call'
}
