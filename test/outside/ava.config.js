import {readFileSync} from 'node:fs';

const {ava} = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));

export default {
  ...ava,
  files: [
    'test/outside/**/*.test.ts',
    // These are part of `npm test` too. Here they run on MySQL in place of MariaDB.
    'test/server/{database/session,database/tls,end-to-end}.test.ts',
    'test/server/{migrations,registry}/*.test.ts',
  ],
  match: ['!*on the embedded store*'],
  environmentVariables: {TEST_DATABASE_SERVER: 'MySQL'},
  concurrency: 2,
};
