import {formatNumber} from './figures.ts';

const ROW = 22;
const TOP = 58;
const TARGET_X = 690;
const PER_DOUBLING = 56;
const WIDTH = 1000;

const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** An SVG with a bar for each figure that has a target: how many times better or worse than that it is. */
export function drawChart(figures, machine) {
  const rows = figures.filter(({target}) => target);
  const height = TOP + rows.length * ROW + 30;
  const bars = rows.map(({name, value, ratio = value, target, met}, index) => {
    const margin = target.atLeast ? ratio / target.atLeast : target.atMost / ratio;
    const length = Math.min(4, Math.max(-1.5, Math.log2(margin))) * PER_DOUBLING;
    const y = TOP + index * ROW;
    return `<text x="12" y="${y + 12}">${escape(name)}</text>
<rect x="${(TARGET_X + Math.min(0, length)).toFixed(1)}" y="${y}" width="${Math.max(1, Math.abs(length)).toFixed(1)}" height="15" fill="${met ? '#0f9d76' : '#d9480f'}"/>
<text x="${(TARGET_X + Math.max(0, length) + 6).toFixed(1)}" y="${y + 12}">${formatNumber(margin)}×</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="12" fill="#1b2130">
<rect width="${WIDTH}" height="${height}" fill="#fff"/>
<text x="12" y="26" font-size="16" font-weight="bold">Each figure against its target (log scale; to the right is better)</text>
<text x="${TARGET_X}" y="${TOP - 10}" text-anchor="middle">target</text>
${bars.join('\n')}
<path d="M${TARGET_X} ${TOP - 5}V${height - 30}" stroke="#1b2130"/>
<text x="12" y="${height - 10}" fill="#5b6478">${escape(machine)}</text>
</svg>
`;
}
