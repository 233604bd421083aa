import {cpSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {prepareGodot} from '../engines/godot/project.ts';
import {startMaster} from '../helpers/master.ts';
import {start} from '../helpers/process.ts';
import {freePort, scratchDirectory} from '../helpers/scratch.ts';

const root = join(import.meta.dirname, '../..');

/** Acts as the player, in the guide's menu. */
const JOIN_FIRST_ROW = `
func _process(_delta: float) -> void:
	var table: Tree = get_child(0).get_node("%Table")
	if table.get_root().get_child_count() > 0:
		set_process(false)
		table.get_root().get_first_child().select(0)
		table.item_activated.emit()
		await multiplayer.connected_to_server
		print("joined")
`;

test("the guide's scripts list a server, browse and join it, from an empty project", async (t) => {
  const master = await startMaster(t);
  const project = scratchDirectory();
  writeFileSync(join(project, 'project.godot'), 'config_version=5\n');
  cpSync(join(root, 'engines/godot/addons/muster'), join(project, 'addons/muster'), {recursive: true});
  const program = prepareGodot();
  const godot = (...args) => start(t, program, ['--headless', '--path', project, ...args]);
  await godot('--import').ended;

  const guide = readFileSync(join(root, 'docs/godot.md'), 'utf8')
    .replaceAll('http://127.0.0.1:5001', master.url)
    .replaceAll('7777', String(await freePort()))
    // A search of the LAN would send broadcasts beyond this machine.
    .replace('add_child(browser)', 'browser.lan = false; $&');
  const [server, menu, list, ...untested] = guide.match(/(?<=^```gdscript\n).*?(?=^```$)/gms);
  t.deepEqual(untested, []);
  function runScene(name, code) {
    writeFileSync(join(project, `${name}.gd`), code);
    const script = `[ext_resource type="Script" path="res://${name}.gd" id="1"]`;
    const node = '[node name="Root" type="Node"]\nscript = ExtResource("1")';
    writeFileSync(join(project, `${name}.tscn`), `[gd_scene format=3]\n${script}\n${node}\n`);
    return godot(`${name}.tscn`);
  }

  const programs = [runScene('server', server)];
  await master.listed(([entry]) => entry.Name === 'Dockside' && entry.SQPStatus === 'online');
  programs.push(runScene('menu', menu + JOIN_FIRST_ROW), runScene('list', list));
  await programs[1].printed(/joined/);
  await programs[2].printed(/Dockside has 0 players/);
  t.is(programs.map(({stderr}) => stderr).join(''), '');
});
