// A small strided array library: a typed array, seen through sizes, strides and an offset.

export const DTYPES = {
  uint8: Uint8Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

// An invalid call.
export class ShapeError extends Error {}

function demand(holds, message) {
  if (!holds) throw new ShapeError(message);
}

// Counts a negative index from the end.
function wrap(index, length) {
  demand(index >= -length && index < length, `${index} is out of range for ${length}`);
  return index < 0 ? index + length : index;
}

// A copy, with `count` items from `at` on replaced.
function spliced(list, at, count, ...items) {
  return [...list.slice(0, at), ...items, ...list.slice(at + count)];
}

export function rowMajor(sizes) {
  return sizes.map((_, dim) => sizes.slice(dim + 1).reduce((a, b) => a * Math.max(b, 1), 1));
}

export class Strided {
  constructor(data, sizes, strides = rowMajor(sizes), offset = 0) {
    Object.assign(this, { data, sizes, strides, offset });
  }

  get rank() {
    return this.sizes.length;
  }

  // Where each element lies, in row-major order.
  addresses() {
    if (this.sizes.includes(0)) return [];
    let addresses = [this.offset];
    this.sizes.forEach((size, dim) => {
      const along = (start) => Array.from({ length: size }, (_, i) => start + i * this.strides[dim]);
      addresses = addresses.flatMap(along);
    });
    return addresses;
  }

  toArray() {
    return this.addresses().map((address) => this.data[address]);
  }

  permute(dims) {
    const order = dims.map((dim) => wrap(dim, this.rank));
    demand(order.length === this.rank && new Set(order).size === this.rank, "not a permutation");
    const pick = (list) => order.map((dim) => list[dim]);
    return new Strided(this.data, pick(this.sizes), pick(this.strides), this.offset);
  }

  transpose(dim0, dim1) {
    const [a, b] = [wrap(dim0, this.rank), wrap(dim1, this.rank)];
    return this.permute(this.sizes.map((_, dim) => (dim === a ? b : dim === b ? a : dim)));
  }

  unsqueeze(dim) {
    const at = wrap(dim, this.rank + 1);
    const insert = (list) => spliced(list, at, 0, 1);
    return new Strided(this.data, insert(this.sizes), insert(this.strides), this.offset);
  }

  select(dim, index) {
    const at = wrap(dim, this.rank);
    const offset = this.offset + wrap(index, this.sizes[at]) * this.strides[at];
    const remove = (list) => spliced(list, at, 1);
    return new Strided(this.data, remove(this.sizes), remove(this.strides), offset);
  }

  slice(dim = 0, start = 0, end = Infinity, step = 1) {
    const at = wrap(dim, this.rank);
    demand(step > 0, "the step must be positive");
    const size = this.sizes[at];
    const clamp = (index) => Math.min(Math.max(index < 0 ? index + size : index, 0), size);
    const length = Math.ceil(Math.max(clamp(end) - clamp(start), 0) / step);
    const stride = this.strides[at] * (length > 1 ? step : 1);
    const offset = this.offset + clamp(start) * this.strides[at];
    const put = (list, item) => spliced(list, at, 1, item);
    return new Strided(this.data, put(this.sizes, length), put(this.strides, stride), offset);
  }

  clone() {
    return new Strided(this.data.constructor.from(this.toArray()), this.sizes);
  }
}
