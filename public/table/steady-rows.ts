import type {ListEntry} from '../../sdk/list/index.ts';

/** The servers whose rows the visitor is pointing at or has reached by keyboard. */
export function idsInUse(body: HTMLElement | null): string[] {
  // On a touch screen, the last thing that was tapped counts as hovered for ever.
  const states = matchMedia('(hover: hover)').matches
    ? ':hover, :has(:focus-visible)'
    : ':has(:focus-visible)';
  const rows = body?.querySelectorAll<HTMLElement>(`[data-id]:is(${states})`) ?? [];
  return [...rows].flatMap(({dataset}) => dataset.id ?? []);
}

/**
 * Arranges a live update so that little moves on the screen. `shift` is how many rows the window must scroll
 * to follow most of the rows `inView`. The servers of `heldIds` keep their places on the screen, whatever
 * the order says.
 */
export function steadyRows(
  before: readonly ListEntry[],
  after: readonly ListEntry[],
  heldIds: string[],
  inView: readonly ListEntry[] = [],
): {rows: readonly ListEntry[]; shift: number} {
  const held = [...new Set(heldIds)]
    .map((id) => ({index: before.findIndex(({ID}) => ID === id), server: after.find(({ID}) => ID === id)}))
    .flatMap(({index, server}) => (server && index >= 0 ? {index, server} : []))
    .sort((a, b) => a.index - b.index);
  const withoutHeld = (servers: readonly ListEntry[]): readonly ListEntry[] =>
    held.reduce((rest, {server}) => rest.filter(({ID}) => ID !== server.ID), servers);
  const [othersBefore, others] = [withoutHeld(before), withoutHeld(after)];

  const shifts = inView
    .filter((server) => others.includes(server))
    .map((server) => others.indexOf(server) - othersBefore.indexOf(server))
    .sort((a, b) => a - b);
  const shift = shifts[shifts.length >> 1] ?? 0;
  const rows = held.reduce(
    (rest, {index, server}) => rest.toSpliced(Math.max(0, index + shift), 0, server),
    others,
  );
  return {rows, shift};
}
