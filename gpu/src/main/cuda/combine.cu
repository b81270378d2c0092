// Joins any number of lists in one launch. Every block reads the directory, and the lists are dealt out in pieces.
#include "scan.cuh"

enum Bounds : int { LENGTHS, OFFSETS, OFFSETS_WITH_END };

// An entry of the directory of InputLists.
struct List {
  int bags;
  int ids;
  int flags;
  int bounds;
  int64_t idsAt;
  int64_t boundsAt;
  int64_t weightsAt;

  __device__ bool isWide() const { return flags & 1; }
  __device__ bool isWeighted() const { return flags & 2; }
};

constexpr int DIRECTORY_AT = 8;

struct CombineArguments {
  const char* lists;
  int64_t listBytes;
  int64_t* ids;
  int* offsets;
  float* weights;
  int* weighted;
  Faults faults;
  int64_t room;
  int bags;
  // How many items a thread copies at a time.
  int run;
};

__device__ inline bool fits(const CombineArguments& a, int64_t at, int64_t count, int itemBytes) {
  return at >= 0 && at % itemBytes == 0 && count >= 0 && at <= a.listBytes - count * itemBytes;
}

__device__ inline bool liesInside(const CombineArguments& a, const List& list) {
  return list.bags >= 0 && list.bounds >= LENGTHS && list.bounds <= OFFSETS_WITH_END &&
         fits(a, list.idsAt, list.ids, list.isWide() ? 8 : 4) &&
         fits(a, list.boundsAt, int64_t{list.bags} + (list.bounds == OFFSETS_WITH_END), 4) &&
         fits(a, list.weightsAt, list.isWeighted() ? list.ids : 0, 4);
}

// Every thread of every block comes to the same answer.
__device__ inline bool checkTotals(const CombineArguments& a, const List* directory, int count, bool& weighted) {
  bool whole = count >= 0 && fits(a, DIRECTORY_AT, int64_t{count} * (sizeof(List) / 8), 8);
  int64_t ids = 0;
  int64_t bags = 0;
  int64_t withWeights = 0;
  int64_t outside = !whole;
  for (int index = threadIdx.x; whole && index < count; index += THREADS) {
    List list = directory[index];
    ids += list.ids;
    bags += list.bags;
    withWeights += list.isWeighted();
    outside += !liesInside(a, list);
  }
  ids = sumOverBlock(ids);
  bags = sumOverBlock(bags);
  weighted = sumOverBlock(withWeights) > 0;
  outside = sumOverBlock(outside);
  if (firstItem() == 0) {
    if (outside > 0) {
      a.faults.report(LIST_OUTSIDE_BUFFER, 0, 0);
    } else if (ids > a.room) {
      a.faults.report(TOO_MANY_IDS, ids, a.room);
    } else if (bags != a.bags) {
      a.faults.report(WRONG_BAG_COUNT, bags, a.bags);
    } else {
      *a.weighted = weighted;
      a.offsets[bags] = int(ids);
    }
  }
  return outside == 0 && ids <= a.room && bags == a.bags;
}

// A thread's run is spread over the piece, so that neighbours touch neighbouring words.
template <typename Id>
__device__ inline void copyIds(const Id* __restrict__ source, int64_t* __restrict__ target, int from, int to) {
#pragma unroll 4
  for (int id = from + threadIdx.x; id < to; id += THREADS) {
    target[id] = source[id];
  }
}

__device__ inline void copyPiece(const CombineArguments& a, const List& list, int firstId, int from, bool weighted) {
  int to = from + min(list.ids - from, a.run * THREADS);
  if (list.isWide()) {
    copyIds(reinterpret_cast<const int64_t*>(a.lists + list.idsAt), a.ids + firstId, from, to);
  } else {
    copyIds(reinterpret_cast<const int*>(a.lists + list.idsAt), a.ids + firstId, from, to);
  }
  const float* weights = reinterpret_cast<const float*>(a.lists + list.weightsAt);
  for (int id = from + threadIdx.x; weighted && id < to; id += THREADS) {
    a.weights[firstId + id] = list.isWeighted() ? weights[id] : 1.0f;
  }
}

