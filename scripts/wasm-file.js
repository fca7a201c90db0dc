// Reads and writes the few parts of a wasm file that split.js needs. The linker's sections are described in
// https://github.com/WebAssembly/tool-conventions/blob/main/Linking.md

/** @typedef {{ id: number, name: string, content: Uint8Array }} Section Only a custom section has a name. */
/** @typedef {{ start: number, end: number }} Range Bytes of a section's content. */
/** @typedef {{ name: string, index?: number, data?: Range & { address: number } }} Sym A function or a piece of data. */

const [CUSTOM, EXPORTS, CODE, DATA] = [0, 7, 10, 11];
const MAGIC = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
const SYMBOL_TABLE = 8;
const [FUNCTION_SYMBOL, DATA_SYMBOL, SECTION_SYMBOL] = [0, 1, 3];
const [UNDEFINED, EXPLICIT_NAME] = [0x10, 0x40];
const TYPE_RELOCATION = 6;
const WITH_ADDEND = [3, 4, 5, 8, 9, 11];
const [I32_CONST, END] = [0x41, 0x0b];

class Reader {
  at = 0;

  /** @param {Uint8Array} content */
  constructor(content) {
    this.content = content;
  }

  get isDone() {
    return this.at >= this.content.length;
  }

  /** @returns {number} */
  number() {
    const byte = this.content[this.at++];
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * this.number();
  }

  /** Skips bytes that start with their length. */
  range() {
    const length = this.number();
    return { start: this.at, end: (this.at += length) };
  }

  bytes() {
    const { start, end } = this.range();
    return this.content.subarray(start, end);
  }

  text() {
    return new TextDecoder().decode(this.bytes());
  }

  /** @template T @param {(reader: Reader) => T} item */
  list(item) {
    return Array.from({ length: this.number() }, () => item(this));
  }
}

/** A number as LEB128, whether that is read with a sign or without. @param {number} value @returns {number[]} */
const encoded = (value) => (value < 0x40 ? [value] : [0x80 | (value & 0x7f), ...encoded(value >>> 7)]);

/** @param {Uint8Array} bytes */
const withLength = (bytes) => Buffer.concat([Uint8Array.from(encoded(bytes.length)), bytes]);

/** @param {Uint8Array} wasm @returns {Section[]} */
export function sectionsOf(wasm) {
  const sections = [];
  for (const file = new Reader(wasm.subarray(MAGIC.length)); !file.isDone; ) {
    const [id, section] = [file.number(), new Reader(file.bytes())];
    const name = id === CUSTOM ? section.text() : "";
    sections.push({ id, name, content: section.content.subarray(section.at) });
  }
  return sections;
}

/** @param {Section[]} sections */
export function fileOf(sections) {
  const parts = sections.flatMap(({ id, name, content }) => [
    Uint8Array.of(id),
    withLength(id === CUSTOM ? Buffer.concat([withLength(Buffer.from(name)), content]) : content),
  ]);
  return Buffer.concat([MAGIC, ...parts]);
}

/** @param {Section[]} sections @param {number | string} key A section's id or name. */
function open(sections, key) {
  const section = sections.find(({ id, name }) => id === key || name === key);
  if (!section) throw new Error(`the wasm has no section ${key}`);
  return new Reader(section.content);
}

/** The indices of the exported functions. @param {Section[]} sections */
export function exportsOf(sections) {
  const exports = open(sections, EXPORTS).list((it) => ({ name: it.text(), kind: it.number(), index: it.number() }));
  return exports.filter(({ kind }) => kind === 0).map(({ index }) => index);
}

/** Each function's code, by its index. @param {Section[]} sections @param {number} imported How many come before. */
export function bodiesOf(sections, imported) {
  return open(sections, CODE)
    .list((it) => it.range())
    .map((range, at) => ({ ...range, index: imported + at }));
}

/** What the memory starts with. @param {Section[]} sections */
export function segmentsOf(sections) {
  return open(sections, DATA).list((it) => {
    const [memory, opcode, address] = [it.number(), it.number(), it.number(), it.number()];
    if (memory !== 0 || opcode !== I32_CONST) throw new Error("a data segment has no fixed address");
    const range = it.range();
    return { ...range, address, bytes: it.content.subarray(range.start, range.end) };
  });
}

/** @param {{ address: number, bytes: Uint8Array }[]} segments @returns {Section} */
export function dataSection(segments) {
  const parts = segments.flatMap(({ address, bytes }) => [Uint8Array.of(0, I32_CONST, ...encoded(address), END), withLength(bytes)]);
  return { id: DATA, name: "", content: Buffer.concat([Uint8Array.from(encoded(segments.length)), ...parts]) };
}

/** @param {Section[]} sections @returns {Sym[]} */
export function symbolsOf(sections) {
  const [linking, segments] = [open(sections, "linking"), segmentsOf(sections)];
  if (linking.number() !== 2) throw new Error("the linking section has a new version");
  while (linking.number() !== SYMBOL_TABLE) linking.range();
  return new Reader(linking.bytes()).list((it) => {
    const [kind, flags] = [it.number(), it.number()];
    if (kind === DATA_SYMBOL) {
      const name = it.text();
      if (flags & UNDEFINED) return { name };
      const [segment, offset, size] = [segments[it.number()], it.number(), it.number()];
      // What starts as zeros is not in the file.
      if (!segment) return { name };
      const start = segment.start + offset;
      return { name, data: { start, end: Math.min(start + size, segment.end), address: segment.address + offset } };
    }
    const index = it.number();
    const hasName = kind !== SECTION_SYMBOL && (!(flags & UNDEFINED) || flags & EXPLICIT_NAME);
    return { name: hasName ? it.text() : "", index: kind === FUNCTION_SYMBOL ? index : undefined };
  });
}

/** The symbol that is referred to at each offset of a section. @param {Section[]} sections @param {"CODE" | "DATA"} name */
export function referencesIn(sections, name) {
  const reader = open(sections, `reloc.${name}`);
  reader.number();
  const all = reader.list((it) => {
    const [type, offset, symbol] = [it.number(), it.number(), it.number()];
    if (WITH_ADDEND.includes(type)) it.number();
    return { type, offset, symbol };
  });
  return new Map(all.filter(({ type }) => type !== TYPE_RELOCATION).map(({ offset, symbol }) => [offset, symbol]));
}
