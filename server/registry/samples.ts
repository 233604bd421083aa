// The stored samples of the web page's chart.
import type {Sample} from '../../protocol/published.ts';
import type {ByGame} from '../../publisher/feed.ts';
import type {Session} from '../database/session.ts';

interface SampleRow {
  /** Empty for the root list. */
  game: string;
  sampleMs: number;
  players: number;
  servers: number;
}

/** Raises the stored samples of that time to these, drops those that are too old, and gives the rest, oldest first. */
export async function keepSamples(
  session: Session,
  samples: ByGame<Sample>,
  oldestSeconds: number,
): Promise<ByGame<Sample[]>> {
  const rows = await session.transaction((transaction) => {
    const keepExisting = transaction.driver.onConflict('sampleMs, game', ['sampleMs']);
    for (const [game = '', [seconds, players, servers]] of samples) {
      const key = [seconds * 1000, game];
      transaction.write(
        `INSERT INTO muster_samples (sampleMs, game, players, servers) VALUES ? ${keepExisting}`,
        [[...key, 0, 0]],
      );
      for (const [column, total] of Object.entries({players, servers})) {
        transaction.write(
          `UPDATE muster_samples SET ${column} = ? WHERE sampleMs = ? AND game = ? AND ${column} < ?`,
          total,
          ...key,
          total,
        );
      }
    }
    transaction.write('DELETE FROM muster_samples WHERE sampleMs < ?', oldestSeconds * 1000);
    return transaction.read<SampleRow>(
      'SELECT sampleMs, game, players, servers FROM muster_samples ORDER BY sampleMs',
    );
  });
  const byGame = Map.groupBy(rows, ({game}) => game || undefined);
  return new Map([...byGame].map(([game, own]) => [game, own.map(sampleOf)]));
}

function sampleOf({sampleMs, players, servers}: SampleRow): Sample {
  return [sampleMs / 1000, players, servers];
}

/** Deletes every game's samples that start between two times, and gives the number of such times. */
export function eraseSamples(session: Session, afterMs: number, beforeMs: number): Promise<number> {
  const inSpan = 'FROM muster_samples WHERE sampleMs > ? AND sampleMs < ?';
  return session.transaction(async (transaction) => {
    const samples = await transaction.read(`SELECT DISTINCT sampleMs ${inSpan}`, afterMs, beforeMs);
    transaction.write(`DELETE ${inSpan}`, afterMs, beforeMs);
    return samples.length;
  });
}
