import {randomInt} from 'node:crypto';
import {Announcer} from '../../sdk/announcer/announcer.ts';
import type {AnnouncerOptions} from '../../sdk/announcer/options.ts';
import {QueryHost} from '../../sdk/host/host.ts';
import {ServerStatus} from '../../sdk/status.ts';
import {GAMES} from './catalog.ts';
import {pick} from './chance.ts';
import {Match} from './match.ts';
import {inventProfile} from './profile.ts';

const ANNOUNCED_PROTOCOLS = ['dqp', 'a2s', 'dqp', 'sqp', 'dqp', 'ping'] as const;

/** Starts the `index`th server of the demo, and gives the function that stops it. */
export async function startSimulatedServer(
  index: number,
  port: number,
  options: AnnouncerOptions,
): Promise<() => Promise<void>> {
  const game = pick(GAMES);
  const profile = inventProfile(game);
  const match = new Match(game, profile.MaxPlayers);
  const QueryProtocol = ANNOUNCED_PROTOCOLS[index % ANNOUNCED_PROTOCOLS.length];
  const status = new ServerStatus({...profile, Port: port, QueryProtocol});
  const host = await QueryHost.start(status, {
    address: options.address,
    port: 0,
    webSocket: true,
    lan: false,
  });
  const announcer = new Announcer(status, options);
  announcer.mapLoaded(match.facts);

  function play(): void {
    if (match.isOver) {
      announcer.mapEnded({PlayersLastRound: match.nextRound()});
      announcer.mapLoaded(match.facts);
    } else {
      match.play();
      status.update(match.facts);
    }
  }
  const timer = setInterval(play, randomInt(2000, 4000));

  return async () => {
    clearInterval(timer);
    await announcer.shutdown();
    await host.close();
  };
}
