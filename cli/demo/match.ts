import {randomInt} from 'node:crypto';
import type {StatusPlayer} from '../../sdk/query-facts.ts';
import type {StatusFacts} from '../../sdk/status.ts';
import {type DemoGame, NICKNAMES} from './catalog.ts';
import {chance, pick} from './chance.ts';

type Player = StatusPlayer & {score: number};

/** The play on a simulated server: people come and go and score, and the map changes. */
export class Match {
  readonly #game: DemoGame;
  readonly #slots: number;
  readonly #bots: Player[];
  readonly #people: Player[];
  /** The number of players that this server drifts towards. */
  readonly #crowd: number;
  #map: string;
  #round = randomInt(1, 9);
  #endsAtMs = Date.now() + randomInt(10_000, 240_000);

  constructor(game: DemoGame, slots: number) {
    this.#game = game;
    this.#slots = slots;
    this.#map = pick(game.maps);
    this.#crowd = chance(0.15) ? 0 : Math.min(slots, randomInt(1, Math.ceil(slots * 1.2)));
    this.#people = Array.from({length: this.#crowd}, () => inventPlayer(randomInt(3600)));
    this.#bots = Array.from({length: chance(0.2) ? randomInt(2, 6) : 0}, (_, index) => ({
      name: `Bot ${index + 1}`,
      score: randomInt(10),
      joinedAtMs: Date.now(),
      bot: true,
    }));
  }

  get isOver(): boolean {
    return Date.now() >= this.#endsAtMs;
  }

  get facts(): StatusFacts {
    const {teams} = this.#game;
    const playerList = [...this.#people, ...this.#bots].slice(0, this.#slots);
    const sizeOf = (team: number): number => Math.ceil((playerList.length - team) / teams.length);
    return {
      Map: this.#map,
      playerList,
      teams: Object.fromEntries(teams.map((name, team) => [name, {players: Math.max(0, sizeOf(team))}])),
      gameState: {
        round: this.#round,
        minutesLeft: Math.max(0, Math.ceil((this.#endsAtMs - Date.now()) / 60_000)),
      },
    };
  }

  play(): void {
    const people = this.#people;
    if (chance(0.25)) {
      const joins = chance(people.length < this.#crowd ? 0.8 : people.length === 0 ? 0.03 : 0.3);
      if (joins && people.length < this.#slots) people.push(inventPlayer(0));
      else if (!joins && people.length > 0) people.splice(randomInt(people.length), 1);
    }
    for (const player of [...people, ...this.#bots]) if (chance(0.15)) player.score += randomInt(1, 4);
  }

  /** Returns how many people finished the round. */
  nextRound(): number {
    this.#map = pick(this.#game.maps.filter((map) => map !== this.#map));
    this.#round++;
    this.#endsAtMs = Date.now() + randomInt(120_000, 300_000);
    for (const player of [...this.#people, ...this.#bots]) player.score = 0;
    return this.#people.length;
  }
}

function inventPlayer(playedSeconds: number): Player {
  return {
    name: pick(NICKNAMES) + (chance(0.6) ? randomInt(2, 100) : ''),
    score: randomInt(1 + Math.min(40, playedSeconds)),
    joinedAtMs: Date.now() - playedSeconds * 1000,
    pingMs: randomInt(8, 120),
  };
}
