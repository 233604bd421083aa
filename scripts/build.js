// Compiles the package into dist/.
import {spawnSync} from 'node:child_process';
import {chmodSync, writeFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import {buildSync} from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// `npm run typecheck` checks the types; skipping that here makes a first start several seconds quicker.
const tsc = fileURLToPath(import.meta.resolve('typescript/bin/tsc'));
const {status} = spawnSync(process.execPath, [tsc, '--noCheck'], {stdio: 'inherit'});
if (status !== 0) process.exit(1);

const page = {bundle: true, minify: true, outdir: 'dist/public', logLevel: 'warning'};
// The embed carries its styles inside its script, for its shadow root.
const [embedStyles] = buildSync({
  ...page,
  entryPoints: ['public/styles/embed.css'],
  write: false,
}).outputFiles;
buildSync({
  ...page,
  entryPoints: ['app.tsx', 'embed.tsx', 'styles/app.css', 'index.html', 'favicon.svg'].map(
    (name) => `public/${name}`,
  ),
  entryNames: '[name]',
  loader: {'.html': 'copy', '.svg': 'copy'},
  define: {EMBED_STYLES: JSON.stringify(embedStyles.text)},
});

buildSync({
  ...page,
  outdir: 'dist/admin',
  entryPoints: ['admin/admin.tsx', 'admin/admin.css', 'admin/index.html', 'favicon.svg'].map(
    (name) => `public/${name}`,
  ),
  entryNames: '[name]',
  loader: {'.html': 'copy', '.svg': 'copy'},
});

chmodSync('dist/cli/main.js', 0o755);
writeFileSync('dist/.built', '');
