/** `^1` is Quake 3's, `^xF00` is Xonotic's, and `§a` is Minecraft's. */
const colorCode = /\^(?:\d|x[\da-f]{3})|§[\da-z]/gi;

/** A name as players see it in the game. One that is nothing but colour codes is left as it is. */
export function withoutColorCodes(text: string): string {
  const plain = text.replace(colorCode, '');
  return plain.trim() === '' ? text : plain;
}
