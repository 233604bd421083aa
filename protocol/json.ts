import {messageOf} from '../common/errors.ts';

/**
 * `refuse` is told why the text is not JSON and on which line, without the excerpt that `JSON.parse` puts in
 * its own message, which could show a key.
 */
export function parseJson(text: string, refuse: (cause: string) => Error): unknown {
  try {
    return /[:,[]\s*-?\d{16}/.test(text) ? JSON.parse(text, keepLongIntegers) : JSON.parse(text);
  } catch (error) {
    throw refuse(describeError(error, text));
  }
}

/** A 64-bit id would lose its last digits unnoticed; as a bigint it is refused where it would be published. */
function keepLongIntegers(_key: string, value: unknown, context?: {source?: string}): unknown {
  const source = context?.source ?? '';
  return /^-?\d{16,}$/.test(source) && String(value) !== source ? BigInt(source) : value;
}

function describeError(error: unknown, text: string): string {
  if (text.trim() === '') return 'it is empty';
  if (isStrayToken(error))
    return `line ${lineOfStrayToken(text)} holds text outside double quotes, such as a comment or NaN, or there is a stray comma`;
  return messageOf(error)
    .replace(/^.*after JSON/, 'a second value follows the first')
    .replace(' in JSON', '');
}

/** The one kind of message that has an excerpt in place of a line. */
function isStrayToken(error: unknown): boolean {
  return messageOf(error).includes('"');
}

/** Bisects for the fewest lines that fail in the same way. */
function lineOfStrayToken(text: string): number {
  const ends = Array.from(text.matchAll(/\n/g), ({index}) => index + 1);
  let [low, high] = [0, ends.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (hasStrayToken(text.slice(0, ends[middle]))) high = middle;
    else low = middle + 1;
  }
  return low + 1;
}

function hasStrayToken(text: string): boolean {
  try {
    JSON.parse(text);
    return false;
  } catch (error) {
    return isStrayToken(error);
  }
}
