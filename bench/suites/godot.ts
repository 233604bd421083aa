import {copyFileSync} from 'node:fs';
import {constants, setPriority} from 'node:os';
import {join} from 'node:path';
import {findOutsideProgram} from '../../scripts/outside-programs.js';
import {prepareProject} from '../../test/engines/godot/project.ts';
import {start} from '../../test/helpers/process.ts';
import {startFleetMaster, USUAL_SIZE} from '../rig/fleet-master.ts';
import {atRate} from '../rig/posting.ts';

const SCRIPT = 'godot_frames.gd';
const FRAME_MS = 16;
const CHANGES_PER_SECOND = 170;

export default async function (run) {
  if (!findOutsideProgram('godot'))
    return console.log('  Skipped, since Godot is missing. Run: node scripts/install-outside.js godot');
  const project = prepareProject();
  copyFileSync(join(import.meta.dirname, '../rig', SCRIPT), join(project.path, SCRIPT));
  const fields = {QueryProtocol: 'none'};
  const setup = {size: USUAL_SIZE, store: 'embedded', roles: ['api', 'publisher'], fields};
  const {master, fleet, post} = await startFleetMaster(run, setup);
  // A player's machine does not run the master too.
  for (const {child} of Object.values(master.programs))
    setPriority(child.pid, constants.priority.PRIORITY_LOW);

  const [command, ...args] = project.command(SCRIPT);
  const godot = start(run, command, [...args, master.url], {timeout: 120_000});
  let changes = 0;
  while (godot.child.exitCode === null && !godot.child.killed) {
    await atRate(CHANGES_PER_SECOND, 1, () => {
      const server = fleet[changes++ % USUAL_SIZE];
      return post(server, {Players: (server.body.Players + 1) % (server.body.MaxPlayers + 1)});
    });
  }

  const {count, longest} = JSON.parse((await godot.printed(/result (.*)/))[1]);
  if (count !== USUAL_SIZE) throw new Error(`The browser shows ${count} servers.\n${godot.stderr}`);
  const {bare, ...steps} = longest;
  const baseline = {name: 'HTTPRequest and JSON.parse_string', value: bare.heldMs};
  for (const [step, {heldMs}] of Object.entries(steps))
    run.report({name: `longest held frame: ${step}`, value: heldMs, unit: 'ms', baseline});
  for (const [name, key] of [
    ['Godot, longest held frame', 'heldMs'],
    ['Godot, longest frame with its waits for a core', 'wallMs'],
  ]) {
    const value = Math.max(...Object.values(steps).map((step) => step[key]));
    run.report({name, value, unit: 'ms', target: {atMost: FRAME_MS}});
  }
}
