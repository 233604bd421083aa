import {mkdirSync, readFileSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {scratchDirectory} from './scratch.ts';

const root = join(import.meta.dirname, '../..');

/** A page's code, pointed at `master`, and with the query host kept to a free port on loopback. */
export function examplesIn(page, language, master) {
  const text = readFileSync(join(root, 'docs', page), 'utf8');
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, 'gms'))].map(([, code]) =>
    code
      .replaceAll('http://127.0.0.1:5001', master.url)
      .replace(
        'QueryHost.start(status)',
        "QueryHost.start(status, {address: '127.0.0.1', port: 0, lan: false})",
      ),
  );
}

/** Saves `code` in a new project that has this package and `ws` installed, and returns the file's path. */
export function saveProgram(code) {
  const project = scratchDirectory();
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(root, join(project, 'node_modules/muster-masterserver'), 'junction');
  symlinkSync(join(root, 'node_modules/ws'), join(project, 'node_modules/ws'), 'junction');
  writeFileSync(join(project, 'main.mjs'), code);
  return join(project, 'main.mjs');
}
