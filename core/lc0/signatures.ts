/** An Lc0 network's message starts with its magic number, 0x1c0, as field 1. */
const LC0_START = [0x0d, 0xc0, 0x01, 0x00, 0x00];

export function isLc0File(bytes: Uint8Array): boolean {
  return LC0_START.every((byte, at) => bytes[at] === byte);
}

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}
