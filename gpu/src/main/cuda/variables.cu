// What changes from step to step lies in memory, so that the launches that read it can be replayed.
#include "kernel.cuh"

constexpr int MAX_VARIABLES = 256;

struct VariablesArguments {
  uint64_t* target;
  int64_t count;
  uint64_t values[MAX_VARIABLES];
};

KERNEL(setVariables, VariablesArguments) {
  for (int64_t item = firstItem(); item < a.count; item += itemsPerRound()) {
    a.target[item] = a.values[item];
  }
}
