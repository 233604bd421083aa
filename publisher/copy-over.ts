/**
 * A copy of `bytes`, in the memory of an earlier copy if that fits. The garbage collector frees long-lived buffers
 * only after tens of megabytes of them have piled up.
 */
export function copyOver(earlier: Buffer | undefined, bytes: Buffer): Buffer {
  const memory = earlier?.buffer;
  const fits = memory && memory.byteLength >= bytes.length && memory.byteLength <= 2 * bytes.length;
  const copy = Buffer.from(fits ? memory : new ArrayBuffer(Math.ceil(bytes.length * 1.1)), 0, bytes.length);
  bytes.copy(copy);
  return copy;
}
