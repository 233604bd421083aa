import {type MemberKind, REPORT_INTERVAL_MS} from '../registry/members.ts';
import type {RoleContext} from './role.ts';

/** Tells the database, now and from now on, that this process is alive. `report` wraps each telling. */
export async function keepPresence(
  {name, registry, repeat, onStop}: RoleContext,
  kind: MemberKind,
  around: (report: () => Promise<void>) => Promise<void>,
): Promise<void> {
  const report = (): Promise<void> => around(() => registry.members.report(kind, name));
  await report();
  // With the database down, the others notice our silence instead.
  onStop(() => registry.members.leave(kind, name).catch(() => {}));
  repeat('presence', () => report().then(() => REPORT_INTERVAL_MS));
}
