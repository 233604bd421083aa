import {type MemberKind, REPORT_INTERVAL_MS} from '../registry/members.ts';
import type {RoleContext} from './role.ts';

/** Keeps reporting to the database that this process is alive. `around` is called to make each report. */
export async function keepPresence(
  {name, registry, repeat, onStop}: RoleContext,
  kind: MemberKind,
  around: (report: () => Promise<void>) => Promise<void>,
): Promise<void> {
  const report = (): Promise<void> => around(() => registry.members.report(kind, name));
  await report();
  // If the database is down, the other processes notice that the reports have stopped.
  onStop(() => registry.members.leave(kind, name).catch(() => {}));
  repeat('presence', () => report().then(() => REPORT_INTERVAL_MS));
}
