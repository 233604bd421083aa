// The stored samples of the web page's chart.
import type {Sample} from '../../protocol/published.ts';
import type {Session} from '../database/session.ts';

/** Raises the stored sample of that time to this one, drops those that are too old, and gives the rest, oldest first. */
export async function keepSample(
  session: Session,
  [seconds, players, servers]: Sample,
  oldestSeconds: number,
): Promise<Sample[]> {
  const rows = await session.transaction((transaction) => {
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

/** Deletes the samples that start between two times, and gives their number. */
export function eraseSamples(session: Session, afterMs: number, beforeMs: number): Promise<number> {
  const inSpan = 'FROM muster_samples WHERE sampleMs > ? AND sampleMs < ?';
  return session.transaction(async (transaction) => {
    const samples = await transaction.read(`SELECT sampleMs ${inSpan}`, afterMs, beforeMs);
    transaction.write(`DELETE ${inSpan}`, afterMs, beforeMs);
    return samples.length;
  });
}
