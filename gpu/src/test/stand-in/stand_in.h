// A stand-in for the CUDA driver and cuBLAS, for tests. It runs Sparrow's own kernels, compiled for the host.
// One lock guards all of it. Work runs only while some thread waits for it, and on that thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <random>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "grid.h"

// The driver's own codes.
enum Result : int {
  SUCCESS = 0,
  INVALID_VALUE = 1,
  OUT_OF_MEMORY = 2,
  NOT_INITIALIZED = 3,
  NO_DEVICE = 100,
  INVALID_DEVICE = 101,
  INVALID_CONTEXT = 201,
  PEER_ACCESS_UNSUPPORTED = 217,
  INVALID_PTX = 218,
  UNSUPPORTED_PTX_VERSION = 222,
  INVALID_HANDLE = 400,
  ILLEGAL_STATE = 401,
  NOT_FOUND = 500,
  NOT_READY = 600,
  ILLEGAL_ADDRESS = 700,
  PEER_ACCESS_ALREADY_ENABLED = 704,
  HOST_MEMORY_ALREADY_REGISTERED = 712,
  HOST_MEMORY_NOT_REGISTERED = 713,
  MISALIGNED_ADDRESS = 716,
  LAUNCH_FAILED = 719,
  CAPTURE_UNSUPPORTED = 900,
  CAPTURE_INVALIDATED = 901,
  CAPTURE_WRONG_THREAD = 908,
};

using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;

struct Context {
  int holds = 0;
  // As on a GPU, the first fault of a kernel fails every later call.
  Result fault = SUCCESS;
  size_t allocated = 0;
  std::set<const Context*> peers;
};

// One recording of an event.
struct Mark {
  bool passed = false;
  Clock::time_point time;
};

struct Work {
  std::function<Result()> run;
  std::shared_ptr<Mark> waitsFor;
  std::shared_ptr<Mark> passes;
};

// The work that a stream takes down in the place of running it.
struct Capture {
  std::thread::id thread;
  std::vector<Work> nodes;
  bool valid = true;
};

struct Stream {
  Context* context;
  std::deque<Work> queue;
  std::unique_ptr<Capture> capture = nullptr;
};

// control.cpp. A setting comes from a test, or else from the variable STAND_IN_<NAME>.
extern std::mutex everything;
long setting(const std::string& name, long otherwise);
void tally(const std::string& name, long change);
std::mt19937_64& dice();

// Holds the lock for one call of the driver or of cuBLAS. It counts the call, and the CPU time of its thread in it.
class Call : public Lock {
 public:
  Call();
  ~Call();

 private:
  long startNanos;
};

// driver.cpp
Context* currentContext();
// Whether this thread may work in its context.
Result usable();

// streams.cpp
// The stream of the current context with this handle, its default one for null, or null.
Stream* streamOf(Stream* handle);
void enqueue(Stream* stream, Work work);
void finish(Lock& lock, Stream* stream);

// graphs.cpp. Each refuses a call that a capture does not allow, and invalidates that capture.
Result outsideCapture(Stream* stream);
// For a call that may allocate or synchronise, which a thread must not make while it captures any stream.
Result threadOutsideCapture();

// memory.cpp
struct Range {
  uintptr_t from = 0;
  uintptr_t to = 0;

  bool holds(uintptr_t address, size_t bytes) const { return address >= from && address + bytes <= to; }
};
// The allocation of this context, or the pinned pages, around an address. It is empty if there is neither.
Range reachable(const Context* context, uintptr_t address);
bool isOnDevice(uintptr_t address);
// Device memory is closed to the host except while work runs, so that Java code that touches it crashes.
void openDeviceMemory(bool open);

// grid.cpp
const Function* findFunction(const std::string& name);
Result runGrid(const Context* context, const Function& function, const std::string& argument, Dim grid, Dim block);

#define API extern "C" int
#define REQUIRE(condition, result) \
  if (!(condition)) return result
#define CHECK(call) \
  if (Result refusal = (call); refusal != SUCCESS) return refusal
// Starts a call that needs a context.
#define IN_CONTEXT \
  Call lock;       \
  REQUIRE(usable() == SUCCESS, usable())
