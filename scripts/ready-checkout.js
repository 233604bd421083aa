// Installs and builds whatever is missing or outdated, so that a fresh clone needs one command.
import {spawnSync} from 'node:child_process';
import {existsSync, readdirSync, statSync} from 'node:fs';
import {join} from 'node:path';

const sourceFolders = ['common', 'protocol', 'sdk', 'publisher', 'server', 'cli', 'public', 'scripts'];

const modifiedMs = (path) => statSync(path, {throwIfNoEntry: false})?.mtimeMs ?? 0;

function npm(...args) {
  const {status} = spawnSync(process.execPath, [process.env.npm_execpath, ...args], {stdio: 'inherit'});
  if (status !== 0) process.exit(1);
}

if (modifiedMs('package-lock.json') > modifiedMs('node_modules/.package-lock.json')) {
  console.log('Installing dependencies…');
  // The lock file fixes every version, so a user's own limit on release dates could only make this fail.
  npm('ci', '--before=null', '--include=dev', '--no-audit', '--no-fund');
}

const builtMs = modifiedMs('dist/.built');
const sources = sourceFolders
  .filter(existsSync)
  .flatMap((folder) => readdirSync(folder, {recursive: true}).map((name) => join(folder, name)));
if (sources.some((path) => modifiedMs(path) > builtMs)) npm('run', 'build');
