const numbers = new Intl.NumberFormat('en');
const countries = new Intl.DisplayNames('en', {type: 'region'});
const UNIT_SECONDS = Object.entries({day: 86_400, hour: 3600, minute: 60});

export function formatNumber(number: number): string {
  return numbers.format(number);
}

/** `1 server`, `1,024 servers` */
export function countOf(number: number, noun: string): string {
  return `${formatNumber(number)} ${noun}${number === 1 ? '' : 's'}`;
}

/** In the largest unit that fits twice, since `1 day` would be far off for 47 hours. */
export function formatDuration(seconds: number): string {
  const [unit, size] = UNIT_SECONDS.find(([, size]) => seconds >= 2 * size) ?? ['second', 1];
  return countOf(Math.max(0, Math.round(seconds / size)), unit);
}

export function formatMoment(unixMs: number): string {
  return new Date(unixMs).toLocaleString('en', {
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
}

export function countryName(code: string): string {
  return (isCountryCode(code) && countries.of(code)) || code;
}

/** The flag emoji, which Windows shows as the two letters. */
export function countryFlag(code: string): string {
  if (!isCountryCode(code)) return '';
  return String.fromCodePoint(...[...code].map((letter) => 0x1f1e6 + letter.charCodeAt(0) - 65));
}

function isCountryCode(code: string): boolean {
  return /^[A-Z]{2}$/.test(code);
}
