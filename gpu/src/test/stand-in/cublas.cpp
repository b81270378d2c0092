// The cuBLAS calls that Sparrow makes, as a library of their own on top of the stand-in driver.
#include <algorithm>
#include <map>
#include <set>

#include "stand_in.h"

namespace {

enum Status { OK = 0, UNINITIALIZED = 1, BAD_VALUE = 7, EXECUTION_FAILED = 13, UNSUPPORTED = 15 };

struct Handle {
  Context* context;
  Stream* stream = nullptr;
  bool hasWorkspace = false;
};

// A matrix stored by columns, as the product takes it.
struct Operand {
  const float* values;
  int rows;
  int columns;
  int64_t leading;
  bool turned;

  bool isValid() const { return leading >= std::max(1, turned ? columns : rows); }
  int64_t index(int row, int column) const { return turned ? column + row * leading : row + column * leading; }

  bool liesIn(const Context* context) const {
    auto first = reinterpret_cast<uintptr_t>(values);
    return rows == 0 || columns == 0 ||
           reachable(context, first).holds(first, (index(rows - 1, columns - 1) + 1) * sizeof(float));
  }
};

std::set<Handle*> handles;

// The bits of a factor's fraction that each compute type drops: 32F, 32F_FAST_16BF and 32F_FAST_TF32.
const std::map<int, int> DROPPED_BITS = {{68, 0}, {75, 16}, {77, 13}};

float rounded(float value, int dropped) {
  uint32_t unit = 1u << dropped;
  return value != value ? value : __builtin_bit_cast(float, (__builtin_bit_cast(uint32_t, value) + unit / 2) & -unit);
}

// It rounds otherwise than Sparrow's CPU kernel does, as the real one will.
Result multiply(const Context* context, Operand a, Operand b, Operand c, float alpha, float beta, int dropped) {
  REQUIRE(a.liesIn(context) && b.liesIn(context) && c.liesIn(context), ILLEGAL_ADDRESS);
  REQUIRE(!setting("SKIP_PRODUCTS", 0), SUCCESS);
  for (int column = 0; column < c.columns; column++) {
    for (int row = 0; row < c.rows; row++) {
      float sum = 0;
      for (int k = a.columns - 1; k >= 0; k--) {
        sum += rounded(a.values[a.index(row, k)], dropped) * rounded(b.values[b.index(k, column)], dropped);
      }
      float& cell = const_cast<float*>(c.values)[c.index(row, column)];
      cell = alpha * sum + (beta == 0 ? 0 : beta * cell);
    }
  }
  return SUCCESS;
}

}  // namespace

API cublasCreate_v2(Handle** handle) {
  Call lock;
  REQUIRE(usable() == SUCCESS, UNINITIALIZED);
  *handle = *handles.insert(new Handle{currentContext()}).first;
  tally("held", 1);
  tally("made", 1);
  return OK;
}

API cublasDestroy_v2(Handle* handle) {
  Call lock;
  REQUIRE(handles.erase(handle), UNINITIALIZED);
  delete handle;
  tally("held", -1);
  return OK;
}

API cublasSetStream_v2(Handle* handle, Stream* stream) {
  Call lock;
  REQUIRE(handles.count(handle), UNINITIALIZED);
  handle->stream = stream;
  // As in cuBLAS, this goes back to the library's own pool.
  handle->hasWorkspace = false;
  return OK;
}

API cublasSetWorkspace_v2(Handle* handle, uintptr_t address, size_t bytes) {
  Call lock;
  REQUIRE(handles.count(handle), UNINITIALIZED);
  REQUIRE(address % 256 == 0 && isOnDevice(address) && reachable(handle->context, address).holds(address, bytes), BAD_VALUE);
  handle->hasWorkspace = true;
  return OK;
}

// Other types than float32 and other algorithms than the default are valid cuBLAS, but are not modelled.
API cublasGemmEx(Handle* handle, int turnA, int turnB, int m, int n, int k, const float* alpha, const float* aValues,
                 int aType, int lda, const float* bValues, int bType, int ldb, const float* beta, float* cValues,
                 int cType, int ldc, int computeType, int algorithm) {
  Call lock;
  REQUIRE(handles.count(handle), UNINITIALIZED);
  REQUIRE((aType | bType | cType) == 0 && DROPPED_BITS.count(computeType) && algorithm == -1, UNSUPPORTED);
  Operand a{aValues, m, k, lda, turnA != 0};
  Operand b{bValues, k, n, ldb, turnB != 0};
  Operand c{cValues, m, n, ldc, false};
  REQUIRE(std::min({m, n, k, turnA, turnB}) >= 0 && std::max(turnA, turnB) <= 2, BAD_VALUE);
  REQUIRE(a.isValid() && b.isValid() && c.isValid() && alpha && beta, BAD_VALUE);
  REQUIRE(usable() == SUCCESS && handle->context == currentContext() && streamOf(handle->stream), EXECUTION_FAILED);
  // With no workspace, cuBLAS would add nodes that allocate one in every replay.
  REQUIRE(handle->hasWorkspace || !streamOf(handle->stream)->capture, EXECUTION_FAILED);
  auto product = [=, context = handle->context, x = *alpha, y = *beta] {
    return multiply(context, a, b, c, x, y, DROPPED_BITS.at(computeType));
  };
  enqueue(streamOf(handle->stream), {product, {}, {}});
  return OK;
}
