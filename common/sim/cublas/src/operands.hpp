/// @file
/// A routine's vectors, matrices and scalars. Eigen is compiled without access hooks, so a kernel
/// first declares what it will touch. That gives the same faults and races as any other kernel's.
#pragma once

#include <cublas_v2.h>

#include <Eigen/Core>
#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "access_sites.hpp"

extern "C" {
void __tsan_read_range(void* address, std::size_t bytes);
void __tsan_write_range(void* address, std::size_t bytes);
void* streams_sim_memcpy(void* to, const void* from, std::size_t bytes);
}

namespace streams::sim::blas {

/// While this lives, a kernel may use the host's heap.
struct Unwatched : executor::Muted {
  Unwatched() : Muted(*executor::current_sites) {}
};

/// A matrix with any steps between its elements. A vector is one column.
template <class T>
struct Operand {
  T* data;
  Eigen::Index rows;
  Eigen::Index columns;
  Eigen::Index row_step;
  Eigen::Index column_step;

  /// The elements, for Eigen.
  [[nodiscard]] auto view() const {
    using Dense = Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, Eigen::Dynamic>;
    using Steps = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
    using View = Eigen::Map<std::conditional_t<std::is_const_v<T>, const Dense, Dense>, 0, Steps>;
    return View(data, rows, columns, Steps(column_step, row_step));
  }

  /// A vector's elements, widened.
  [[nodiscard]] Eigen::VectorXd in_doubles() const {
    using Column = Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, 1>;
    using View = Eigen::Map<const Column, 0, Eigen::InnerStride<>>;
    return View(data, rows, Eigen::InnerStride<>(row_step)).template cast<double>();
  }

  /// Calls `hook` for each stretch of neighbouring elements.
  void declare(void (*hook)(void*, std::size_t)) const {
    const auto stretches = [&](Eigen::Index count, Eigen::Index step, Eigen::Index length) {
      for (Eigen::Index i = 0; i < count; ++i) {
        hook(const_cast<std::remove_const_t<T>*>(data + (i * step)), length * sizeof(T));
      }
    };
    if (row_step == 1 && (columns == 1 || column_step >= rows))
      return stretches(columns, column_step, rows);
    stretches(rows, row_step, columns);
  }
};

/// With a negative step, BLAS begins at the far end.
template <class T>
Operand<T> vector(T* data, Eigen::Index count, Eigen::Index step) {
  if (count <= 0) return {data, 0, 1, 1, 0};
  return {step < 0 ? data - ((count - 1) * step) : data, count, 1, step, 0};
}

/// Declares that the running kernel reads these.
template <class... T>
void reads(const Operand<T>&... operands) {
  (operands.declare(__tsan_read_range), ...);
}

/// Declares that the running kernel writes this.
template <class T>
void writes(const Operand<T>& operand) {
  operand.declare(__tsan_write_range);
}

/// Alpha or beta. One on the host is read by the call, and one on the device by its kernel.
template <class T>
class Scalar {
 public:
  Scalar(const T* pointer, cublasPointerMode_t mode) {
    if (mode == CUBLAS_POINTER_MODE_DEVICE) {
      on_device_ = pointer;
    } else {
      streams_sim_memcpy(&value_, pointer, sizeof value_);
    }
  }

  /// For the kernel.
  [[nodiscard]] T read() const {
    if (on_device_ == nullptr) return value_;
    reads(vector(on_device_, 1, 1));
    return *on_device_;
  }

 private:
  const T* on_device_ = nullptr;
  T value_{};
};

}  // namespace streams::sim::blas
