/**
 * Reads the body of an HTTP reply, and stops as soon as it is over `maxBytes`. `json` is `undefined` for a
 * body that is too large or is not JSON; `bytes` tells the two apart. A broken connection throws.
 */
export async function readJson(
  body: AsyncIterable<Uint8Array>,
  maxBytes: number,
): Promise<{json: unknown; bytes: number}> {
  const decoder = new TextDecoder();
  let text = '';
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > maxBytes) return {json: undefined, bytes};
    text += decoder.decode(chunk, {stream: true});
  }
  try {
    return {json: JSON.parse(text), bytes};
  } catch {
    return {json: undefined, bytes};
  }
}
