import {withoutColorCodes} from '../../protocol/color-codes.ts';

/** The target that bans this very name. A star in the name must not become a wildcard for any text. */
export function nameTarget(name: string): string {
  return `name:${withoutColorCodes(name).replaceAll('*', '?')}`;
}
