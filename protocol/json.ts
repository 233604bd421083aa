import {messageOf} from '../common/errors.ts';

/** The text up to the first thing that JSON has no place for, such as a comment or the end of `[1,]`. */
const validStart = /^(?:\s+|"(?:[^"\\]+|\\.)*"?|[-+.\deE[\]{}]|true|false|null|[,:](?!\s*[,:\]}]))*[,:]?\s*/;

/**
 * `refuse` is told why the text is not JSON and on which line. It never gets the excerpt that `JSON.parse`
 * puts in some of its messages, because that could show an API key.
 */
export function parseJson(text: string, refuse: (cause: string) => Error): unknown {
  try {
    return /[:,[]\s*-?\d{16}/.test(text) ? JSON.parse(text, keepLongIntegers) : JSON.parse(text);
  } catch (error) {
    throw refuse(describeError(error, text));
  }
}

/** A 64-bit ID would silently lose its last digits as a number. As a bigint it is noticed and refused later. */
function keepLongIntegers(_key: string, value: unknown, context?: {source?: string}): unknown {
  const source = context?.source ?? '';
  return /^-?\d{16,}$/.test(source) && String(value) !== source ? BigInt(source) : value;
}

function describeError(error: unknown, text: string): string {
  if (text.trim() === '') return 'it is empty';
  const message = messageOf(error);
  if (!message.includes('"'))
    return message.replace(/^.*after JSON/, 'a second value follows the first').replace(' in JSON', '');
  const line = validStart.exec(text)?.[0].split('\n').length;
  return `line ${line} holds text outside double quotes, such as a comment or NaN, or there is a stray comma`;
}
