import type {Session} from '../database/session.ts';

export type MemberKind = 'publisher' | 'checker' | 'master' | 'noIPv4' | 'noIPv6';

export const REPORT_INTERVAL_MS = 2000;
const MISSING_AFTER_MS = 7000;
const FORGOTTEN_AFTER_MS = 24 * 60 * 60_000;

/** Records which publishers, checkers and second-tier masters are alive. */
export class Members {
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  async report(kind: MemberKind, name: string): Promise<void> {
    const {driver} = this.#session;
    const insert = `INSERT INTO muster_members (kind, name, seenMs) VALUES (?, ?, ${driver.nowMs})`;
    await this.#session.query(`${insert} ${driver.onConflict('kind, name', ['seenMs'])}`, kind, name);
  }

  /** Removes a member, and also any that crashed long ago. */
  async leave(kind: MemberKind, name: string): Promise<void> {
    const sql = `DELETE FROM muster_members WHERE (kind = ? AND name = ?) OR seenMs < ${this.#session.driver.nowMs} - ?`;
    await this.#session.query(sql, kind, name, FORGOTTEN_AFTER_MS);
  }

  /** Gives the names of the live members of one kind, sorted. */
  async alive(kind: MemberKind, missingAfterMs = MISSING_AFTER_MS): Promise<string[]> {
    return (await this.aliveByKind(missingAfterMs)).get(kind) ?? [];
  }

  async aliveByKind(missingAfterMs = MISSING_AFTER_MS): Promise<Map<MemberKind, string[]>> {
    const {nowMs} = this.#session.driver;
    const sql = `SELECT kind, name, ${nowMs} - seenMs AS ageMs FROM muster_members ORDER BY name`;
    const rows = await this.#session.query<{kind: MemberKind; name: string; ageMs: number}>(sql);
    // If the clock went back, as it can after a database failover, dead members would seem alive until it caught up.
    if (rows.some(({ageMs}) => ageMs <= -missingAfterMs)) {
      await this.#session.query(`DELETE FROM muster_members WHERE seenMs >= ${nowMs} + ?`, missingAfterMs);
    }
    const alive = rows.filter(({ageMs}) => Math.abs(ageMs) < missingAfterMs);
    const byKind = Map.groupBy(alive, ({kind}) => kind);
    return new Map([...byKind].map(([kind, members]) => [kind, members.map(({name}) => name)]));
  }
}
