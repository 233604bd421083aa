/**
 * Adds the ratio to the baseline, and whether that meets the target. With no baseline, the target applies to the
 * value itself.
 */
export function judge(figure) {
  const {value, baseline, target} = figure;
  const ratio = baseline && value / baseline.value;
  const judged = ratio ?? value;
  const met = target && judged >= (target.atLeast ?? -Infinity) && judged <= (target.atMost ?? Infinity);
  return {...figure, ratio, met};
}

export function formatNumber(number) {
  return number.toLocaleString('en-US', {maximumSignificantDigits: 3});
}

function describeTarget({atLeast, atMost}) {
  return atLeast === undefined ? `at most ${formatNumber(atMost)}` : `at least ${formatNumber(atLeast)}`;
}

export function describeFigure({name, value, unit, baseline, ratio, target, met}) {
  const comparison = baseline
    ? ` = ${formatNumber(ratio)} of ${baseline.name} (${formatNumber(baseline.value)})`
    : '';
  const verdict = target ? `; target ${describeTarget(target)}: ${met ? 'met' : 'MISSED'}` : '';
  return `${name}: ${formatNumber(value)} ${unit}${comparison}${verdict}`;
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}