__device__ inline bool addUpLengths(const int* lengths, const List& list, int base, int run, int* target) {
  bool sound = true;
  int64_t done = 0;
  for (int piece = 0; piece < list.bags; piece += run * THREADS) {
    int from = min(list.bags, piece + int(threadIdx.x) * run);
    int to = min(list.bags, from + run);
    int64_t own = 0;
    for (int bag = from; bag < to; bag++) {
      own += lengths[bag];
    }
    int64_t total;
    int64_t offset = base + done + sumBefore(own, total);
    for (int bag = from; bag < to; bag++) {
      int length = lengths[bag];
      sound &= length >= 0;
      target[bag] = int(offset);
      offset += length;
    }
    done += total;
  }
  return sound && done == list.ids;
}

__device__ inline bool shiftOffsets(const int* offsets, const List& list, int base, int* target) {
  bool sound = list.bags > 0 || list.ids == 0;
  for (int bag = threadIdx.x; bag < list.bags; bag += THREADS) {
    int offset = offsets[bag];
    sound &= offset <= list.ids && (bag == 0 ? offset == 0 : offset >= offsets[bag - 1]);
    target[bag] = int(int64_t{base} + offset);
  }
  return sound && (list.bounds == OFFSETS || offsets[list.bags] == list.ids);
}

KERNEL(combine, CombineArguments) {
  __shared__ List lists[THREADS];
  __shared__ int firstIds[THREADS];
  __shared__ int firstBags[THREADS];
  __shared__ int firstPieces[THREADS + 1];
  const List* directory = reinterpret_cast<const List*>(a.lists + DIRECTORY_AT);
  int count = *reinterpret_cast<const int*>(a.lists);
  bool weighted;
  if (!checkTotals(a, directory, count, weighted)) {
    return;
  }
  int idsPerPiece = a.run * THREADS;
  int idsDone = 0;
  int bagsDone = 0;
  int piece = blockIdx.x;
  for (int first = 0; first < count; first += THREADS) {
    bool exists = first + int(threadIdx.x) < count;
    List own = exists ? directory[first + threadIdx.x] : List{};
    // A list's first piece is its bounds, and the others are its ids.
    int ownPieces = exists ? 1 + (own.ids + idsPerPiece - 1) / idsPerPiece : 0;
    int64_t ids, bags, pieces;
    lists[threadIdx.x] = own;
    firstIds[threadIdx.x] = idsDone + int(sumBefore(own.ids, ids));
    firstBags[threadIdx.x] = bagsDone + int(sumBefore(own.bags, bags));
    firstPieces[threadIdx.x + 1] = ownPieces + int(sumBefore(ownPieces, pieces));
    if (threadIdx.x == 0) {
      firstPieces[0] = 0;
    }
    __syncthreads();
    for (int index = 0; piece < pieces; piece += gridDim.x) {
      while (firstPieces[index + 1] <= piece) {
        index++;
      }
      const List& list = lists[index];
      if (piece > firstPieces[index]) {
        copyPiece(a, list, firstIds[index], (piece - firstPieces[index] - 1) * idsPerPiece, weighted);
        continue;
      }
      const int* bounds = reinterpret_cast<const int*>(a.lists + list.boundsAt);
      int* target = a.offsets + firstBags[index];
      if (!(list.bounds == LENGTHS ? addUpLengths(bounds, list, firstIds[index], a.run, target)
                                   : shiftOffsets(bounds, list, firstIds[index], target))) {
        a.faults.report(UNSOUND_LIST, first + index, list.ids);
      }
    }
    piece -= int(pieces);
    idsDone += int(ids);
    bagsDone += int(bags);
    __syncthreads();
  }
}
