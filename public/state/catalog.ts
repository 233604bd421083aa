import {type ListEntry, sortServers} from '../../sdk/list/index.ts';
import {type Label, LABEL_FIELDS, LABELS} from '../../sdk/list/labels.ts';
import {differenceOf, resort} from './resort.ts';
import type {Order} from './view.ts';

const MAX_CHOICES = 250;
const collator = new Intl.Collator('en', {numeric: true});

export interface Totals {
  players: number;
  /** Offline servers are not counted, as in `history.json`. */
  servers: number;
}

/** The sorted list, its totals and its filters' choices, kept up to date from the entries that changed. */
export class Catalog {
  sorted: readonly ListEntry[] = [];
  readonly totals: Totals = {players: 0, servers: 0};
  readonly #tallies = new Map<Label | 'tags', Tally>();
  #servers: readonly ListEntry[] = [];
  #order: Order | undefined;

  update(servers: readonly ListEntry[], order: Order): void {
    if (order.by !== this.#order?.by || order.reverse !== this.#order.reverse)
      this.sorted = sortServers(this.sorted, order);
    const difference = differenceOf(this.#servers, servers);
    for (const server of difference.gone) this.#count(server, -1);
    for (const server of difference.added) this.#count(server, 1);
    this.sorted = resort(this.sorted, difference, order);
    this.#servers = servers;
    this.#order = order;
  }

  /** The commonest values of a field, alphabetically. The array stays the same until they differ. */
  choices(filter: Label | 'tags'): readonly string[] {
    return this.#tally(filter).choices;
  }

  #count(server: ListEntry, step: 1 | -1): void {
    for (const filter of LABELS) this.#tally(filter).count(server[LABEL_FIELDS[filter]], step);
    for (const tag of server.Tags ?? []) this.#tally('tags').count(tag, step);
    if (server.SQPStatus === 'offline') return;
    this.totals.servers += step;
    this.totals.players += step * (server.Players ?? 0);
  }

  #tally(filter: Label | 'tags'): Tally {
    let tally = this.#tallies.get(filter);
    if (!tally) this.#tallies.set(filter, (tally = new Tally()));
    return tally;
  }
}

class Tally {
  readonly #counts = new Map<string, number>();
  #choices: string[] | undefined;

  count(label: string | undefined, step: 1 | -1): void {
    if (!label) return;
    const before = this.#counts.get(label) ?? 0;
    const after = before + step;
    if (after === 0) this.#counts.delete(label);
    else this.#counts.set(label, after);
    if (before === 0 || after === 0) this.#choices = undefined;
  }

  get choices(): readonly string[] {
    return (this.#choices ??= [...this.#counts]
      .sort(([, a], [, b]) => b - a)
      .slice(0, MAX_CHOICES)
      .map(([label]) => label)
      .sort((a, b) => collator.compare(a, b)));
  }
}
