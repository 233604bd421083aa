import {musterPath} from '../../test/helpers/process.ts';
import {scriptedMaster} from '../../test/helpers/scripted-master.ts';
import {startFleetMaster} from '../rig/fleet-master.ts';
import {bareStart, timeNode} from '../rig/start-up.ts';

/** Runs against a small master, so that starting up is most of the time. */
export default async function (run) {
  const {master, fleet} = await startFleetMaster(run, {size: 100, store: 'embedded'});
  const [{ip, body}] = fleet;
  const list = (await master.get('/list.json')).bytes;
  const timed = await scriptedMaster(run);
  let askedAtMs;
  timed.answer = (response) => {
    askedAtMs = performance.now();
    response.end(list);
  };

  const baseline = await bareStart();
  const commands = [
    {args: ['--help']},
    {args: ['list', timed.url], note: ', until it asks', stoppedAtMs: () => askedAtMs},
    {args: ['list', master.url], note: ', until it has printed 100 servers'},
    {args: ['query', `${ip}:${body.SQPPort}`]},
    {args: ['announce', '--master', master.url, '--port', String(body.Port), '--event', 'shutdown']},
    {args: ['lan', '--network', '127.0.0.1/32', '--sweep', '0', '--wait', '0']},
    {args: ['init', 'service']},
    {args: ['doctor']},
    {args: ['nginx']},
    {args: ['key', 'list']},
    {args: ['ban', 'list']},
  ];
  for (const {args, note = '', stoppedAtMs} of commands) {
    const value = await timeNode([musterPath, ...args], {cwd: master.home, stoppedAtMs});
    run.report({name: `muster ${args[0]}${note}`, value, unit: 'ms', baseline});
  }
}
