// What a kernel sees of the grid that runs it.
#pragma once

#include <stddef.h>

struct Dim {
  unsigned x, y, z;
};

extern Dim threadIdx, blockIdx, gridDim;

// Making one enters it in the module.
struct Function {
  Function(const char* name, size_t argumentBytes, unsigned maxThreads, void (*run)(const void*));

  const char* name;
  size_t argumentBytes;
  unsigned maxThreads;
  void (*run)(const void*);
};

// Waits for the block's other threads, which have to come to the same line.
void meetAt(int line);
// Lets the block's other threads run on for a while.
void giveWay();
