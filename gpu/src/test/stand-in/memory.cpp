// Device memory, pinned memory, and copies.
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "stand_in.h"

namespace {

struct Block {
  size_t bytes;
  // Null for pinned memory.
  Context* owner;
};

constexpr size_t ADDRESS_SPACE = size_t{1} << 40;
constexpr size_t ALIGNMENT = 256;
constexpr size_t PAGE = 4096;
constexpr unsigned PORTABLE_AND_MAPPED = 3;

const uintptr_t firstAddress = reinterpret_cast<uintptr_t>(
    mmap(nullptr, ADDRESS_SPACE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
// Addresses are never used twice, so that one that was freed stays illegal.
uintptr_t nextAddress = firstAddress;
std::map<uintptr_t, Block> blocks;

void* at(uintptr_t address) { return reinterpret_cast<void*>(address); }

size_t freeBytes() {
  return std::max<long>(0, setting("MEMORY", 8L << 30) - setting("TAKEN", 0) - long(currentContext()->allocated));
}

bool isPageable(uintptr_t address) {
  return !isOnDevice(address) && !reachable(nullptr, address).holds(address, 1);
}

// Addresses are unified, so a copy may name the memory of any context, with or without peer access.
bool canCopy(uintptr_t address, size_t bytes) {
  auto after = blocks.upper_bound(address);
  const Context* owner = after == blocks.begin() ? nullptr : std::prev(after)->second.owner;
  return address != 0 && (isPageable(address) || reachable(owner, address).holds(address, bytes));
}

// Whole pages are given back, which reads as zeros and keeps a large table cheap.
void fill(uintptr_t address, unsigned char value, size_t bytes) {
  uintptr_t from = (address + PAGE - 1) / PAGE * PAGE;
  uintptr_t to = (address + bytes) / PAGE * PAGE;
  if (value == 0 && from < to && !reachable(nullptr, address).holds(address, 1)) {
    std::memset(at(address), 0, from - address);
    madvise(at(from), to - from, MADV_DONTNEED);
    std::memset(at(to), 0, address + bytes - to);
  } else {
    std::memset(at(address), value, bytes);
  }
}

}  // namespace

Range reachable(const Context* context, uintptr_t address) {
  auto after = blocks.upper_bound(address);
  if (after == blocks.begin()) {
    return {};
  }
  auto& [from, block] = *std::prev(after);
  return block.owner && block.owner != context ? Range{} : Range{from, from + block.bytes};
}

bool isOnDevice(uintptr_t address) { return Range{firstAddress, firstAddress + ADDRESS_SPACE}.holds(address, 1); }

void openDeviceMemory(bool open) {
  static bool isOpen;
  // Closing a large table takes long, and a run that skips its kernels checks nothing.
  open = open || setting("SKIP_KERNELS", 0);
  if (open != isOpen) {
    mprotect(at(firstAddress), nextAddress - firstAddress, open ? PROT_READ | PROT_WRITE : PROT_NONE);
    isOpen = open;
  }
}

API cuMemGetInfo_v2(size_t* free, size_t* total) {
  IN_CONTEXT;
  *free = freeBytes();
  *total = setting("MEMORY", 8L << 30);
  return SUCCESS;
}

API cuMemAlloc_v2(uintptr_t* address, size_t bytes) {
  IN_CONTEXT;
  REQUIRE(bytes > 0, INVALID_VALUE);
  CHECK(threadOutsideCapture());
  REQUIRE(bytes <= freeBytes(), OUT_OF_MEMORY);
  *address = nextAddress;
  nextAddress += (bytes / ALIGNMENT + 2) * ALIGNMENT;
  blocks[*address] = {bytes, currentContext()};
  currentContext()->allocated += bytes;
  // A GPU's fresh memory is not zero.
  openDeviceMemory(true);
  std::memset(at(*address), 0xff, std::min(bytes, PAGE));
  openDeviceMemory(false);
  tally("held", 1);
  tally("made", 1);
  return SUCCESS;
}

API cuMemFree_v2(uintptr_t address) {
  IN_CONTEXT;
  REQUIRE(blocks.count(address) && blocks[address].owner == currentContext(), INVALID_VALUE);
  currentContext()->allocated -= blocks[address].bytes;
  openDeviceMemory(true);
  fill(address, 0, blocks[address].bytes);
  openDeviceMemory(false);
  blocks.erase(address);
  tally("held", -1);
  return SUCCESS;
}

API cuMemHostRegister_v2(uintptr_t address, size_t bytes, unsigned flags) {
  IN_CONTEXT;
  REQUIRE(address != 0 && bytes > 0 && flags == PORTABLE_AND_MAPPED, INVALID_VALUE);
  REQUIRE(long(bytes) <= setting("PINNABLE", INT64_MAX), OUT_OF_MEMORY);
  REQUIRE(reachable(nullptr, address + bytes - 1).to <= address, HOST_MEMORY_ALREADY_REGISTERED);
  blocks[address] = {bytes, nullptr};
  tally("held", 1);
  tally("made", 1);
  return SUCCESS;
}

// A real driver forgets a context's pinned pages along with it. Here, that is done even after a fault.
API cuMemHostUnregister(uintptr_t address) {
  Call lock;
  REQUIRE(currentContext(), INVALID_CONTEXT);
  REQUIRE(blocks.count(address) && !blocks[address].owner, HOST_MEMORY_NOT_REGISTERED);
  blocks.erase(address);
  tally("held", -1);
  return usable();
}

API cuMemsetD8Async(uintptr_t address, unsigned char value, size_t bytes, Stream* stream) {
  IN_CONTEXT;
  REQUIRE(streamOf(stream), INVALID_HANDLE);
  REQUIRE(reachable(currentContext(), address).holds(address, bytes), INVALID_VALUE);
  enqueue(streamOf(stream), {[=] { return fill(address, value, bytes), SUCCESS; }, {}, {}});
  return SUCCESS;
}

// As the driver may, it reads pageable memory before it returns, and returns only once it has written such memory.
API cuMemcpyAsync(uintptr_t to, uintptr_t from, size_t bytes, Stream* stream) {
  IN_CONTEXT;
  REQUIRE(streamOf(stream), INVALID_HANDLE);
  REQUIRE(canCopy(to, bytes) && canCopy(from, bytes), INVALID_VALUE);
  if (isPageable(to) || isPageable(from)) {
    CHECK(outsideCapture(streamOf(stream)));
  }
  std::string staged = isPageable(from) ? std::string(static_cast<char*>(at(from)), bytes) : "";
  auto copy = [=] {
    tally("bytes to device", isOnDevice(to) && !isOnDevice(from) ? bytes : 0);
    tally("bytes to host", isOnDevice(from) && !isOnDevice(to) ? bytes : 0);
    std::memmove(at(to), staged.empty() ? at(from) : staged.data(), bytes);
    return SUCCESS;
  };
  enqueue(streamOf(stream), {copy, {}, {}});
  if (isPageable(to)) {
    finish(lock, streamOf(stream));
  }
  return usable();
}
