/** With the year, since bans and the log reach far ahead and back. */
export function formatDate(time: string): string {
  return new Date(time).toLocaleString('en', {dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23'});
}

export function describeEnd(until: string | undefined): string {
  return until ? `until ${formatDate(until)}` : 'with no end';
}
