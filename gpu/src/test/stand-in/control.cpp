// How a test sets the stand-in up, and reads what it counted.
#include <cstdlib>
#include <ctime>
#include <map>

#include "stand_in.h"

std::mutex everything;

static std::map<std::string, long> settings;
static std::map<std::string, long> tallies;

long setting(const std::string& name, long otherwise) {
  if (settings.count(name)) {
    return settings[name];
  }
  const char* text = std::getenv(("STAND_IN_" + name).c_str());
  return text ? std::atol(text) : otherwise;
}

void tally(const std::string& name, long change) { tallies[name] += change; }

std::mt19937_64& dice() {
  static std::mt19937_64 generator(setting("SEED", 1));
  return generator;
}

static long threadNanos() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

Call::Call() : Lock(everything, std::defer_lock), startNanos(threadNanos()) {
  lock();
  tally("calls", 1);
}

Call::~Call() { tally("nanos", threadNanos() - startNanos); }

extern "C" void standInSet(const char* name, long value) {
  Lock lock(everything);
  settings[name] = value;
  dice().seed(setting("SEED", 1));
}

extern "C" void standInReset() {
  Lock lock(everything);
  settings.clear();
}

extern "C" long standInTally(const char* name) {
  Lock lock(everything);
  return tallies[name];
}
