import test from 'ava';
import {chooseDriver} from '../../../server/database/choose-driver.ts';
import {mysqlDriver} from '../../../server/database/mysql.ts';
import {Session} from '../../../server/database/session.ts';
import {DATABASE_SERVER, shareMariaDB} from '../../helpers/mariadb.ts';
import {freePort, scratchDirectory} from '../../helpers/scratch.ts';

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

const STORES = {
  [DATABASE_SERVER]: {
    url: async () => new URL(await newDatabase()),
    trigger:
      "FOR EACH ROW IF NEW.name = 'bad' THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'no thanks'; END IF",
  },
  'the embedded store': {
    url: () => null,
    trigger: "WHEN NEW.name = 'bad' BEGIN SELECT RAISE(ABORT, 'no thanks'); END",
  },
};

for (const [store, {url, trigger}] of Object.entries(STORES)) {
  async function open(t) {
    const session = new Session(await chooseDriver(await url(), scratchDirectory()), async () => {});
    t.teardown(() => session.close());
    await session.query('CREATE TABLE names (name VARCHAR(5) PRIMARY KEY CHECK (LENGTH(name) <= 5))');
    await session.query(`CREATE TRIGGER picky BEFORE INSERT ON names ${trigger}`);
    const insert = (...names) =>
      session.transaction((transaction) => {
        for (const name of names) transaction.write('INSERT INTO names VALUES (?)', name);
      });
    return {session, insert};
  }

  test(`a bug inside a transaction surfaces as itself, and rolls back, on ${store}`, async (t) => {
    const {session, insert} = await open(t);
    const bug = new TypeError('our own mistake');
    const failing = session.transaction(async (transaction) => {
      await transaction.read("INSERT INTO names VALUES ('lost')");
      throw bug;
    });
    await Promise.all([t.throwsAsync(failing, {is: bug}), insert('kept')]);
    t.deepEqual(await session.query('SELECT name FROM names'), [{name: 'kept'}]);
  });

  test(`a rejected statement fails only its own transaction, on ${store}`, async (t) => {
    const {session, insert} = await open(t);
    const code = 'database_rejected';
    await Promise.all([
      t.throwsAsync(insert('lost', 'bad'), {code, message: /rejected a change: no thanks$/}),
      t.throwsAsync(insert('too long'), {code}),
      t.throwsAsync(insert('twice', 'twice'), {code}),
      insert('kept'),
    ]);
    t.deepEqual(await session.query('SELECT name FROM names'), [{name: 'kept'}]);
  });
}

test('the tasks queued behind an outage share its error', async (t) => {
  const session = new Session(
    mysqlDriver(new URL(`mysql://u@127.0.0.1:${await freePort()}/m`)),
    async () => {},
  );
  const [first, second] = await Promise.all(
    [1, 2].map(() => t.throwsAsync(session.query('SELECT 1'), {code: 'database'})),
  );
  t.is(first, second);
});

test('a connection whose preparation loses a conflict is made again', async (t) => {
  let runs = 0;
  const session = new Session(mysqlDriver(new URL(await newDatabase())), async (connection) => {
    if (++runs < 3) await connection.run([["SIGNAL SQLSTATE '40001' SET MYSQL_ERRNO = 1213"]]);
  });
  t.teardown(() => session.close());
  t.deepEqual(await session.query('SELECT 1 AS one'), [{one: 1}]);
  t.is(runs, 3);
});
