// Devices, contexts, modules and launches.
#include <cstdio>
#include <cstring>
#include <map>
#include <set>
#include <vector>

#include "stand_in.h"

namespace {

struct Module {
  Context* context;
  std::string ptx;
  std::map<std::string, const Function*> functions;
};

bool initialized;
Context contexts[8];
thread_local std::vector<Context*> contextStack;
std::set<Module*> modules;

Result checkDevice(int device) {
  REQUIRE(initialized, NOT_INITIALIZED);
  return device >= 0 && device < setting("GPUS", 2) ? SUCCESS : INVALID_DEVICE;
}

// A function's handle is its place in a module, so that one from another context is told apart.
const Function* functionOf(const Function** handle) {
  for (Module* module : modules) {
    for (auto& [name, function] : module->functions) {
      if (&function == handle && module->context == currentContext()) {
        return function;
      }
    }
  }
  return nullptr;
}

}  // namespace

#define ON_DEVICE \
  Call lock;      \
  REQUIRE(checkDevice(device) == SUCCESS, checkDevice(device))

Context* currentContext() { return contextStack.empty() ? nullptr : contextStack.back(); }

Result usable() {
  REQUIRE(initialized, NOT_INITIALIZED);
  return currentContext() && currentContext()->holds > 0 ? currentContext()->fault : INVALID_CONTEXT;
}

API cuInit(unsigned flags) {
  Call lock;
  REQUIRE(flags == 0, INVALID_VALUE);
  initialized = setting("GPUS", 2) > 0;
  return initialized ? SUCCESS : NO_DEVICE;
}

API cuDriverGetVersion(int* version) {
  Call lock;
  *version = setting("VERSION", 12000);
  return SUCCESS;
}

API cuDeviceGetCount(int* count) {
  Call lock;
  REQUIRE(initialized, NOT_INITIALIZED);
  *count = setting("GPUS", 2);
  return SUCCESS;
}

API cuDeviceGet(int* handle, int device) {
  ON_DEVICE;
  *handle = device;
  return SUCCESS;
}

API cuDeviceGetName(char* name, int length, int device) {
  ON_DEVICE;
  std::snprintf(name, length, "Stand-in");
  return SUCCESS;
}

API cuDeviceTotalMem_v2(size_t* bytes, int device) {
  ON_DEVICE;
  *bytes = setting("MEMORY", 8L << 30);
  return SUCCESS;
}

API cuDeviceGetAttribute(int* value, int attribute, int device) {
  ON_DEVICE;
  enum { MULTIPROCESSORS = 16, MAJOR = 75, MINOR = 76, HOST_POINTER_FOR_REGISTERED_MEMORY = 91 };
  std::map<int, long> known = {{MULTIPROCESSORS, setting("MULTIPROCESSORS", 1)},
                               {MAJOR, setting("MAJOR", 8)},
                               {MINOR, 0},
                               {HOST_POINTER_FOR_REGISTERED_MEMORY, 1}};
  REQUIRE(known.count(attribute), INVALID_VALUE);
  *value = known[attribute];
  return SUCCESS;
}

API cuDevicePrimaryCtxRetain(Context** context, int device) {
  ON_DEVICE;
  *context = &contexts[device];
  contexts[device].holds++;
  tally("held", 1);
  tally("opened", 1);
  return SUCCESS;
}

API cuDevicePrimaryCtxRelease_v2(int device) {
  ON_DEVICE;
  REQUIRE(contexts[device].holds > 0, INVALID_CONTEXT);
  if (--contexts[device].holds == 0) {
    contexts[device] = Context{};
    for (Context& other : contexts) {
      other.peers.erase(&contexts[device]);
    }
  }
  tally("held", -1);
  return SUCCESS;
}

API cuDeviceCanAccessPeer(int* can, int device, int peer) {
  ON_DEVICE;
  CHECK(checkDevice(peer));
  *can = device != peer && setting("PEERS", 1);
  return SUCCESS;
}

// Only copies get to the peer's memory here. On a GPU, kernels would too.
API cuCtxEnablePeerAccess(Context* peer, unsigned flags) {
  IN_CONTEXT;
  REQUIRE(peer && peer->holds > 0 && peer != currentContext(), INVALID_CONTEXT);
  REQUIRE(flags == 0, INVALID_VALUE);
  REQUIRE(setting("PEERS", 1), PEER_ACCESS_UNSUPPORTED);
  REQUIRE(currentContext()->peers.insert(peer).second, PEER_ACCESS_ALREADY_ENABLED);
  tally("peers", 1);
  return SUCCESS;
}

