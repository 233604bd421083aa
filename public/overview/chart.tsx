import type {JSX} from 'preact';
import {useState} from 'preact/hooks';
import {formatDuration, formatMoment, formatNumber} from '../parts/format.ts';

export interface Point {
  unixSeconds: number;
  value: number;
}

interface Period {
  label: string;
  seconds: number;
  /** The distance between samples. A longer one is a time when the master or the server was down, and stays blank. */
  stepSeconds: number;
}

interface Props {
  subject: string;
  /** Oldest first. */
  points: Point[];
  period: Period;
  /** The time at the right edge. */
  nowSeconds: number;
  /** That time is long past, so the axis gives its date. */
  isOutdated?: boolean;
}

/** The line keeps this share of the height free above its peak. */
const HEADROOM = 0.12;

export function Chart({subject, points, period, nowSeconds, isOutdated}: Props): JSX.Element {
  const [pointerShare, setPointerShare] = useState<number>();
  const peak = points.reduce((highest, {value}) => Math.max(highest, value), 0);
  const ageOf = (point: Point | undefined): number => nowSeconds - (point?.unixSeconds ?? nowSeconds);
  // A short history is stretched to the full width, so that it is not just a spike at the edge.
  const seconds = Math.max(60, ageOf(points[0]));
  const span = seconds < period.seconds - 2 * period.stepSeconds ? formatDuration(seconds) : period.label;
  const x = (point: Point): number => 100 - (100 * ageOf(point)) / seconds;
  const y = (point: Point): number => 100 - (100 * (1 - HEADROOM) * point.value) / Math.max(1, peak);
  const pointed =
    pointerShare === undefined ? undefined : nearest(points, (point) => x(point) - 100 * pointerShare);
  const marked = pointed ?? points.at(-1);

  let line = '';
  let area = '';
  for (const run of unbrokenRuns(points, period)) {
    const corners = run.map((point) => `${x(point).toFixed(2)} ${y(point).toFixed(2)}`);
    line += `M${corners.join('L')}h0`;
    area += `M${corners.join('L')}V100H${x(run[0]).toFixed(2)}Z`;
  }

  function follow({currentTarget, clientX}: JSX.TargetedPointerEvent<HTMLElement>): void {
    const {left, width} = currentTarget.getBoundingClientRect();
    setPointerShare((clientX - left) / width);
  }

  // A finger leaves as soon as it is lifted, which is when the value that it covered can be read.
  function leave({pointerType}: PointerEvent): void {
    if (pointerType !== 'touch') setPointerShare(undefined);
  }

  return (
    <div
      class="chart"
      role="img"
      aria-label={`${subject} over the last ${span}: at most ${formatNumber(peak)}`}
    >
      <p class="reading">
        {pointed ? formatMoment(pointed.unixSeconds * 1000) : 'Peak'}{' '}
        <b>{formatNumber(pointed?.value ?? peak)}</b>
      </p>
      <div class="plot" onPointerDown={follow} onPointerMove={follow} onPointerLeave={leave}>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          <path class="area" d={area} />
          <path class="curve" d={line} />
        </svg>
        {marked && <span class="dot" style={{left: `${x(marked)}%`, top: `${y(marked)}%`}} />}
      </div>
      <p class="axis">
        {isOutdated ? (
          <span>until {formatMoment(nowSeconds * 1000)}</span>
        ) : (
          <>
            <span>{span} ago</span>
            <span>now</span>
          </>
        )}
      </p>
    </div>
  );
}

function nearest(points: Point[], offset: (point: Point) => number): Point | undefined {
  return points.toSorted((a, b) => Math.abs(offset(a)) - Math.abs(offset(b)))[0];
}

function unbrokenRuns(points: Point[], {stepSeconds}: Period): [Point, ...Point[]][] {
  const runs: [Point, ...Point[]][] = [];
  let previousSeconds = -Infinity;
  for (const point of points) {
    if (point.unixSeconds - previousSeconds > 1.5 * stepSeconds) runs.push([point]);
    else runs.at(-1)?.push(point);
    previousSeconds = point.unixSeconds;
  }
  return runs;
}
