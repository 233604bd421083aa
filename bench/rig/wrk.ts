import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {MAX_BATCH_SIZE} from '../../protocol/batch.ts';
import {start} from '../../test/helpers/process.ts';
import {scratchDirectory} from '../../test/helpers/scratch.ts';

const script = fileURLToPath(new URL('heartbeats.lua', import.meta.url));

/** Returns requests per second. Throws unless every reply is a success or, with `areRefused`, a refusal. */
export async function wrk(run, args, {seconds = 4, connections = 256, areRefused = false} = {}) {
  const flags = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout=10s'];
  const {stdout, stderr} = await start(run, 'wrk', [...flags, ...args]).ended;
  const count = (pattern) => Number(pattern.exec(stdout)?.[1] ?? 0);
  const requests = count(/(\d+) requests in/);
  if (requests === 0 || count(/Non-2xx or 3xx responses: (\d+)/) !== (areRefused ? requests : 0)) {
    throw new Error(`wrk got other replies than expected:\n${stdout}${stderr}`);
  }
  return count(/Requests\/sec: +([\d.]+)/);
}

/** Returns the function that measures posts of a fleet to a URL, `changed`, `unchanged`, `refused` as invalid, or `unlisted` for lack of room. */
export function heartbeatLoad(run, fleet) {
  const file = join(scratchDirectory(), 'fleet');
  const lines = fleet.map(
    ({ip, body}) =>
      `${ip} ${body.MaxPlayers} ${JSON.stringify({...body, Players: undefined}).slice(0, -1)}\n`,
  );
  writeFileSync(file, lines.join(''));
  return (url, kind, seconds) =>
    wrk(run, ['-s', script, url, '--', file, kind], {
      seconds,
      areRefused: kind === 'refused' || kind === 'unlisted',
    });
}

/** Returns the function that measures statuses a second, posted in `batches`. Each server changes in every third round. */
export function batchLoad(run, batches) {
  const file = join(scratchDirectory(), 'batches');
  const lines = [0, 1, 2, 3, 4, 5].flatMap((round) =>
    batches.map(({ip, bodies}) => {
      const batch = bodies.map((body, index) => ({...body, Players: Math.floor((round + index) / 3) % 2}));
      return `${ip} ${JSON.stringify(batch)}\n`;
    }),
  );
  writeFileSync(file, lines.join(''));
  const batchScript = fileURLToPath(new URL('batches.lua', import.meta.url));
  return async (url, seconds) =>
    MAX_BATCH_SIZE * (await wrk(run, ['-s', batchScript, url, '--', file], {seconds, connections: 32}));
}
