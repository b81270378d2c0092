// How a test sets the stand-in up, and reads what it counted.
#include <cstdlib>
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
