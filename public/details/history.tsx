import type {JSX} from 'preact';
import {useState} from 'preact/hooks';
import {type ServerHistory, STATUS_FOLDER} from '../../protocol/server-history.ts';
import {Chart} from '../overview/chart.tsx';
import {PeriodButtons, type PeriodName, PERIODS} from '../overview/periods.tsx';
import {Snippet} from '../parts/copy-button.tsx';
import {formatDuration} from '../parts/format.ts';
import type {HistoryAnswer} from '../state/server-history.ts';
import {writeView} from '../state/view.ts';
import {Section} from './side-sheet.tsx';

const PLACEHOLDERS = {
  loading: 'Loading…',
  unknown: 'The master has no history of this server.',
  failed: 'The master could not give the history. Still trying.',
};

export function History({answer}: {answer: HistoryAnswer}): JSX.Element {
  return (
    <Section heading="History">
      {typeof answer === 'string' ? <p class="hint">{PLACEHOLDERS[answer]}</p> : <Periods history={answer} />}
    </Section>
  );
}

function Periods({history}: {history: ServerHistory}): JSX.Element {
  const [span, setSpan] = useState<PeriodName>('Day');
  const {Uptime, WatchedSeconds, StepSeconds, Samples} = history[span];
  return (
    <div class="figure history">
      <PeriodButtons names={['Day', 'Week', 'Month']} chosen={span} onChoose={setSpan} />
      {Uptime !== undefined && (
        <p class="uptime">
          Uptime <b>{formatShare(Uptime)}</b> <small>of {formatDuration(WatchedSeconds)} watched</small>
        </p>
      )}
      {Samples.length === 0 ? (
        <p class="hint">No players have been recorded in the last {PERIODS[span].label}.</p>
      ) : (
        <Chart
          subject="Players"
          points={Samples.map(([unixSeconds, value]) => ({unixSeconds, value}))}
          period={{...PERIODS[span], stepSeconds: StepSeconds}}
          nowSeconds={Date.parse(history.GeneratedAt) / 1000}
        />
      )}
    </div>
  );
}

/** Rounds down, so that only a server that was never down shows 100%. */
function formatShare(share: number): string {
  return share.toLocaleString('en', {style: 'percent', maximumFractionDigits: 1, roundingMode: 'floor'});
}

/** The snippets hold no text of the server's, so nothing in them needs escaping. */
export function BadgeSnippets({id}: {id: string}): JSX.Element {
  const image = new URL(`${STATUS_FOLDER}/${id}.svg`, location.href).href;
  const link = new URL(writeView({server: id}), location.href).href;
  const snippets = {
    'BB-Code': `[url=${link}][img]${image}[/img][/url]`,
    Markdown: `[![Server status](${image})](${link})`,
    HTML: `<a href="${link}"><img src="${image}" alt="Server status"></a>`,
  };
  return (
    <details class="badge">
      <summary>A badge for a forum or a README</summary>
      <img src={image} alt="This server's badge" height="20" loading="lazy" />
      {Object.entries(snippets).map(([format, text]) => (
        <>
          <p class="hint">{format}</p>
          <Snippet text={text} label={`Copy the ${format}`} />
        </>
      ))}
    </details>
  );
}
