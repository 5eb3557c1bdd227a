// A picture from the session: the states of a rectangle of samples, in runs.

/** @import { FrameHead } from "./messages.js" */
/** @import { Cell } from "./state.js" */
/** @typedef {[red: number, green: number, blue: number]} Color */

export class Frame {
  /** @param {FrameHead} head @param {Uint8Array} runs */
  constructor(head, runs) {
    /** @type {Cell} */
    this.corner = [BigInt(head.x), BigInt(head.y)];
    this.level = head.level;
    this.columns = head.columns;
    this.rows = head.rows;
    this.runs = runs;
  }

  /** Visits each sample that is not empty, by its number. @param {(sample: number, state: number) => void} visit */
  forEach(visit) {
    const { runs } = this;
    let [at, sample] = [0, 0];
    const count = () => {
      for (let [sum, shift] = [0, 0]; ; shift += 7) {
        const byte = runs[at++] ?? 0;
        sum |= (byte & 127) << shift;
        if (byte < 128) return sum;
      }
    };
    while (at < runs.length) {
      sample += count();
      for (const end = count() + at; at < end; at++, sample++) {
        const state = runs[at];
        if (state) visit(sample, state);
      }
    }
  }

  /** @param {Cell} cell @returns {[column: number, row: number]} */
  sampleOf([x, y]) {
    const level = BigInt(this.level);
    return [Number((x - this.corner[0]) >> level), Number((y - this.corner[1]) >> level)];
  }

  /** Unless the frame does not show that cell by itself. @param {Cell} cell */
  stateOf(cell) {
    const [column, row] = this.sampleOf(cell);
    if (this.level > 0 || column < 0 || column >= this.columns || row < 0 || row >= this.rows) return null;
    let found = 0;
    this.forEach((sample, state) => {
      if (sample === row * this.columns + column) found = state;
    });
    return found;
  }

  /** The middle of the nearest sample that is not empty. @param {Cell} cell @param {number} reach in samples */
  nearestTo(cell, reach) {
    const [column, row] = this.sampleOf(cell);
    let [nearest, least] = [-1, reach ** 2];
    this.forEach((sample) => {
      const distance = ((sample % this.columns) - column) ** 2 + (Math.floor(sample / this.columns) - row) ** 2;
      if (distance < least) [nearest, least] = [sample, distance];
    });
    /** @param {bigint} corner @param {number} index */
    const middle = (corner, index) => corner + ((BigInt(2 * index + 1) << BigInt(this.level)) >> 1n);
    /** @type {Cell} */
    const found = [
      middle(this.corner[0], nearest % this.columns),
      middle(this.corner[1], Math.floor(nearest / this.columns)),
    ];
    return nearest < 0 ? null : found;
  }
}

/** A frame as an image with a pixel for each sample. Its memory serves one frame after another. */
export class Plate {
  canvas = document.createElement("canvas");
  image = new ImageData(1, 1);
  /** @type {Frame | null} */
  frame = null;

  /**
   * @param {Frame} frame
   * @param {Color[]} colors by state
   * @param {number} spread the pixels across a lone sample, since one of a dense screen's is too small to see
   */
  expose(frame, colors, spread) {
    if (frame.columns !== this.image.width || frame.rows !== this.image.height) {
      [this.canvas.width, this.canvas.height] = [frame.columns, frame.rows];
      this.image = new ImageData(frame.columns, frame.rows);
    }
    const palette = new Uint32Array(Uint8Array.from(colors.flatMap((color) => [...color, 255])).buffer);
    const pixels = new Uint32Array(this.image.data.buffer).fill(palette[0] ?? 0);
    if (spread > 1) {
      frame.forEach((sample, state) => {
        const across = Math.min(spread, frame.columns - (sample % frame.columns));
        for (let down = 0; down < spread; down++) {
          for (let right = 0; right < across; right++)
            pixels[sample + down * frame.columns + right] = palette[state] ?? 0;
        }
      });
    }
    frame.forEach((sample, state) => {
      pixels[sample] = palette[state] ?? 0;
    });
    this.canvas.getContext("2d", { alpha: false })?.putImageData(this.image, 0, 0);
    this.frame = frame;
  }
}
