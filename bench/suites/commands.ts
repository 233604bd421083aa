import {musterPath} from '../../test/helpers/process.ts';
import {startFleetMaster} from '../rig/fleet-master.ts';
import {bareStart, timeNode} from '../rig/start-up.ts';

/** Whole runs against a small master, so that starting up is nearly all of the time. */
export default async function (run) {
  const {master, fleet} = await startFleetMaster(run, {size: 100, store: 'embedded'});
  const [{ip, body}] = fleet;
  const baseline = bareStart();
  const commands = [
    {args: ['--help'], atMost: 3},
    {args: ['list', master.url], atMost: 3},
    {args: ['query', `${ip}:${body.SQPPort}`], atMost: 3},
    {args: ['announce', '--master', master.url, '--port', String(body.Port), '--event', 'shutdown']},
    {args: ['nginx']},
    {args: ['key', 'list']},
    {args: ['ban', 'list']},
  ];
  for (const {args, atMost} of commands) {
    const value = timeNode([musterPath, ...args], {cwd: master.home});
    run.report({name: `muster ${args[0]}`, value, unit: 'ms', baseline, target: atMost && {atMost}});
  }
}
