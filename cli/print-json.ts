import {harmless} from '../protocol/text.ts';

/** Prints JSON in which characters that could control a terminal are escaped, as `JSON.stringify` does only for some. */
export function printJson(value: unknown, {oneLine = false} = {}): void {
  const escape = (character: string): string =>
    harmless(character) === character
      ? character
      : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const withBigInts = (_key: string, member: unknown): unknown =>
    typeof member === 'bigint' ? String(member) : member;
  console.log(JSON.stringify(value, withBigInts, oneLine ? 0 : 2).replace(/[^\n -~]/gu, escape));
}
