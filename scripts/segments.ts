// Go's linker leaves every run of zeros out of a module's data, which it thus cuts into up to 100,000
// segments. Their headers compress far worse than the zeros would.

const headerBytes = 8;
const dataSection = 11;
const i32Const = 0x41;
const end = 0x0b;

class Reader {
  at = 0;

  constructor(readonly bytes: Buffer) {}

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  /** Reads a LEB128 number that is not negative. */
  number(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.bytes.readUInt8(this.at++);
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  sized(): Buffer {
    const size = this.number();
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }

  expect(...bytes: number[]): void {
    if (bytes.some((byte) => this.bytes[this.at++] !== byte))
      throw new Error("unexpected kind of data segment");
  }
}

/** Five bytes are a valid spelling of any 32-bit number, signed or not. */
const spell = (value: number) =>
  [0, 7, 14, 21, 28].map((shift) => ((value >>> shift) & 0x7f) | (shift < 28 ? 0x80 : 0));

function joined(section: Buffer): Buffer {
  const reader = new Reader(section);
  const segments = Array.from({ length: reader.number() }, () => {
    reader.expect(0, i32Const);
    const address = reader.number();
    reader.expect(end);
    return { address, data: reader.sized() };
  });
  const memory = Buffer.alloc(
    segments.reduce((top, { address, data }) => Math.max(top, address + data.length), 0),
  );
  for (const { address, data } of segments) data.copy(memory, address);
  return Buffer.concat([Buffer.from([1, 0, i32Const, 0, end, ...spell(memory.length)]), memory]);
}

/** Returns the module with the same initial memory in one segment. */
export function joinDataSegments(module: Buffer): Buffer {
  const reader = new Reader(module.subarray(headerBytes));
  const parts = [module.subarray(0, headerBytes)];
  while (!reader.isDone) {
    const id = reader.number();
    const section = id === dataSection ? joined(reader.sized()) : reader.sized();
    parts.push(Buffer.from([id, ...spell(section.length)]), section);
  }
  return Buffer.concat(parts);
}
