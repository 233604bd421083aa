import test from 'ava';
import {build} from 'esbuild';

/** What a program that imports the package by name is made of. */
async function bundle(platform) {
  const {metafile} = await build({
    stdin: {contents: "export * from 'muster-masterserver/sdk';", resolveDir: import.meta.dirname},
    bundle: true,
    write: false,
    metafile: true,
    format: 'esm',
    platform,
  });
  const [{exports}] = Object.values(metafile.outputs);
  return {files: Object.keys(metafile.inputs).filter((file) => file !== '<stdin>'), exports};
}

test('the SDK reaches no code of the server, and none of its dependencies', async (t) => {
  const {files, exports} = await bundle('node');
  const allowed =
    /^dist\/(sdk|protocol|common)\/|node_modules\/(ipaddr\.js|fastest-levenshtein|env-paths|seek-bzip|ws)\//;
  t.deepEqual(
    files.filter((file) => !allowed.test(file)),
    [],
  );
  t.deepEqual(exports.toSorted(), Object.keys(await import('muster-masterserver/sdk')).sort());
});

test("a browser gets the list client alone, with nothing of Node's and one small package", async (t) => {
  const {files, exports} = await bundle('browser');
  t.deepEqual(
    files.filter(
      (file) => !/^dist\/(sdk\/list|protocol|common)\/|node_modules\/fastest-levenshtein\//.test(file),
    ),
    [],
  );
  t.true(exports.includes('ListClient'));
  t.false(exports.includes('Announcer'));
});
