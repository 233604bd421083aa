// Compiles the package into dist/.
import {spawnSync} from 'node:child_process';
import {chmodSync, writeFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// `npm run typecheck` checks the types; skipping that here makes a first start several seconds quicker.
const tsc = fileURLToPath(import.meta.resolve('typescript/bin/tsc'));
const {status} = spawnSync(process.execPath, [tsc, '--noCheck'], {stdio: 'inherit'});
if (status !== 0) process.exit(1);

chmodSync('dist/server/cli/main.js', 0o755);
writeFileSync('dist/.built', '');
