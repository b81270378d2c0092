// Runs a grid: blocks in a seeded order, and a block's threads as coroutines that take turns at barriers and atomics.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <numeric>
#include <unordered_set>
#include <vector>

#include "stand_in.h"

Dim threadIdx, blockIdx, gridDim;

// Saves the registers that a call keeps, and goes on with another stack. swapcontext would make a system call each time.
extern "C" void switchStack(void** save, void* load);
asm(R"(
  .text
switchStack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
)");

// The linker's marks for this library's own memory, which holds the stacks, the argument and all shared arrays.
extern "C" __attribute__((visibility("hidden"))) char __ehdr_start[], _end[];

namespace {

constexpr int MAX_THREADS = 1024;
constexpr int STACK_WORDS = 2056;
constexpr int SAVED_REGISTERS = 6;
constexpr int ENDED = 0;
constexpr int GAVE_WAY = -1;
constexpr int SECTOR_BYTES = 32;

alignas(16) void* stacks[MAX_THREADS][STACK_WORDS];
alignas(16) char argument[4096];
void* stackTops[MAX_THREADS];
void* runnerTop;
const Context* context;
const Function* running;
int stoppedAt;
Result fault;
Range recent[64];
// The host memory that the grid has read, and written. Each sector crosses the bus at least once.
bool countsSectors;
std::unordered_set<uintptr_t> loadedSectors, storedSectors;

std::map<std::string, const Function*>& functions() {
  static std::map<std::string, const Function*> all;
  return all;
}

void runThread() {
  running->run(argument);
  meetAt(ENDED);
}

Result runBlock(const std::vector<unsigned>& threads) {
  for (unsigned thread : threads) {
    // As if runThread had been called: its address to return to, under one word that keeps the stack aligned.
    stacks[thread][STACK_WORDS - 2] = reinterpret_cast<void*>(runThread);
    stackTops[thread] = &stacks[thread][STACK_WORDS - 2 - SAVED_REGISTERS];
  }
  while (true) {
    int barrier = -1;
    for (std::vector<unsigned> left = threads, again; !left.empty(); left.swap(again), again.clear()) {
      for (unsigned thread : left) {
        threadIdx = {thread, 0, 0};
        switchStack(&runnerTop, stackTops[thread]);
        REQUIRE(fault == SUCCESS, fault);
        if (stoppedAt == GAVE_WAY) {
          again.push_back(thread);
          continue;
        }
        REQUIRE(barrier < 0 || barrier == stoppedAt, LAUNCH_FAILED);
        barrier = stoppedAt;
      }
    }
    if (barrier == ENDED) {
      return SUCCESS;
    }
  }
}

std::vector<unsigned> shuffled(unsigned count) {
  std::vector<unsigned> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), dice());
  return order;
}

inline void checkAccess(uintptr_t address, size_t bytes, size_t alignment, bool loads) {
  if (Range{uintptr_t(__ehdr_start), uintptr_t(_end)}.holds(address, bytes) || !running) {
    return;
  }
  Range& range = recent[(address >> 8) * 0x9e3779b97f4a7c15u >> 58];
  if (!range.holds(address, bytes)) {
    range = reachable(context, address);
  }
  if (!range.holds(address, bytes) || address % alignment != 0) {
    fault = range.holds(address, bytes) ? MISALIGNED_ADDRESS : ILLEGAL_ADDRESS;
    meetAt(ENDED);
  }
  if (countsSectors && !isOnDevice(address)) {
    (loads ? loadedSectors : storedSectors).insert(address / SECTOR_BYTES);
  }
}

}  // namespace

Function::Function(const char* name, size_t argumentBytes, unsigned maxThreads, void (*run)(const void*))
    : name(name), argumentBytes(argumentBytes), maxThreads(maxThreads), run(run) {
  functions()[name] = this;
}

const Function* findFunction(const std::string& name) {
  auto found = functions().find(name);
  return found == functions().end() ? nullptr : found->second;
}

void meetAt(int line) {
  stoppedAt = line;
  switchStack(&stackTops[threadIdx.x], runnerTop);
}

void giveWay() {
  if (dice()() % 2 == 0) {
    meetAt(GAVE_WAY);
  }
}

Result runGrid(const Context* owner, const Function& function, const std::string& bytes, Dim grid, Dim block) {
  std::memcpy(argument, bytes.data(), bytes.size());
  std::fill(std::begin(recent), std::end(recent), Range{});
  context = owner;
  running = &function;
  fault = SUCCESS;
  gridDim = grid;
  countsSectors = setting("COUNT_SECTORS", 0);
  std::vector<unsigned> threads = shuffled(block.x);
  Result result = SUCCESS;
  for (unsigned index : shuffled(grid.x * grid.y * grid.z)) {
    blockIdx = {index % grid.x, index / grid.x % grid.y, index / grid.x / grid.y};
    result = result == SUCCESS ? runBlock(threads) : result;
  }
  running = nullptr;
  tally("bytes to device", loadedSectors.size() * SECTOR_BYTES);
  tally("bytes to host", storedSectors.size() * SECTOR_BYTES);
  loadedSectors.clear();
  storedSectors.clear();
  if (result != SUCCESS) {
    std::fprintf(stderr, "stand-in: the kernel %s failed with %d\n", function.name, result);
  }
  return result;
}

#define CHECK_ACCESSES_OF(bytes)                                                                                \
  extern "C" void __asan_load##bytes##_noabort(uintptr_t address) { checkAccess(address, bytes, bytes, true); } \
  extern "C" void __asan_store##bytes##_noabort(uintptr_t address) { checkAccess(address, bytes, bytes, false); }
CHECK_ACCESSES_OF(1)
CHECK_ACCESSES_OF(2)
CHECK_ACCESSES_OF(4)
CHECK_ACCESSES_OF(8)
CHECK_ACCESSES_OF(16)
extern "C" void __asan_loadN_noabort(uintptr_t address, size_t bytes) { checkAccess(address, bytes, 1, true); }
extern "C" void __asan_storeN_noabort(uintptr_t address, size_t bytes) { checkAccess(address, bytes, 1, false); }
extern "C" void __asan_before_dynamic_init(const char*) {}
extern "C" void __asan_after_dynamic_init() {}
