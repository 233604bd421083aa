import {messageOf} from './errors.ts';

/** Why `JSON.parse` failed, without the excerpt that its own message holds, which could show a key. */
export function describeJsonError(error: unknown): string {
  const message = messageOf(error);
  if (message.includes('"')) return 'it holds text outside double quotes, or a stray comma';
  if (message.includes('after JSON'))
    return message.replace(/^.*after JSON/, 'a second value follows the first');
  return message.replace(' in JSON', '');
}
