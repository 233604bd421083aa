import type {Sample} from '../../protocol/published.ts';
import {SHOWN_COLUMNS, type ShownRow} from '../../publisher/entry.ts';
import type {Feed, FeedHead, FeedSink, Sighting} from '../../publisher/feed.ts';
import type {Session, Transaction} from '../database/session.ts';
import {Follower} from './follower.ts';
import {mastersOf} from './state.ts';

/** While its statistics lag behind a table that grew quickly, MariaDB would scan all of it for each page of IDs. */
const SELECT_SHOWN = `SELECT ${SHOWN_COLUMNS.join()} FROM muster_servers /*! FORCE INDEX (id) */
  WHERE id IN (?) AND hiddenMs = 0`;

/** The registry as a publisher sees it. */
export class ListFeed implements Feed {
  readonly #session: Session;
  readonly #follower: Follower;

  constructor(session: Session) {
    this.#session = session;
    this.#follower = new Follower(session, 'id');
  }

  async read(sink: FeedSink): Promise<FeedHead> {
    const state = await this.#follower.read({
      restart: () => sink.restart(),
      async take(transaction, touches) {
        const rows = await transaction.read<ShownRow>(
          SELECT_SHOWN,
          touches.map(([id]) => id),
        );
        const rowsById = Map.groupBy(rows, ({id}) => id);
        const changes = touches.map(([id, steps]) => ({
          id,
          rows: rowsById.get(id) ?? [],
          skippedStates: steps > 1,
        }));
        await sink.take(changes, (endpoints) => readDetails(transaction, endpoints));
      },
    });
    return {epoch: state.epoch, revision: state.revision, masters: mastersOf(state), nowMs: state.nowMs};
  }

  startOver(): void {
    this.#follower.startOver();
  }

  abandonEpoch(epoch: string): void {
    this.#follower.abandonEpoch(epoch);
  }

  seenSince(sinceMs: number): Promise<Sighting[]> {
    return this.#session.query('SELECT id, endpoint, seenMs FROM muster_servers WHERE seenMs >= ?', sinceMs);
  }

  async keepSample([seconds, players, servers]: Sample, oldestSeconds: number): Promise<Sample[]> {
    const rows = await this.#session.transaction((transaction) => {
      const sampleMs = seconds * 1000;
      const keepExisting = transaction.driver.onConflict('sampleMs', ['sampleMs']);
      transaction.write(`INSERT INTO muster_samples (sampleMs, players, servers) VALUES ? ${keepExisting}`, [
        [sampleMs, 0, 0],
      ]);
      for (const [column, total] of Object.entries({players, servers})) {
        transaction.write(
          `UPDATE muster_samples SET ${column} = ? WHERE sampleMs = ? AND ${column} < ?`,
          total,
          sampleMs,
          total,
        );
      }
      transaction.write('DELETE FROM muster_samples WHERE sampleMs < ?', oldestSeconds * 1000);
      return transaction.read<{sampleMs: number; players: number; servers: number}>(
        'SELECT sampleMs, players, servers FROM muster_samples ORDER BY sampleMs',
      );
    });
    return rows.map((row) => [row.sampleMs / 1000, row.players, row.servers]);
  }
}

async function readDetails(transaction: Transaction, endpoints: string[]): Promise<Map<string, string>> {
  const sql = 'SELECT endpoint, body FROM muster_details WHERE endpoint IN (?)';
  const rows = await transaction.read<{endpoint: string; body: string}>(sql, endpoints);
  return new Map(rows.map(({endpoint, body}) => [endpoint, body]));
}
