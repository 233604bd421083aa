import test from 'ava';
import {mysqlDriver} from '../../../server/database/mysql.ts';
import {Session} from '../../../server/database/session.ts';
import {shareMariaDB} from '../../helpers/mariadb.ts';

const newDatabase = shareMariaDB(test);

// Galera reports a lost certification with the same error as a deadlock.
test('a transaction that loses a conflict runs again, and counts once', async (t) => {
  const driver = mysqlDriver(new URL(await newDatabase()));
  const sessions = [0, 1].map(() => new Session(driver, async () => {}));
  t.teardown(() => Promise.all(sessions.map((session) => session.close())));
  await sessions[0].query('CREATE TABLE counters (id INT PRIMARY KEY, total INT) ENGINE=InnoDB');
  await sessions[0].query('INSERT INTO counters VALUES (0, 0), (1, 0)');

  const locked = sessions.map(() => Promise.withResolvers());
  const raise = 'UPDATE counters SET total = total + 1 WHERE id = ?';
  let runs = 0;
  const raiseBoth = (session, own) =>
    session.transaction(async (transaction) => {
      runs++;
      await transaction.read(raise, own);
      locked[own].resolve();
      await locked[1 - own].promise;
      transaction.write(raise, 1 - own);
    });
  await Promise.all(sessions.map(raiseBoth));
  t.true(runs > 2);
  t.deepEqual(await sessions[0].query('SELECT total FROM counters'), [{total: 2}, {total: 2}]);
});
