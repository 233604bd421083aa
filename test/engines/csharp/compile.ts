import {globSync} from 'node:fs';
import {join} from 'node:path';
import {start} from '../../helpers/process.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';

export const kitFolder = join(import.meta.dirname, '../../../engines/csharp');

/** Compiles a program together with the kit, and gives its command line. */
export async function compile(t, source) {
  const program = join(scratchDirectory(), 'Program.exe');
  const sources = [...globSync(join(kitFolder, 'Runtime/*/*.cs')), source];
  const options = ['-warnaserror', '-r:System.Net.Http', `-out:${program}`];
  const {code, stderr} = await start(t, 'mcs', [...options, ...sources]).ended;
  if (code !== 0) throw new Error(stderr);
  return ['mono', program];
}

export function compileDriver(t) {
  return compile(t, join(import.meta.dirname, 'Driver.cs'));
}
