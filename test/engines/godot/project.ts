import {execFileSync} from 'node:child_process';
import {cpSync, writeFileSync} from 'node:fs';
import {basename, join} from 'node:path';
import {outsideCommand} from '../../../scripts/outside-programs.js';
import {scratchDirectory} from '../../helpers/scratch.ts';

const KIT = join(import.meta.dirname, '../../../engines/godot');

/** Gives a program that starts Godot with scratch folders as its home, and names it in `$GODOT`. */
export function prepareGodot() {
  const home = scratchDirectory();
  const folders = ['DATA', 'CACHE', 'CONFIG'].map((kind) => `XDG_${kind}_HOME=${home}`);
  const words = [...folders, ...outsideCommand('godot')].map((word) => `'${word}'`);
  process.env.GODOT = join(home, 'start-godot');
  writeFileSync(process.env.GODOT, `#!/bin/sh\nexec env ${words.join(' ')} "$@"\n`, {mode: 0o755});
  return process.env.GODOT;
}

/** An imported copy of the kit's project, with the scripts of this folder. */
export function prepareProject() {
  const godot = prepareGodot();
  const path = scratchDirectory();
  cpSync(KIT, path, {recursive: true, filter: (source) => basename(source) !== '.godot'});
  cpSync(import.meta.dirname, path, {recursive: true});
  execFileSync(godot, ['--headless', '--path', path, '--import'], {stdio: 'pipe'});
  return {
    path,
    /** The command line that runs one of the project's scripts in place of the main scene. */
    command: (script) => [godot, '--headless', '--path', path, '--script', script, '--'],
  };
}
