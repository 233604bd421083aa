import {FAMILIES, type Family} from '../checker/cut-off.ts';
import type {MemberKind, Members} from './members.ts';

/** A checker that is cut off goes on reporting as a checker, and also as a member of this kind. */
export const CUT_OFF_KINDS = {IPv4: 'noIPv4', IPv6: 'noIPv6'} as const satisfies Record<Family, MemberKind>;

/** The names of the live checkers. */
export interface Checkers {
  alive: string[];
  /** Those that can reach each IP family. */
  able: Record<Family, string[]>;
  /** The families that some checker cannot reach. */
  cutOff: Family[];
}

export async function findCheckers(members: Members): Promise<Checkers> {
  const all = await members.aliveByKind();
  const alive = all.get('checker') ?? [];
  const ableOver = (family: Family): string[] =>
    alive.filter((name) => !all.get(CUT_OFF_KINDS[family])?.includes(name));
  const able = {IPv4: ableOver('IPv4'), IPv6: ableOver('IPv6')};
  return {alive, able, cutOff: FAMILIES.filter((family) => able[family].length < alive.length)};
}
