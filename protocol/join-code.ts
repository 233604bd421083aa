/** These leave out 0, 1, I, L and O, which people mistake for each other. */
export const JOIN_CODE_ALPHABET = '23456789ABCDEFGHJKMNPQRSTUVWXYZ';
export const JOIN_CODE_LENGTH = 8;

/** A join code as a player typed it, in its one spelling; nothing if it cannot be one. */
export function normalizeJoinCode(typed: string): string | undefined {
  const code = typed.replace(/[\s\p{Pd}]/gu, '').toUpperCase();
  return code.length === JOIN_CODE_LENGTH && /^[A-Z\d]+$/.test(code) ? code : undefined;
}
