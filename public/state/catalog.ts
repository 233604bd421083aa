import {fold} from '../../sdk/list/fold.ts';
import {type ListEntry, sortServers} from '../../sdk/list/index.ts';
import {type Label, LABEL_FIELDS, LABELS} from '../../sdk/list/labels.ts';
import {differenceOf, resort} from './resort.ts';
import type {Order} from './view.ts';

const MAX_CHOICES = 250;
const EVERY_GAME = '';
const collator = new Intl.Collator('en', {numeric: true});

type Menu = Label | 'tags';

export interface Totals {
  players: number;
  servers: number;
}

/** Only online servers count, as in `history.json`: nothing vouches for the numbers that the others posted. */
export function totalsOf(servers: readonly ListEntry[]): Totals {
  const online = servers.filter(({SQPStatus}) => SQPStatus === 'online');
  return {servers: online.length, players: online.reduce((sum, {Players = 0}) => sum + Players, 0)};
}

/** The sorted list, its totals and its filters' choices, kept up to date from the entries that changed. */
export class Catalog {
  sorted: readonly ListEntry[] = [];
  readonly totals: Totals = {players: 0, servers: 0};
  readonly #talliesByGame = new Map<string, Partial<Record<Menu, Tally>>>();
  #servers: readonly ListEntry[] = [];
  #order: Order | undefined;

  update(servers: readonly ListEntry[], order: Order): void {
    if (order.by !== this.#order?.by || order.reverse !== this.#order.reverse)
      this.sorted = sortServers(this.sorted, order);
    const difference = differenceOf(this.#servers, servers);
    this.#count(difference.gone, -1);
    this.#count(difference.added, 1);
    this.sorted = resort(this.sorted, difference, order);
    this.#servers = servers;
    this.#order = order;
  }

  /** The commonest values of a field within a game, alphabetically. It is the same array until they differ. */
  choices(menu: Menu, game = EVERY_GAME): readonly string[] {
    return this.#tally(menu, fold(game)).choices;
  }

  #count(servers: ListEntry[], step: 1 | -1): void {
    for (const server of servers) {
      for (const game of new Set([EVERY_GAME, fold(server.Game ?? '')])) {
        for (const label of LABELS) this.#tally(label, game).count(server[LABEL_FIELDS[label]], step);
        for (const tag of server.Tags ?? []) this.#tally('tags', game).count(tag, step);
      }
    }
    const totals = totalsOf(servers);
    this.totals.servers += step * totals.servers;
    this.totals.players += step * totals.players;
  }

  #tally(menu: Menu, foldedGame: string): Tally {
    let tallies = this.#talliesByGame.get(foldedGame);
    if (!tallies) this.#talliesByGame.set(foldedGame, (tallies = {}));
    return (tallies[menu] ??= new Tally());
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
    return (this.#choices ??= this.#commonest().sort((a, b) => collator.compare(a, b)));
  }

  /** Spellings that a filter takes for the same are one choice, under the commonest of them. */
  #commonest(): string[] {
    const merged = new Map<string, [label: string, count: number]>();
    for (const [label, count] of commonestFirst(this.#counts)) {
      const [spelling, before] = merged.get(fold(label)) ?? [label, 0];
      merged.set(fold(label), [spelling, before + count]);
    }
    return commonestFirst(merged.values())
      .slice(0, MAX_CHOICES)
      .map(([label]) => label);
  }
}

function commonestFirst(counts: Iterable<[string, number]>): [string, number][] {
  return [...counts].sort(([, a], [, b]) => b - a);
}
