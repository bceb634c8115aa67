// The adapter for strided.mjs:  stridewise check -- node adapter.mjs
import { createInterface } from "node:readline";
import { DTYPES, ShapeError, Strided, rowMajor } from "./strided.mjs";

const OPS = {
  permute: (x, { dims }) => x.permute(dims),
  transpose: (x, { dim0, dim1 }) => x.transpose(dim0, dim1),
  unsqueeze: (x, { dim }) => x.unsqueeze(dim),
  select: (x, { dim, index }) => x.select(dim, index),
  slice: (x, { dim, start, end, step }) => x.slice(dim, start, end, step),
  clone: (x) => x.clone(),
};

const SPELT = { nan: NaN, inf: Infinity, "-inf": -Infinity };

// JSON.stringify would print NaN as null, -0 as 0, and 2 ** 60 as another integer.
function print(value) {
  if (Array.isArray(value)) return `[${value.map(print)}]`;
  if (value instanceof Object) {
    return `{${Object.entries(value).map(([key, item]) => `${print(key)}:${print(item)}`)}}`;
  }
  if (typeof value !== "number") return JSON.stringify(value);
  const spelt = Object.keys(SPELT).find((name) => Object.is(SPELT[name], value));
  if (spelt) return print(spelt);
  if (Object.is(value, -0)) return "-0.0";
  return Number.isSafeInteger(value) ? String(value) : value.toExponential();
}

function build({ dtype = "float32", sizes, strides = rowMajor(sizes), offset = 0, ...given }) {
  const last = sizes.reduce((sum, size, dim) => sum + (size - 1) * strides[dim], offset);
  const length = given.storage ?? (sizes.includes(0) ? 0 : last + 1);
  const elements =
    given.data?.map((element) => SPELT[element] ?? element) ??
    Array.from({ length }, (_, i) => ((given.first ?? 1) + i) % 127);
  return new Strided(DTYPES[dtype].from(elements), sizes, strides, offset);
}

function run(step, tensors) {
  if (!tensors.has(step.self)) return { kind: "skipped" };
  if (step.memory_format) return { kind: "unsupported", reason: "no memory formats" };
  let result;
  try {
    result = OPS[step.op](tensors.get(step.self), step);
  } catch (error) {
    const kind = error instanceof ShapeError ? "error" : "adapter_error";
    return { kind, type: "RuntimeError", message: error.message };
  }
  const { data, sizes, strides, offset } = result;
  const dtype = Object.keys(DTYPES).find((name) => data instanceof DTYPES[name]);
  const aliases = [...tensors.keys()].find((name) => tensors.get(name).data === data) ?? null;
  if (step.name) tensors.set(step.name, result);
  return { kind: "dense", dtype, sizes, strides, offset, aliases, values: result.toArray() };
}

function answer({ id, inputs = {}, steps }) {
  const numbers = Object.values(inputs).flatMap((x) => [x.sizes, x.strides ?? [], x.offset ?? 0]);
  if (!numbers.flat().every(Number.isSafeInteger)) {
    return { id, unsupported: "a JavaScript number holds only 53 bits" };
  }
  const tensors = new Map(Object.entries(inputs).map(([name, given]) => [name, build(given)]));
  const entries = steps.map((step) => run(step, tensors));
  const storages = Object.keys(inputs).map((name) => [name, [...tensors.get(name).data]]);
  return { id, steps: entries, storages: Object.fromEntries(storages) };
}

console.log(
  print({
    protocol: 1,
    name: "strided.mjs",
    version: "1",
    ops: Object.keys(OPS),
    dtypes: Object.keys(DTYPES),
    aspects: ["values", "aliasing", "strides", "refusals"],
    profile: "universal",
  }),
);
for await (const line of createInterface({ input: process.stdin })) {
  const text = line.trim(); // Which also drops a byte-order mark.
  if (!text) continue;
  // Waits for the write, so that a crash in the next case is not blamed on this one.
  await new Promise((written) => process.stdout.write(`${print(answer(JSON.parse(text)))}\n`, written));
}
