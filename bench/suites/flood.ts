import {startFleetMaster, USUAL_SIZE} from '../rig/fleet-master.ts';
import {megabytesOf} from '../rig/usage.ts';
import {heartbeatLoad} from '../rig/wrk.ts';

/** Measures new servers from a million addresses posting to a full list, under the default rate limit. */
export default async function (run) {
  const server = {heartbeatRatePerSecond: 5, heartbeatBurst: 20};
  const {master} = await startFleetMaster(run, {size: USUAL_SIZE, roles: ['api'], server});
  const body = {Port: 1, Name: 'flood', MaxPlayers: 8};
  const addresses = Array.from(
    {length: 1e6},
    (_, index) => `127.${100 + (index >> 16)}.${(index >> 8) & 255}.${index & 255}`,
  );
  let seconds = 0;
  for (let start = 0; start < addresses.length; ) {
    const load = heartbeatLoad(
      run,
      addresses.slice(start, start + 250_000).map((ip) => ({ip, body})),
    );
    start += Math.min(250_000, Math.round((await load(master.apiUrl, 'unlisted', 8)) * 8));
    seconds += 8;
  }
  const what = 'A million addresses';
  run.report({name: `${what}: refusals`, value: addresses.length / seconds, unit: 'a second'});
  run.report({
    name: `${what}: peak memory of the api`,
    value: megabytesOf(master.programs.api.child.pid, 'VmHWM'),
    unit: 'MB',
  });
}
