//===- AsyncWork.cpp - Taint in asynchronous copies and products ----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Unwritten/Tracker.h"

namespace mlir::ptx::interpreter::unwritten {

ArrayRef<Parcel::Piece> Parcel::slice(Word offset, Word length) const {
  ArrayRef<Piece> all = pieces;
  return {llvm::partition_point(all,
                                [&](const Piece &piece) {
                                  return piece.offset + piece.size <= offset;
                                }),
          llvm::partition_point(all, [&](const Piece &piece) {
            return piece.offset < offset + length;
          })};
}

void Parcel::unpack(Word offset, Word length, ShadowMemory &shadow, Word to,
                    Event store) const {
  for (Piece piece : slice(offset, length)) {
    Word first = std::max(piece.offset, offset);
    Word end = std::min(piece.offset + piece.size, offset + length);
    piece.taint.bits >>= 8 * (first - piece.offset);
    if (store)
      piece.taint.label.store = store;
    shadow.write(to + first - offset, end - first, piece.taint);
  }
}

Taint Parcel::getUniform(Word offset, Word length) const {
  ArrayRef<Piece> part = slice(offset, length);
  Word bits = 0;
  for (const Piece &piece : part)
    bits += llvm::popcount(piece.taint.bits);
  if (part.empty() || bits < 8 * length)
    return {};
  return {~Word(0), part.front().taint.label};
}

void Tracker::onIssue(const AsyncOperation &operation) {
  if (plans[operation.pc].role != Role::AsyncStore)
    return;
  const Instruction &instruction = program.code[operation.pc];
  const Operand &data = instruction.operands[1];
  unsigned wordSize = data.registers.front().kind == RowKind::Wide ? 8 : 4;
  forEachLane(operation.lanes, [&](unsigned lane) {
    Parcel parcel =
        readPlace(*operation.warp, instruction, lane,
                  {data, wordSize, wordSize * data.registers.size()});
    if (!parcel.pieces.empty())
      underWay[{&operation, lane}] = std::move(parcel);
  });
}

void Tracker::onAsyncBegin(const AsyncOperation &operation, LaneMask lanes) {
  step.operation = &operation;
  step.onlyReads = operation.unreadLanes & lanes;
  step.hasWrittenFactor = false;
  step.factors = {};
  step.sums.clear();
  forEachLane(lanes, [&](unsigned lane) {
    Parcel &parcel = step.parcels[lane];
    parcel.size = 0;
    parcel.pieces.clear();
    step.deliveries[lane].clear();
    if (auto found = underWay.find({&operation, lane});
        found != underWay.end()) {
      parcel = std::move(found->second);
      underWay.erase(found);
    }
  });
}

void Tracker::pack(Warp &warp, const AccessEvent &event, Region region,
                   unsigned lane, Parcel &parcel) {
  Word start = region.getOffset(event, lane);
  region.shadow->forEachTainted(
      start, event.access.size, [&](Word at, unsigned size, Taint taint) {
        noteRead(warp, event, lane, taint);
        parcel.pieces.push_back({parcel.size + at - start, size, taint});
      });
}

void Tracker::copyAsync(Warp &warp, const AccessEvent &event, Region region) {
  // The instruction itself reads only a tensor map.
  if (!step.operation)
    return;
  if (event.access.kind == Access::Read) {
    LaneMask tainted = region.shadow->findTainted(event, region.start);
    return forEachLane(event.lanes, [&](unsigned lane) {
      if (tainted & getLaneBit(lane))
        pack(warp, event, region, lane, step.parcels[lane]);
      step.parcels[lane].size += event.access.size;
    });
  }

  bool reduces = event.access.kind == Access::Update;
  if (reduces)
    accumulate(warp, event, region);
  else
    markWritten(event, region);
  forEachLane(event.lanes, [&](unsigned lane) {
    if (!step.parcels[lane].pieces.empty())
      step.deliveries[lane].push_back(
          {region.shadow, region.getOffset(event, lane), event.access.size,
           makeStore(warp, event, lane)});
  });
}

/// What is added to unwritten bytes leaves them tainted, and no padding.
void Tracker::accumulate(Warp &warp, const AccessEvent &event, Region region) {
  forEachLane(
      region.shadow->findTainted(event, region.start), [&](unsigned lane) {
        Parcel old;
        pack(warp, event, region, lane, old);
        for (Parcel::Piece &piece : old.pieces)
          piece.taint.label.isComputed = true;
        old.unpack(0, event.access.size, *region.shadow,
                   region.getOffset(event, lane), makeStore(warp, event, lane));
      });
}

/// The bytes of a copy arrive in the order in which they were read, once for
/// each block that receives them, unless the copy pads, clips or masks them.
void Tracker::deliver(const Instruction &copy, unsigned lane) {
  // A swizzle permutes the bytes within a line of this size.
  constexpr Word lineBytes = 128;
  const Parcel &parcel = step.parcels[lane];
  ArrayRef<Delivery> deliveries = step.deliveries[lane];
  Word total = 0;
  for (const Delivery &delivery : deliveries)
    total += delivery.shadow == deliveries[0].shadow ? delivery.size : 0;
  bool isInOrder =
      total == parcel.size || isOneOf(program, copy, {Opcode::CpAsync});
  bool maySwizzle =
      isOneOf(program, copy,
              {Opcode::CpAsyncBulkTensor, Opcode::CpReduceAsyncBulkTensor});
  Taint whole =
      total < parcel.size ? parcel.getUniform(0, parcel.size) : Taint();

  Word at = 0;
  for (const auto &[shadow, offset, size, store] : deliveries) {
    auto fill = [&, shadow = shadow, store = store](Word first, Word length,
                                                    Taint taint) {
      taint.label.store = store ? store : taint.label.store;
      if (taint)
        shadow->fill(first, length, taint);
    };
    if (!isInOrder) {
      fill(offset, size, whole);
    } else if (!maySwizzle) {
      parcel.unpack(at, size, *shadow, offset, store);
    } else {
      for (Word done = 0, length; done < size; done += length) {
        Word line = llvm::alignDown(at + done, lineBytes);
        length = std::min(size - done, line + lineBytes - at - done);
        fill(offset + done, length,
             parcel.getUniform(line, std::min(lineBytes, total - line)));
      }
    }
    at = (at + size) % std::max<Word>(total, 1);
  }
}

/// Which sums an element in shared memory reaches is not followed, so factors
/// count only if nothing of them is written.
void Tracker::multiplyAsync(Warp &warp, const AccessEvent &event,
                            Region region) {
  unsigned lane = getFirstLane(event.lanes);
  Word offset = region.getOffset(event, lane), size = event.access.size;
  if (event.space == StateSpace::Shared) {
    if (step.hasWrittenFactor)
      return;
    forEachLane(event.lanes, [&](unsigned each) {
      step.hasWrittenFactor |= region.shadow->countTainted(
                                   region.getOffset(event, each), size) < size;
    });
    step.factors =
        step.hasWrittenFactor ? Taint() : region.shadow->read(offset, 1);
    noteRead(warp, event, lane, step.factors);
    step.factors.label.isComputed = true;
    return;
  }

  // Sums are read and then written at the same place.
  assert(llvm::has_single_bit(event.lanes) && "one thread issues a product");
  if (event.access.kind == Access::Read) {
    if (!region.shadow->isWritten(offset, size))
      pack(warp, event, region, lane, step.sums[{region.shadow, offset}] = {});
    return;
  }
  region.shadow->fill(offset, size, step.factors);
  if (auto old = step.sums.find({region.shadow, offset});
      old != step.sums.end()) {
    for (Parcel::Piece &piece : old->second.pieces)
      piece.taint.label.isComputed = true;
    old->second.unpack(0, size, *region.shadow, offset);
  }
}

void Tracker::onAsyncEnd(const AsyncOperation &operation, LaneMask lanes) {
  step.operation = nullptr;
  const Instruction &instruction = program.code[operation.pc];
  forEachLane(lanes, [&](unsigned lane) {
    if (step.parcels[lane].pieces.empty())
      return;
    if (step.onlyReads)
      underWay[{&operation, lane}] = std::move(step.parcels[lane]);
    else
      deliver(instruction, lane);
  });
}

} // namespace mlir::ptx::interpreter::unwritten
