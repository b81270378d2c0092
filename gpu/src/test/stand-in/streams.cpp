// Streams and events. Work is put off for as long as can be, and then runs in a seeded order that only events restrict.
// There is no cuCtxSynchronize, so code that synchronises a whole device cannot run here.
#include <algorithm>
#include <map>
#include <set>
#include <thread>
#include <vector>

#include "stand_in.h"

namespace {

struct Event {
  Context* context;
  std::shared_ptr<Mark> latest;
};

constexpr unsigned NON_BLOCKING = 1;
constexpr int GREATEST_PRIORITY = -5;

std::vector<Stream*> streams;
std::map<Context*, Stream*> defaultStreams;
std::set<Event*> events;
Clock::time_point lastEnqueue;

// One stream tends to keep its turn, so that it may get far ahead of the others.
void runOne() {
  static Stream* chosen;
  std::vector<Stream*> ready;
  std::copy_if(streams.begin(), streams.end(), std::back_inserter(ready), [](Stream* stream) {
    return !stream->queue.empty() && (!stream->queue.front().waitsFor || stream->queue.front().waitsFor->passed);
  });
  if (dice()() % 8 == 0 || std::find(ready.begin(), ready.end(), chosen) == ready.end()) {
    chosen = ready.at(dice()() % ready.size());
  }
  Work work = std::move(chosen->queue.front());
  chosen->queue.pop_front();
  if (work.run && chosen->context->fault == SUCCESS) {
    openDeviceMemory(true);
    chosen->context->fault = work.run();
  }
  if (work.passes) {
    *work.passes = {true, Clock::now()};
  }
}

// It first lets the callers fall quiet, so that there is much to choose from.
void runUntilPassed(Lock& lock, std::shared_ptr<Mark> mark) {
  std::chrono::microseconds quiet(setting("QUIET_MICROS", 100));
  while (!mark->passed && Clock::now() < lastEnqueue + quiet) {
    Clock::time_point until = lastEnqueue + quiet;
    lock.unlock();
    std::this_thread::sleep_until(until);
    lock.lock();
  }
  while (!mark->passed) {
    runOne();
  }
  openDeviceMemory(false);
}

}  // namespace

Stream* streamOf(Stream* handle) {
  if (!handle) {
    Stream*& stream = defaultStreams[currentContext()];
    return stream = stream ? stream : streams.emplace_back(new Stream{currentContext(), {}});
  }
  bool known = std::find(streams.begin(), streams.end(), handle) != streams.end();
  return known && handle->context == currentContext() ? handle : nullptr;
}

void enqueue(Stream* stream, Work work) {
  if (stream->capture) {
    stream->capture->nodes.push_back(std::move(work));
    return;
  }
  stream->queue.push_back(std::move(work));
  if (!defaultStreams.count(stream->context) || defaultStreams[stream->context] != stream) {
    lastEnqueue = Clock::now();
  }
}

void finish(Lock& lock, Stream* stream) {
  if (!stream->queue.empty()) {
    auto end = std::make_shared<Mark>();
    stream->queue.push_back({{}, {}, end});
    runUntilPassed(lock, end);
  }
}

API cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  IN_CONTEXT;
  *least = 0;
  *greatest = GREATEST_PRIORITY;
  return SUCCESS;
}

// A priority is only a hint, so it changes no order here. Streams that wait for the default one are not modelled.
API cuStreamCreateWithPriority(Stream** stream, unsigned flags, int priority) {
  IN_CONTEXT;
  REQUIRE(flags == NON_BLOCKING, INVALID_VALUE);
  *stream = streams.emplace_back(new Stream{currentContext(), {}});
  tally("held", 1);
  tally("made", 1);
  tally(priority < 0 ? "urgent streams" : "patient streams", 1);
  return SUCCESS;
}

API cuStreamDestroy_v2(Stream* stream) {
  IN_CONTEXT;
  REQUIRE(stream && streamOf(stream), INVALID_HANDLE);
  CHECK(outsideCapture(stream));
  finish(lock, stream);
  streams.erase(std::find(streams.begin(), streams.end(), stream));
  delete stream;
  tally("held", -1);
  return SUCCESS;
}

API cuStreamSynchronize(Stream* stream) {
  Call lock;
  REQUIRE(currentContext(), INVALID_CONTEXT);
  REQUIRE(streamOf(stream), INVALID_HANDLE);
  CHECK(outsideCapture(streamOf(stream)));
  CHECK(threadOutsideCapture());
  tally("drains", 1);
  finish(lock, streamOf(stream));
  return usable();
}

// The wait is for the latest recording. As in CUDA, with none there is no wait, and no error.
API cuStreamWaitEvent(Stream* stream, Event* event, unsigned flags) {
  IN_CONTEXT;
  REQUIRE(streamOf(stream) && events.count(event), INVALID_HANDLE);
  REQUIRE(flags == 0, INVALID_VALUE);
  CHECK(outsideCapture(streamOf(stream)));
  if (!setting("DROP_WAITS", 0)) {
    enqueue(streamOf(stream), {{}, event->latest, {}});
  }
  return SUCCESS;
}

API cuEventCreate(Event** event, unsigned flags) {
  IN_CONTEXT;
  constexpr unsigned BLOCKING_SYNC = 1;
  REQUIRE(flags <= BLOCKING_SYNC, INVALID_VALUE);
  *event = *events.insert(new Event{currentContext(), {}}).first;
  tally("held", 1);
  tally("made", 1);
  return SUCCESS;
}

API cuEventDestroy_v2(Event* event) {
  IN_CONTEXT;
  REQUIRE(events.erase(event), INVALID_HANDLE);
  delete event;
  tally("held", -1);
  return SUCCESS;
}

API cuEventRecord(Event* event, Stream* stream) {
  IN_CONTEXT;
  REQUIRE(streamOf(stream) && events.count(event) && event->context == currentContext(), INVALID_HANDLE);
  // A captured event is valid CUDA, but is not modelled.
  CHECK(outsideCapture(streamOf(stream)));
  event->latest = std::make_shared<Mark>();
  enqueue(streamOf(stream), {{}, {}, event->latest});
  return SUCCESS;
}

API cuEventSynchronize(Event* event) {
  Call lock;
  REQUIRE(currentContext(), INVALID_CONTEXT);
  REQUIRE(events.count(event), INVALID_HANDLE);
  CHECK(threadOutsideCapture());
  if (event->latest) {
    runUntilPassed(lock, event->latest);
  }
  return usable();
}

API cuEventElapsedTime(float* milliseconds, Event* start, Event* end) {
  IN_CONTEXT;
  REQUIRE(events.count(start) && events.count(end) && start->latest && end->latest, INVALID_HANDLE);
  REQUIRE(start->latest->passed && end->latest->passed, NOT_READY);
  *milliseconds = std::chrono::duration<float, std::milli>(end->latest->time - start->latest->time).count();
  return SUCCESS;
}
