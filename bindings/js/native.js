// Calls the functions of loftworks.h, copying arrays and text in and out of the module's memory.

export class LoftworksError extends Error {
  name = "LoftworksError";
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();
let exports;

async function readInNode(url) {
  // The name is in a variable so that bundlers for browsers leave it alone.
  const files = "node:fs/promises";
  return (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)).readFile(url);
}

export async function start(source) {
  if (source === undefined) {
    const url = new URL("loftworks.wasm", import.meta.url);
    source = url.protocol === "file:" ? await readInNode(url) : await fetch(url);
  }
  const code = source instanceof Response ? await source.arrayBuffer() : source;
  const { instance } = await WebAssembly.instantiate(code);
  exports ??= instance.exports;
}

/** It is another after each restart, when handles count from 1 again. */
export const runningModule = () => exports;

/** An argument that the call writes to. */
export class Out {
  constructor(array) {
    this.array = array;
  }
}

const bytesIn = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

const shown = (value) => (typeof value === "string" ? JSON.stringify(value) : String(value));

/** WebAssembly would round a fraction, or wrap a large number, with no word. */
function whole(number) {
  if (number !== (number | 0)) throw new TypeError(`${shown(number)} is not a whole number of 32 bits`);
  return number;
}

/** Text is passed by its address, which any number would pass for. */
export function text(value) {
  if (typeof value !== "string") throw new TypeError(`${shown(value)} is not a text`);
  if (value.includes("\0")) throw new TypeError("a text holds a zero character");
  return encoder.encode(`${value}\0`);
}

export const optionalText = (value) => (value === undefined || value === null ? 0 : text(value));

export function bytes(value) {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!ArrayBuffer.isView(value)) throw new TypeError(`${shown(value)} is not an array of bytes`);
  return bytesIn(value);
}

export function numbers(values, length) {
  if (values.length !== length) throw new TypeError(`[${values}] is not ${length} numbers`);
  return Int32Array.from(values, whole);
}

export function seedOf(seed) {
  const wide = BigInt(seed);
  if (wide !== BigInt.asUintN(64, wide)) throw new TypeError(`a seed is from 0 to 2^64 - 1, not ${seed}`);
  return wide;
}

export function call(name, ...parameters) {
  if (!exports) throw new LoftworksError("call `await start()` first");
  const borrowed = [];
  const lend = (array, isOut) => {
    const address = exports.allocate(array.byteLength) >>> 0;
    if (address === 0) throw new LoftworksError("there is no more memory");
    borrowed.push({ address, array, isOut });
    if (!isOut) new Uint8Array(exports.memory.buffer).set(bytesIn(array), address);
    return address;
  };
  const passed = (value) => {
    if (typeof value === "bigint") return value;
    if (value instanceof Out) return lend(value.array, true);
    if (ArrayBuffer.isView(value)) return lend(value, false);
    return whole(value);
  };
  try {
    const result = exports[name](...parameters.map(passed));
    if (result < 0) {
      throw new LoftworksError(decoder.decode(rows(Uint8Array, 1, 0, (out, room) => call("lw_error", out, room))));
    }
    for (const { address, array, isOut } of borrowed) {
      if (isOut) bytesIn(array).set(new Uint8Array(exports.memory.buffer, address, array.byteLength));
    }
    return result;
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    // A panic cannot be caught inside the module, and may leave it locked.
    exports = undefined;
    throw new LoftworksError("a fault in Loftworks, or no more memory: call `start` and load everything again", { cause: error });
  } finally {
    for (const { address, array } of borrowed) exports?.release(address, array.byteLength);
  }
}

/** Asks with room for a guess, and again if there were more rows. */
export function rows(Type, width, guess, read) {
  const array = new Type(guess * width);
  const count = read(new Out(array), guess);
  return count > guess ? rows(Type, width, count, read) : array.subarray(0, count * width);
}

/** Frees the answer. */
export function bytesOf(answer) {
  try {
    return rows(Uint8Array, 1, 0, (out, room) => call("lw_read_bytes", answer, out, room));
  } finally {
    call("lw_free", answer);
  }
}

export const textOf = (answer) => decoder.decode(bytesOf(answer));
export const jsonOf = (answer) => JSON.parse(textOf(answer));
export const memorySize = () => exports.memory.buffer.byteLength;
