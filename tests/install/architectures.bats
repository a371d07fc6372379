# The choice of the back end and of the architectures, with stand-ins for nvcc and nvidia-smi.
load ../helpers

setup() {
  start_afresh
  mkdir path
  cat >path/nvcc <<'END'
#!/bin/sh
[ "$1" = --version ] && echo "Cuda compilation tools, release $NVCC, V$NVCC.1" && exit
printf 'compute_%s\n' 75 80 86 90
END
  cat >path/nvidia-smi <<'END'
#!/bin/sh
case $1 in
  -L) echo "GPU 0: Some card" ;;
  --query*) printf '%s\n' $CARDS ;;
  *) echo "| Driver Version: 1.2  CUDA Version: $DRIVER |" ;;
esac
END
  chmod +x path/*
  export PATH=$PWD/path:$PATH NVCC=13.0 DRIVER=13.0 CARDS=8.6
  unset CUDACXX CUDA_VISIBLE_DEVICES
  choose=$repository/common/cmake/default-backend.sh
  architectures=("$repository/common/cmake/gpu-architectures.sh" nvcc)
}

@test "a card that nvcc can build for is used" {
  expect_one_line 0 '^gpu$' "$choose"
  expect_one_line 0 '^sm_86$' "${architectures[@]}"
  expect_one_line 0 '^gpu$' env CARDS=12.0 "$choose"
  expect_one_line 0 '^compute_90$' env CARDS=12.0 "${architectures[@]}"
  run -0 env CARDS='7.5 8.9' "${architectures[@]}"
  has '^sm_75$' '^compute_86$'
}

@test "otherwise the simulator is, and the reason is given" {
  run -0 env CARDS=6.1 "$choose"
  has '^sim$' 'simulator.*capability 6.1.* too old for nvcc 13.0'
  run -0 env NVCC=11.8 "$choose"
  has '^sim$' 'simulator.*nvcc 11.8 is too old'
  run -0 env DRIVER=12.4 "$choose"
  has '^sim$' 'simulator.*supports CUDA 12.4'
}
