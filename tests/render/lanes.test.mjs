// A lane's searches agree with counting one nanosecond at a time.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Lane } from "../../common/render/page/lanes.mjs";

test("busy time counts overlapping bars once", () => {
  let seed = 1;
  /** @param {number} limit */
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let round = 0; round < 200; round++) {
    const starts = Array.from({ length: 1 + random(40) }, () => random(200)).sort((a, b) => a - b);
    const ends = starts.map((start) => start + random(random(5) ? 4 : 60));
    const bars = { starts, ends, data: { looks: [] }, kind: () => ({ look: 0 }) };
    const lane = new Lane(/** @type {any} */ (bars), [...starts.keys()], false);
    for (let time = 0, busy = 0, count = 0; time < 270; time++) {
      count = lane.countBefore(time, random(count + 1));
      assert.equal(count, starts.filter((start) => start < time).length);
      assert.equal(lane.busyUntil(time, count), busy);
      if (starts.some((start, i) => start <= time && time < ends[i])) busy++;
    }
  }
});
