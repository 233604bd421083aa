import type {Session} from '../database/session.ts';

export type MemberKind = 'publisher' | 'checker' | 'master';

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
    const {nowMs} = this.#session.driver;
    const sql = `SELECT name, ${nowMs} - seenMs AS ageMs FROM muster_members WHERE kind = ? ORDER BY name`;
    const rows = await this.#session.query<{name: string; ageMs: number}>(sql, kind);
    // If the clock went back, as it can after a database failover, dead members would seem alive until it caught up.
    if (rows.some(({ageMs}) => ageMs <= -missingAfterMs)) {
      await this.#session.query(`DELETE FROM muster_members WHERE seenMs >= ${nowMs} + ?`, missingAfterMs);
    }
    return rows.filter(({ageMs}) => Math.abs(ageMs) < missingAfterMs).map(({name}) => name);
  }
}
