# `streamscope` loses neither a run nor a file of the user's, and leaves nothing behind.
load ../helpers

setup() {
  start_afresh
  mkdir scratch
  export TMPDIR=$work/scratch
  cat >racy.cu <<'END'
__global__ void work(unsigned* to, unsigned rounds) { for (unsigned i = 0; i < rounds; ++i) *to += i; }
int main(int argc, char** argv) {
  unsigned* data;
  cudaStream_t stream;
  cudaMallocManaged(&data, 4);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  work<<<1, 1>>>(data, 1);
  work<<<1, 1, 0, stream>>>(data, 1);
  while (cudaStreamQuery(stream) != cudaSuccess || cudaStreamQuery(0) != cudaSuccess) {}
  if (argc < 2) return 0;
  fclose(fopen("ready", "w"));
  if (*argv[1] == 'k') work<<<1000, 1000>>>(data, ~0U);
  for (;;) *argv[1] == 'k' ? (void)cudaDeviceSynchronize() : (void)time(nullptr);
}
END
}

nothing_is_left() { [[ -z $(ls scratch) ]]; }

@test "other_files" {
  "$streamscope" sim -q -o trace.json racy.cu
  "$streamscope" sim -q -o trace.json racy.cu
  echo 'int main() {}' >other.cu
  printf 'version = 1\nname = mine\n' >my.profile
  echo '{"name": "streamscope"}' >package.json
  ln -s other.cu link
  sha256sum other.cu my.profile package.json trace.json >sums
  run -2 "$streamscope" sim -o other.cu racy.cu
  run -2 "$streamscope" sim -o link racy.cu
  run -2 "$streamscope" sim -o package.json racy.cu
  run -2 "$streamscope" sim --device ./my.profile -o my.profile racy.cu
  run -2 "$streamscope" run -o other.cu -- true
  run -2 "$streamscope" show trace.json --svg trace.json
  run -2 "$streamscope" show trace.json --html other.cu
  run -2 "$streamscope" calibrate -o trace.json
  run -2 "$streamscope" generate man -o other.cu
  run -2 "$streamscope-simcc" -o other.cu racy.cu
  run -2 "$streamscope-simcc" -c racy.cu -MD -MF other.cu
  sha256sum --check sums
  for _ in 1 2; do
    "$streamscope" show trace.json --svg picture --html page
    "$streamscope" generate man -o manual
    "$streamscope" generate bash -o completion
    "$streamscope-simcc" -c racy.cu -o racy.o -MD -MF racy.d
  done
}

@test "no_cuda_call" {
  echo 'int main() {}' >plain.cu
  "$streamscope" sim -q -o trace.json racy.cu
  run -1 "$streamscope" check trace.json
  "$streamscope" sim -o trace.json plain.cu
  run -4 "$streamscope" check trace.json
}

# interrupt SIGNAL PATTERN ARGUMENT...: signals `streamscope sim` once a file matches the pattern.
interrupt() {
  local signal=$1 pattern=$2 process ended=0
  shift 2
  env --default-signal "$streamscope" sim "$@" 3>&- &
  process=$!
  until compgen -G "$pattern" >/dev/null; do sleep 0.01; done
  kill -s "$signal" $process
  wait $process || ended=$?
  ((ended == 128 + $(kill -l "$signal")))
}

@test "interrupted_compile" {
  { echo '#include <regex>' && echo 'std::regex slow("x");' && cat racy.cu; } >slow.cu
  for signal in INT HUP TERM; do
    STREAMSCOPE_COMPILER_LAUNCHER='' interrupt $signal 'scratch/*/*/unit.ii' slow.cu
    nothing_is_left
  done
}

@test "interrupted_run" {
  for busy_in in host kernel; do
    for signal in INT HUP; do
      rm -f ready trace.json
      interrupt $signal ready -o trace.json racy.cu -- $busy_in
      run -1 "$streamscope" check trace.json
      nothing_is_left
    done
  done
}

@test "reordered_keys" {
  "$streamscope" sim -q -o trace.json racy.cu
  jq 'walk(if type == "object" then to_entries | reverse | from_entries else . end)' trace.json >reversed.json
  [[ $(head -n 2 reversed.json) == *traceEvents* ]]
  diff <("$streamscope" explain trace.json) <("$streamscope" explain reversed.json)
  "$streamscope" sim -q -o reversed.json racy.cu
}

@test "stream_in_third_place" {
  sed 's/1, 1, 0, stream/1, 1, stream/' racy.cu >slip.cu
  run -1 --separate-stderr "$streamscope" sim slip.cu
  grep 'slip.cu:8:.*write <<<grid, block, 0, stream>>>' <<<"$stderr"
  (($(wc -l <<<"$stderr") <= 2))
}

# Loops of many accesses and polls, which must take little room in a trace.
@test "short_traces" {
  cat >loops.cu <<'END'
struct Point { float x, y, z; };
__global__ void pause() { for (int i = 0; i < 50; ++i) __nanosleep(1000000); }
int main() {
  const unsigned n = 1 << 21;
  Point* points;
  int* numbers;
  cudaMallocHost(&points, n * sizeof(Point));
  cudaMallocHost(&numbers, 8 * n * sizeof(int));
  for (unsigned i = 0; i < n; ++i) points[i].x = 1, points[i].y = 2, points[i].z = 3;
  for (unsigned i = 0; i < n; i += 4) numbers[i] = 1, numbers[i + 1] = 2, numbers[i + 2] = 3, numbers[i + 3] = 4;
  for (unsigned i = 0, random = 1; i < 1500000; ++i) numbers[(random = random * 1664525 + 1013904223) >> 8] = i;
  cudaStream_t streams[3];
  for (auto& stream : streams) cudaStreamCreate(&stream);
  pause<<<1, 1, 0, streams[0]>>>();
  pause<<<1, 1, 0, streams[1]>>>();
  for (int done = 0; done < 3;) {
    done = 0;
    for (auto stream : streams) cudaSetDevice(0), done += cudaStreamQuery(stream) == cudaSuccess;
  }
}
END
  "$streamscope" sim -q -o trace.json loops.cu
  "$streamscope" check trace.json
  (($(stat -c %s trace.json) < 2000000))
}
