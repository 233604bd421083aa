import type {Session} from '../database/session.ts';
import type {Edit} from './edit.ts';
import {Follower} from './follower.ts';
import type {ServerRow} from './rows.ts';

/** The checker's columns of one row. `targetStep` ties them to the protocol and port that were asked. */
export type CheckResult = Pick<ServerRow, 'endpoint' | 'targetStep' | 'status' | 'liveCounts'>;

export type TargetRow = CheckResult & Pick<ServerRow, 'target'>;

export interface TargetSink {
  restart(): void;
  /** With no row, the server is gone. */
  take(endpoint: string, row: TargetRow | undefined): void;
}

/** The registry as a checker sees it. */
export class TargetFeed {
  readonly #follower: Follower;

  constructor(session: Session) {
    this.#follower = new Follower(session, 'endpoint');
  }

  async read(sink: TargetSink): Promise<void> {
    await this.#follower.read({
      restart: () => sink.restart(),
      async take(transaction, touches) {
        const endpoints = touches.map(([endpoint]) => endpoint);
        const rows = await transaction.read<TargetRow>(
          `SELECT endpoint, target, targetStep, status, liveCounts FROM muster_servers
           WHERE endpoint IN (?) AND lifetime <> 'stopped'`,
          endpoints,
        );
        const byEndpoint = new Map(rows.map((row) => [row.endpoint, row]));
        for (const endpoint of endpoints) sink.take(endpoint, byEndpoint.get(endpoint));
      },
    });
  }
}

export function applyChecks(edit: Edit, results: CheckResult[]): void {
  for (const {endpoint, targetStep, status, liveCounts} of results) {
    const row = edit.get(endpoint);
    if (row?.targetStep !== targetStep || row.lifetime === 'stopped') continue;
    edit.put({...row, status, liveCounts, hiddenMs: status === 'online' ? 0 : row.hiddenMs});
  }
}
