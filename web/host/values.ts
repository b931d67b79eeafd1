// Plain data, to and from a skulk_value.
import type { Engine } from "./engine.js";
import { ActorValue, SkulkError, type Value } from "./types.js";

const [NIL, BOOLEAN, INTEGER, NUMBER, STRING, ACTOR, TABLE] = [0, 1, 2, 3, 4, 5, 6];
const [LENGTH, PAYLOAD] = [4, 8];
export const VALUE_SIZE = 16;
const DEEPEST = 100;
const MOST_ENTRIES = 1 << 23; // more than fit in the largest value that Skulk takes

const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function refuse(message: string): never {
  throw new SkulkError("bad_argument", message);
}

function entriesOf(table: unknown): [unknown, unknown][] {
  if (Array.isArray(table)) return Array.from(table, (item, index) => [index + 1, item]);
  if (table instanceof Map) return [...table];
  const prototype = typeof table === "object" && Object.getPrototypeOf(table);
  if (prototype === null || prototype === Object.prototype) return Object.entries(table as object);
  return refuse(`a ${(table as object).constructor?.name ?? typeof table} is not plain data`);
}

/** The memory at `address` must be zeroed. */
export function writeValue(engine: Engine, address: number, root: unknown): void {
  let room = MOST_ENTRIES;
  const write = (at: number, value: unknown, depth: number) => {
    const point = (type: number, pointer: number, length: number) => {
      engine.setPointer(at, type);
      engine.setPointer(at + LENGTH, length);
      engine.setPointer(at + PAYLOAD, pointer);
    };
    if (value === undefined || value === null) {
      engine.setPointer(at, NIL);
    } else if (typeof value === "boolean") {
      point(BOOLEAN, Number(value), 0);
    } else if (typeof value === "number" && (!Number.isSafeInteger(value) || Object.is(value, -0))) {
      engine.setPointer(at, NUMBER);
      engine.view.setFloat64(at + PAYLOAD, value, true);
    } else if (typeof value === "number" || typeof value === "bigint" || value instanceof ActorValue) {
      const integer = BigInt(value instanceof ActorValue ? value.id : value);
      if (BigInt.asIntN(64, integer) !== integer) refuse(`${integer} does not fit in 64 bits`);
      engine.setPointer(at, value instanceof ActorValue ? ACTOR : INTEGER);
      engine.view.setBigInt64(at + PAYLOAD, integer, true);
    } else if (typeof value === "string" || value instanceof Uint8Array) {
      point(STRING, ...engine.bytes(value));
    } else {
      if (depth === DEEPEST) refuse(`plain data may be ${DEEPEST} deep at most, and cannot contain itself`);
      const entries = entriesOf(value).filter(([, item]) => item !== undefined && item !== null);
      room -= entries.length;
      if (room < 0) refuse("the value is too large");
      const first = engine.allocate(entries.length * 2 * VALUE_SIZE);
      point(TABLE, first, entries.length);
      for (const [index, part] of entries.flat().entries()) write(first + index * VALUE_SIZE, part, depth + 1);
    }
  };
  write(address, root, 0);
}

export function newValue(engine: Engine, value: unknown): number {
  if (value === undefined || value === null) return 0;
  const address = engine.allocate(VALUE_SIZE);
  writeValue(engine, address, value);
  return address;
}

function readString(bytes: Uint8Array): Value {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return bytes.slice();
  }
}

function readTable(engine: Engine, first: number, count: number): Value {
  const entries = Array.from({ length: count }, (_, index): [Value, Value] => {
    const at = first + index * 2 * VALUE_SIZE;
    return [readValue(engine, at), readValue(engine, at + VALUE_SIZE)];
  });
  if (entries.every(([key], index) => key === index + 1)) return entries.map(([, item]) => item);
  return entries.every(([key]) => typeof key === "string") ? Object.fromEntries(entries) : new Map(entries);
}

export function readValue(engine: Engine, address: number): Value {
  const payload = address + PAYLOAD;
  const [pointer, length] = [engine.readPointer(payload), engine.readPointer(address + LENGTH)];
  switch (engine.readPointer(address)) {
    case BOOLEAN:
      return engine.view.getUint8(payload) !== 0;
    case INTEGER: {
      const integer = engine.view.getBigInt64(payload, true);
      return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
    }
    case NUMBER:
      return engine.view.getFloat64(payload, true);
    case STRING:
      return readString(engine.native.HEAPU8.subarray(pointer, pointer + length));
    case ACTOR:
      return new ActorValue(engine.readId(payload));
    case TABLE:
      return readTable(engine, pointer, length);
    default:
      return undefined;
  }
}