API cuCtxPushCurrent_v2(Context* context) {
  Call lock;
  REQUIRE(context && context->holds > 0, INVALID_CONTEXT);
  contextStack.push_back(context);
  return SUCCESS;
}

API cuCtxPopCurrent_v2(Context** context) {
  REQUIRE(currentContext(), INVALID_CONTEXT);
  *context = currentContext();
  contextStack.pop_back();
  return SUCCESS;
}

API cuModuleLoadDataEx(Module** module, const char* ptx, unsigned count, const int* options, void** values) {
  IN_CONTEXT;
  enum { ERROR_LOG = 5, ERROR_LOG_BYTES = 6 };
  std::map<int, void*> given;
  for (unsigned option = 0; option < count; option++) {
    given[options[option]] = values[option];
  }
  if (setting("REFUSE_PTX", 0)) {
    std::snprintf(static_cast<char*>(given[ERROR_LOG]), unsigned(uintptr_t(given[ERROR_LOG_BYTES])), "ptxas fatal: the stand-in refuses");
    return INVALID_PTX;
  }
  const char* line = std::strstr(ptx, "\n.version ");
  int major, minor;
  REQUIRE(line && std::sscanf(line, "\n.version %d.%d", &major, &minor) == 2, INVALID_PTX);
  // CUDA 12.0 brought PTX 8.0, and CUDA 13.0 brought 9.0.
  REQUIRE((major + 4) * 1000 + minor * 10 <= setting("VERSION", 12000), UNSUPPORTED_PTX_VERSION);
  *module = *modules.insert(new Module{currentContext(), ptx, {}}).first;
  tally("held", 1);
  return SUCCESS;
}

API cuModuleLoadData(Module** module, const char* ptx) { return cuModuleLoadDataEx(module, ptx, 0, nullptr, nullptr); }

API cuModuleUnload(Module* module) {
  IN_CONTEXT;
  REQUIRE(modules.erase(module), INVALID_HANDLE);
  delete module;
  tally("held", -1);
  return SUCCESS;
}

// The host's build of the kernel runs, but the PTX has to have it too, with an argument of the same size.
API cuModuleGetFunction(const Function*** handle, Module* module, const char* name) {
  IN_CONTEXT;
  REQUIRE(modules.count(module), INVALID_HANDLE);
  const Function* function = findFunction(name);
  REQUIRE(function, NOT_FOUND);
  std::string parameter = std::string(" ") + name + "_param_0[" + std::to_string(function->argumentBytes) + "]";
  REQUIRE(module->ptx.find(parameter) != std::string::npos, NOT_FOUND);
  *handle = &(module->functions[name] = function);
  return SUCCESS;
}

API cuLaunchKernel(const Function** handle, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                   unsigned blockY, unsigned blockZ, unsigned sharedBytes, Stream* stream, void** parameters,
                   void** extra) {
  IN_CONTEXT;
  const Function* function = functionOf(handle);
  REQUIRE(function && streamOf(stream), INVALID_HANDLE);
  REQUIRE(gridX >= 1 && gridX <= INT32_MAX && gridY >= 1 && gridY <= 65535 && gridZ >= 1 && gridZ <= 65535,
          INVALID_VALUE);
  // Blocks of more than one dimension, dynamic shared memory and `extra` are valid CUDA, but are not modelled.
  REQUIRE(blockX >= 1 && blockX <= function->maxThreads && blockY == 1 && blockZ == 1, INVALID_VALUE);
  REQUIRE(sharedBytes == 0 && parameters && parameters[0] && !extra, INVALID_VALUE);
  std::string argument(static_cast<const char*>(parameters[0]), function->argumentBytes);
  const Context* context = currentContext();
  tally("launches", 1);
  tally("bytes to device", argument.size());
  auto run = [=] {
    return setting("SKIP_KERNELS", 0) ? SUCCESS
                                      : runGrid(context, *function, argument, {gridX, gridY, gridZ}, {blockX, 1, 1});
  };
  enqueue(streamOf(stream), {run, {}, {}});
  return SUCCESS;
}
