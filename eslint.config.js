import js from '@eslint/js';
import {createNodeResolver, importX} from 'eslint-plugin-import-x';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** What each source folder may import from the others. */
const layers = {
  common: [],
  protocol: ['common'],
  sdk: ['common', 'protocol'],
  publisher: ['common', 'protocol'],
  server: ['common', 'protocol', 'sdk', 'publisher'],
  cli: ['common', 'protocol', 'sdk', 'publisher', 'server'],
  public: ['common', 'protocol', 'sdk/list'],
};

const zones = Object.entries(layers).map(([folder, allowed]) => ({
  target: folder,
  from: '.',
  except: [folder, ...allowed, 'node_modules'],
  message: `${folder}/ may import only from: ${allowed.join(', ') || 'itself'}.`,
}));

export default typescript.config(
  {ignores: ['dist', 'data']},
  js.configs.recommended,
  typescript.configs.recommended,
  {languageOptions: {globals: {...globals.node, ...globals.browser}}, rules: {eqeqeq: 'error'}},
  {
    files: Object.keys(layers).map((folder) => `${folder}/**/*.{ts,tsx}`),
    extends: [typescript.configs.recommendedTypeChecked],
    plugins: {'import-x': importX},
    languageOptions: {parserOptions: {projectService: true}},
    settings: {'import-x/extensions': ['.ts', '.tsx'], 'import-x/resolver-next': [createNodeResolver()]},
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', {allowExpressions: true}],
      'import-x/no-cycle': ['error', {ignoreExternal: true}],
      'import-x/no-restricted-paths': ['error', {zones}],
    },
  },
);
