import test from 'ava';
import {mysqlDriver} from '../../../server/database/mysql.ts';
import {prepareSchema} from '../../../server/registry/schema.ts';

// The tests' MariaDB has no grant tables, so this connection answers as one with the four usual grants does.
const withoutCreate = {
  run([[sql]]) {
    const code = sql.includes('CREATE') ? 'ER_TABLEACCESS_DENIED_ERROR' : 'ER_NO_SUCH_TABLE';
    return Promise.reject(new Error(code, {cause: Object.assign(new Error(code), {code})}));
  },
};

test('an empty database without the CREATE grant says what to do', async (t) => {
  await t.throwsAsync(prepareSchema(mysqlDriver(new URL('mysql://u@127.0.0.1/m')), withoutCreate), {
    code: 'database',
    message: /^the database m at .* lacks Muster's tables; load .*schema\.sql, or grant its user CREATE$/,
  });
});
