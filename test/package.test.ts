import {execFileSync} from 'node:child_process';
import {cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import test from 'ava';
import {start} from './helpers/process.ts';
import {freePort, scratchDirectory} from './helpers/scratch.ts';

test('the packed files serve outside the checkout, with only the runtime dependencies', async (t) => {
  const folder = scratchDirectory();
  const manifest = JSON.parse(readFileSync('package.json'));
  // npm pack would run the build again, under the other tests' feet.
  const source = join(folder, 'source');
  mkdirSync(source);
  for (const name of manifest.files.filter(existsSync)) cpSync(name, join(source, name), {recursive: true});
  writeFileSync(join(source, 'package.json'), JSON.stringify({...manifest, scripts: {}}));
  const tarball = execFileSync('npm', ['pack', '--silent'], {cwd: source, encoding: 'utf8'}).trim();
  execFileSync('tar', ['-xzf', join(source, tarball)], {cwd: folder});
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), {recursive: true});
    symlinkSync(resolve('node_modules', name), link);
  }

  // The kits are packed too: with no arguments, an example prints its usage.
  for (const kit of ['csharp', 'godot'])
    t.like(await start(t, join(folder, 'package/engines', kit, 'example/run-server'), []).ended, {code: 2});

  const env = {MUSTER_SERVER_PORT: String(await freePort())};
  const serve = start(t, join(folder, 'package', manifest.bin.muster), ['serve'], {
    cwd: scratchDirectory(),
    env,
  });
  const [, url] = await serve.printed(/Server browser +(\S+)/);
  t.regex(await (await fetch(url)).text(), /<script src="app.js"/);
  t.like(await (await fetch(`${url}list.json`)).json(), {Revision: 0});
});
