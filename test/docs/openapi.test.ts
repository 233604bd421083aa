import {readFileSync} from 'node:fs';
import test from 'ava';
import {OPENAPI_PATH, renderOpenApi} from '../../scripts/openapi.ts';

test('openapi.json is what the tables in protocol/ give', (t) => {
  t.is(readFileSync(OPENAPI_PATH, 'utf8'), renderOpenApi(), 'Run: npm run openapi');
});
