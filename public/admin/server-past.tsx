import type {JSX} from 'preact';
import {useEffect, useState} from 'preact/hooks';
import {type ServerHistory, STATUS_FOLDER} from '../../protocol/server-history.ts';
import {Chart} from '../overview/chart.tsx';
import {formatDuration} from '../parts/format.ts';

const WEEK_SECONDS = 7 * 86_400;

/** A server's last week, from the same file as its public status page. */
export function ServerPast({id}: {id: string}): JSX.Element {
  const [history, setHistory] = useState<ServerHistory | 'none'>();
  useEffect(() => {
    void fetch(`../${STATUS_FOLDER}/${id}.json`)
      .then(async (response) => (response.ok ? ((await response.json()) as ServerHistory) : 'none'))
      .then(setHistory, () => setHistory('none'));
  }, [id]);
  if (history === undefined) return <p class="hint">Loading…</p>;
  if (history === 'none') return <p class="hint">The master has no history of this server.</p>;

  const {Uptime, WatchedSeconds, PeakPlayers, StepSeconds, Samples} = history.Week;
  const points = Samples.map(([unixSeconds, value]) => ({unixSeconds, value}));
  return (
    <>
      <p>
        {Uptime === undefined
          ? 'It has not been watched in the last week.'
          : `Online for ${Math.round(100 * Uptime)}% of the last ${formatDuration(WatchedSeconds)}, with at most ${PeakPlayers} playing.`}
      </p>
      {points.length > 1 && (
        <div class="figure">
          <Chart
            subject="Players"
            points={points}
            period={{label: '7 days', seconds: WEEK_SECONDS, stepSeconds: StepSeconds}}
          />
        </div>
      )}
    </>
  );
}
