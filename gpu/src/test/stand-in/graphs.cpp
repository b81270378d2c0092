// Graphs that are captured from one stream. A node keeps the arguments that it had then, and reads memory when it runs.
#include <set>

#include "stand_in.h"

namespace {

struct Graph {
  Context* context;
  std::vector<Work> nodes;
};

constexpr int THREAD_LOCAL_MODE = 1;

std::set<Graph*> graphs;
std::set<Graph*> executables;
std::set<Stream*> capturing;

Graph* hold(std::set<Graph*>& all, Graph graph) {
  tally("held", 1);
  return *all.insert(new Graph(std::move(graph))).first;
}

Result release(std::set<Graph*>& all, Graph* graph) {
  REQUIRE(all.erase(graph), INVALID_VALUE);
  delete graph;
  tally("held", -1);
  return SUCCESS;
}

}  // namespace

Result outsideCapture(Stream* stream) {
  REQUIRE(stream->capture, SUCCESS);
  stream->capture->valid = false;
  return CAPTURE_UNSUPPORTED;
}

Result threadOutsideCapture() {
  for (Stream* stream : capturing) {
    REQUIRE(stream->capture->thread != std::this_thread::get_id(), outsideCapture(stream));
  }
  return SUCCESS;
}

// The other modes are valid CUDA, but are not modelled.
API cuStreamBeginCapture_v2(Stream* stream, int mode) {
  IN_CONTEXT;
  REQUIRE(stream, CAPTURE_UNSUPPORTED);
  REQUIRE(streamOf(stream), INVALID_HANDLE);
  REQUIRE(mode == THREAD_LOCAL_MODE, INVALID_VALUE);
  REQUIRE(!stream->capture, ILLEGAL_STATE);
  stream->capture.reset(new Capture{std::this_thread::get_id(), {}});
  // As if another thread had waited for the whole device.
  stream->capture->valid = !setting("SPOIL_CAPTURES", 0);
  capturing.insert(stream);
  return SUCCESS;
}

API cuStreamEndCapture(Stream* stream, Graph** graph) {
  Call lock;
  REQUIRE(currentContext(), INVALID_CONTEXT);
  REQUIRE(stream && streamOf(stream), INVALID_HANDLE);
  REQUIRE(stream->capture, ILLEGAL_STATE);
  REQUIRE(stream->capture->thread == std::this_thread::get_id(), CAPTURE_WRONG_THREAD);
  std::unique_ptr<Capture> capture = std::move(stream->capture);
  capturing.erase(stream);
  *graph = nullptr;
  CHECK(usable());
  REQUIRE(capture->valid, CAPTURE_INVALIDATED);
  *graph = hold(graphs, {stream->context, std::move(capture->nodes)});
  return SUCCESS;
}

API cuGraphInstantiateWithFlags(Graph** executable, Graph* graph, unsigned long long flags) {
  IN_CONTEXT;
  REQUIRE(graphs.count(graph) && flags == 0, INVALID_VALUE);
  *executable = hold(executables, *graph);
  return SUCCESS;
}

API cuGraphLaunch(Graph* executable, Stream* stream) {
  IN_CONTEXT;
  REQUIRE(executables.count(executable), INVALID_VALUE);
  REQUIRE(streamOf(stream) && executable->context == currentContext(), INVALID_HANDLE);
  CHECK(outsideCapture(streamOf(stream)));
  tally("replays", 1);
  for (const Work& node : executable->nodes) {
    enqueue(streamOf(stream), node);
  }
  return SUCCESS;
}

API cuGraphDestroy(Graph* graph) {
  Call lock;
  return release(graphs, graph);
}

// Launches that are under way go on.
API cuGraphExecDestroy(Graph* executable) {
  Call lock;
  return release(executables, executable);
}
