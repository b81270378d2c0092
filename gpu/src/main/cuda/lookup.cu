// The fused pooled lookup. A line of the grid takes one feature, and a group one bag.
#include "precision.cuh"

struct PooledFeature {
  int64_t firstBag;
  int columns;
  int firstColumn;
  int mean;
  Precision precision;
};

struct LookupArguments {
  const int* offsets;
  const float* weights;
  const int* weighted;
  const int* entryOfId;
  const float* const* addresses;
  Matrix pooled;
  PooledFeature features[ITEMS_PER_LAUNCH];
};

KERNEL(lookup, LookupArguments) {
  const PooledFeature& feature = a.features[blockIdx.y];
  int columns = feature.columns;
  Group group(columns);
  bool weighted = *a.weighted;
  for (int example = group.firstRow(); example < a.pooled.rows; example += group.rowsPerRound()) {
    int from = a.offsets[feature.firstBag + example];
    int to = a.offsets[feature.firstBag + example + 1];
    float scale = feature.mean && to - from > 1 ? 1.0f / float(to - from) : 1.0f;
    float* target = a.pooled.row(example) + feature.firstColumn;
    for (int first = group.lane; first < columns; first += COLUMNS_PER_LANE * group.lanes) {
      float sums[COLUMNS_PER_LANE] = {};
      // Unrolled, several rows are on their way from memory at once.
#pragma unroll 4
      for (int id = from; id < to; id++) {
        const float* row = a.addresses[a.entryOfId[id]];
        float weight = weighted ? a.weights[id] : 1.0f;
#pragma unroll
        for (int k = 0; k < COLUMNS_PER_LANE; k++) {
          int column = first + k * group.lanes;
          sums[k] = fmaf(column < columns ? weightAt(feature.precision, row, column) : 0.0f, weight, sums[k]);
        }
      }
#pragma unroll
      for (int k = 0; k < COLUMNS_PER_LANE; k++) {
        int column = first + k * group.lanes;
        if (column < columns) {
          target[column] = sums[k] * scale;
        }
      }
    }
  }
}
