/// @file
/// Each routine checks its arguments, and launches one kernel that computes with Eigen.

#if __has_include(<Eigen/Core>)
#include <Eigen/Core>
#include <algorithm>
#include <cstdio>

#include "launch.hpp"
#include "operands.hpp"

// A kernel in a trace has the name of the function that holds its lambda.
namespace cublas {

using namespace streams::sim::blas;

namespace {

void require(bool holds, const char* rule) {
  if (!holds) throw Refusal{CUBLAS_STATUS_INVALID_VALUE, rule};
}

template <class T>
Scalar<T> scalar(const cublasContext& handle, const T* pointer) {
  require(pointer != nullptr, "alpha and beta must not be null");
  return {pointer, handle.pointer_mode};
}

/// op(A), of `rows` by `columns`.
template <class T>
Operand<T> matrix(T* data, cublasOperation_t operation, int rows, int columns, int leading) {
  require(operation == CUBLAS_OP_N || operation == CUBLAS_OP_T || operation == CUBLAS_OP_C,
          "an operation must be CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
  require(rows >= 0 && columns >= 0, "m, n and k must not be negative");
  const bool is_transposed = operation != CUBLAS_OP_N;
  require(leading >= std::max(1, is_transposed ? columns : rows),
          "a leading dimension must be at least 1, and at least its matrix's rows as stored");
  return {data, rows, columns, is_transposed ? leading : 1, is_transposed ? 1 : leading};
}

/// c = alpha a b + beta c. As in BLAS, what is multiplied by zero is not read.
template <class T>
void multiply(T alpha, Operand<const T> a, Operand<const T> b, T beta, Operand<T> c) {
  using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
  if (alpha != 0) reads(a, b);
  if (beta != 0) reads(c);
  writes(c);
  const Unwatched unwatched;
  Dense sum = Dense::Zero(c.rows, c.columns);
  if (alpha != 0) sum.noalias() = Dense(alpha * a.view()) * Dense(b.view());
  if (beta != 0) sum += beta * c.view();
  c.view() = sum;
}

/// Launches `compute`, and puts what it returns at `result`. On the host, it waits for that.
template <class T, class Compute>
void reduce(cublasContext& handle, int n, T* result, Compute compute) {
  require(result != nullptr, "the result's address must not be null");
  const bool is_for_host = handle.pointer_mode == CUBLAS_POINTER_MODE_HOST;
  T* const place = is_for_host ? static_cast<T*>(handle.result_slot()) : result;
  launch<Compute>(handle, Effort::of_vector<T>(n), [=] {
    const T value = compute();
    writes(vector(place, 1, 1));
    *place = value;
  });
  if (!is_for_host) return;
  require_success(cudaMemcpyAsync(result, place, sizeof(T), cudaMemcpyDeviceToHost, handle.stream));
  require_success(cudaStreamSynchronize(handle.stream));
}

template <class Routine, class... Argument>
cublasStatus_t guarded(const char* name, cublasHandle_t handle, Routine routine,
                       Argument... arguments) {
  if (!is_live(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
  try {
    routine(*handle, arguments...);
    return CUBLAS_STATUS_SUCCESS;
  } catch (const Refusal& refusal) {
    std::fprintf(stderr, "%s: %s\n", name, refusal.cause);
    return refusal.status;
  }
}

}  // namespace

template <class T>
void axpy(cublasContext& handle, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
  if (n <= 0) return;
  launch(handle, Effort::of_vector<T>(n),
         [factor = scalar(handle, alpha), from = vector(x, n, incx), to = vector(y, n, incy)] {
           const T value = factor.read();
           if (value == 0) return;
           reads(from, to);
           writes(to);
           to.view() += value * from.view();
         });
}

template <class T>
void scal(cublasContext& handle, int n, const T* alpha, T* x, int incx) {
  if (n <= 0 || incx <= 0) return;
  launch(handle, Effort::of_vector<T>(n),
         [factor = scalar(handle, alpha), values = vector(x, n, incx)] {
           reads(values);
           writes(values);
           values.view() *= factor.read();
         });
}

// Sums are in doubles, since a long running sum of floats loses much more than a GPU's tree does.
template <class T>
void dot(cublasContext& handle, int n, const T* x, int incx, const T* y, int incy, T* result) {
  reduce(handle, n, result, [one = vector(x, n, incx), other = vector(y, n, incy)] {
    reads(one, other);
    const Unwatched unwatched;
    return static_cast<T>(one.in_doubles().dot(other.in_doubles()));
  });
}

template <class T>
void nrm2(cublasContext& handle, int n, const T* x, int incx, T* result) {
  reduce(handle, n, result, [values = vector(x, incx > 0 ? n : 0, incx)] {
    reads(values);
    const Unwatched unwatched;
    return static_cast<T>(values.in_doubles().stableNorm());
  });
}

template <class T>
void gemv(cublasContext& handle, cublasOperation_t trans, int m, int n, const T* alpha, const T* a,
          int lda, const T* x, int incx, const T* beta, T* y, int incy) {
  if (trans != CUBLAS_OP_N) std::swap(m, n);
  const Operand<const T> left = matrix(a, trans, m, n, lda);
  require(incx != 0 && incy != 0, "incx and incy must not be 0");
  if (m == 0 || n == 0) return;
  launch(handle, Effort::of_vector<T>(1.0 * m * n),
         [=, first = scalar(handle, alpha), second = scalar(handle, beta)] {
           multiply(first.read(), left, vector(x, n, incx), second.read(), vector(y, m, incy));
         });
}

template <class T>
void gemm(cublasContext& handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
          int k, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c,
          int ldc) {
  const Operand<const T> left = matrix(a, transa, m, k, lda);
  const Operand<const T> right = matrix(b, transb, k, n, ldb);
  const Operand<T> result = matrix(c, CUBLAS_OP_N, m, n, ldc);
  if (m == 0 || n == 0) return;
  launch(handle, Effort::of_product<T>(m, n, k),
         [=, first = scalar(handle, alpha), second = scalar(handle, beta)] {
           multiply(first.read(), left, right, second.read(), result);
         });
}

}  // namespace cublas

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define STREAMS_ROUTINES(letter, T)                                                                \
  cublasStatus_t cublas##letter##axpy_v2(cublasHandle_t handle, int n, const T* alpha, const T* x, \
                                         int incx, T* y, int incy) {                               \
    return cublas::guarded("cublas" #letter "axpy", handle, cublas::axpy<T>, n, alpha, x, incx, y, \
                           incy);                                                                  \
  }                                                                                                \
  cublasStatus_t cublas##letter##scal_v2(cublasHandle_t handle, int n, const T* alpha, T* x,       \
                                         int incx) {                                               \
    return cublas::guarded("cublas" #letter "scal", handle, cublas::scal<T>, n, alpha, x, incx);   \
  }                                                                                                \
  cublasStatus_t cublas##letter##dot_v2(cublasHandle_t handle, int n, const T* x, int incx,        \
                                        const T* y, int incy, T* result) {                         \
    return cublas::guarded("cublas" #letter "dot", handle, cublas::dot<T>, n, x, incx, y, incy,    \
                           result);                                                                \
  }                                                                                                \
  cublasStatus_t cublas##letter##nrm2_v2(cublasHandle_t handle, int n, const T* x, int incx,       \
                                         T* result) {                                              \
    return cublas::guarded("cublas" #letter "nrm2", handle, cublas::nrm2<T>, n, x, incx, result);  \
  }                                                                                                \
  cublasStatus_t cublas##letter##gemv_v2(cublasHandle_t handle, cublasOperation_t trans, int m,    \
                                         int n, const T* alpha, const T* a, int lda, const T* x,   \
                                         int incx, const T* beta, T* y, int incy) {                \
    return cublas::guarded("cublas" #letter "gemv", handle, cublas::gemv<T>, trans, m, n, alpha,   \
                           a, lda, x, incx, beta, y, incy);                                        \
  }                                                                                                \
  cublasStatus_t cublas##letter##gemm_v2(cublasHandle_t handle, cublasOperation_t transa,          \
                                         cublasOperation_t transb, int m, int n, int k,            \
                                         const T* alpha, const T* a, int lda, const T* b, int ldb, \
                                         const T* beta, T* c, int ldc) {                           \
    return cublas::guarded("cublas" #letter "gemm", handle, cublas::gemm<T>, transa, transb, m, n, \
                           k, alpha, a, lda, b, ldb, beta, c, ldc);                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

STREAMS_ROUTINES(S, float)
STREAMS_ROUTINES(D, double)
#endif
