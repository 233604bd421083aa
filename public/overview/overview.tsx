import type {JSX} from 'preact';
import {useState} from 'preact/hooks';
import {formatNumber} from '../parts/format.ts';
import type {Totals} from '../state/catalog.ts';
import {useHistory} from '../state/published-files.ts';
import {Chart, type Point} from './chart.tsx';
import {PeriodButtons, PERIODS} from './periods.tsx';

const STEP_SECONDS = {Day: 300, Week: 3600};

const FIGURES = [
  {total: 'players', subject: 'Players', position: 1},
  {total: 'servers', subject: 'Servers', position: 2},
] as const;

interface Props {
  master: string;
  /** Missing while there is no list. */
  totals: Totals | undefined;
  isOutdated: boolean;
}

/** Shows nothing on a master that has not had a server online lately. */
export function Overview({master, totals, isOutdated}: Props): JSX.Element | null {
  const [span, setSpan] = useState<keyof typeof STEP_SECONDS>('Day');
  const history = useHistory(master);
  const period = {...PERIODS[span], stepSeconds: STEP_SECONDS[span]};
  // The master's clock gives the present, since the visitor's clock may be wrong.
  const nowSeconds = (Date.parse(history.GeneratedAt) || Date.now()) / 1000;
  const samples = history[span].filter(
    ([seconds]) => seconds <= nowSeconds && seconds >= nowSeconds - period.seconds,
  );
  if (!totals?.servers && history.Week.every(([, , servers]) => servers === 0)) return null;

  return (
    <section class="card overview" aria-label="Activity">
      {FIGURES.map(({total, subject, position}) => {
        const points = samples.map((sample): Point => ({unixSeconds: sample[0], value: sample[position]}));
        if (totals) points.push({unixSeconds: nowSeconds, value: totals[total]});
        return (
          <div class={`figure of-${total}`}>
            <p class="total">
              <span>
                {subject} {isOutdated ? 'then' : 'online'}
              </span>{' '}
              <b>{totals ? formatNumber(totals[total]) : '–'}</b>
            </p>
            <Chart {...{subject, points, period, nowSeconds, isOutdated}} />
          </div>
        );
      })}
      <PeriodButtons names={['Day', 'Week']} chosen={span} onChoose={setSpan} />
    </section>
  );
}
