// Node spends about a millisecond on each module that it loads, which is most of a short command's time.
import {dirname, relative, resolve} from 'node:path';
import {build} from 'esbuild';

/** An `import` of a built-in module runs all its lazy getters, and one of a CommonJS package parses it twice. */
const requireInstead = {
  name: 'require instead',
  setup({onResolve, onLoad}) {
    onResolve({filter: /^[^./]/}, ({path, kind}) =>
      kind === 'import-statement' ? {path, namespace: 'required'} : {path, external: true},
    );
    onLoad({filter: /./, namespace: 'required'}, ({path}) => ({
      contents: `module.exports = require('${path}')`,
    }));
  },
};

/** Compiles a source file and what it imports into one file, in its usual place in dist/. */
export function joinModules(source) {
  const keepApart = ({path, kind, resolveDir}) => {
    // A second copy of MusterError would not be an instance of the first.
    if (kind !== 'dynamic-import' && !path.endsWith('/errors.ts')) return undefined;
    const fromSource = relative(dirname(source), resolve(resolveDir, path)).replaceAll('\\', '/');
    return {path: `./${fromSource.replace(/\.ts$/, '.js')}`, external: true};
  };
  return build({
    entryPoints: [source],
    outfile: `dist/${source.replace(/\.ts$/, '.js')}`,
    bundle: true,
    format: 'esm',
    platform: 'node',
    banner: {js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);"},
    logLevel: 'warning',
    plugins: [
      {name: 'keep apart', setup: (setup) => setup.onResolve({filter: /\.ts$/}, keepApart)},
      requireInstead,
    ],
  });
}
