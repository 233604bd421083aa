import test from 'ava';
import {addModerator, adminClient} from '../helpers/admin.ts';
import {startMariaDB} from '../helpers/mariadb.ts';
import {startMaster} from '../helpers/master.ts';
import {
  accessibilityFaults,
  buttonOf,
  namesIn,
  overflowing,
  PHONE,
  pollUntil,
  settles,
  shareBrowser,
} from '../helpers/page.ts';
import {runMuster} from '../helpers/process.ts';
import {until} from '../helpers/wait.ts';

const HOSTILE = '<img src=x onerror=alert(1)> ^1Vіllain';
let master, secondApi, token;
const visit = shareBrowser(test, async (file) => {
  const database = {url: await (await startMariaDB(file)).newDatabase()};
  [master, secondApi] = await Promise.all([
    startMaster(file, {roles: ['api', 'publisher'], nginx: true, database}),
    startMaster(file, {roles: ['api'], database}),
  ]);
  token = await addModerator(file, master, 'Ada');
});
const list = (Name, from, fields) => master.post({Name, Port: 7777, Event: 'mapLoad', ...fields}, {from});
const openView = (tab, name) => tab.getByRole('link', {name, exact: true}).click();

async function signIn(tab, given) {
  await tab.getByLabel('Token').fill(given);
  await buttonOf(tab, 'Sign in').click();
}

test.serial(
  'a moderator bans a name, on every API, lifts the ban, and finds it all in the log',
  async (t) => {
    await list('Harbour', '127.30.0.1');
    await list(HOSTILE, '127.30.0.2', {Secret: 'the first secret of all'});
    const [page, tab] = await Promise.all([visit(t, master.url), visit(t, `${master.url}/admin/`)]);
    await pollUntil(page, async () => (await namesIn(page)).length === 2);

    await signIn(tab, 'wrong');
    t.is(await tab.getByRole('alert').textContent(), "This is no moderator's token.");
    await signIn(tab, ` ${token} `);
    await tab.getByRole('searchbox').fill('onerror');
    await tab.getByRole('heading', {name: '1 server', exact: true}).waitFor();
    await tab.getByRole('button', {name: /onerror/}).click();
    const sheet = tab.getByRole('dialog');
    await buttonOf(sheet, 'Harbour').waitFor();
    await sheet.locator('.history').waitFor();
    t.regex(await sheet.textContent(), /127\.30\.0\.2:7777.*History.*2 servers in 127\.30\.0\.0\/24/);
    await buttonOf(sheet, 'Name').click();
    await buttonOf(sheet, 'Ban 1 server').waitFor();
    await sheet.getByLabel('Target').fill('name:*a*');
    await buttonOf(sheet, 'Ban 2 servers').waitFor();
    await sheet.getByLabel('Target').fill('name:*villain*');
    await sheet.getByLabel('Reason').fill('<b>Offensive</b>');
    await buttonOf(sheet, 'Ban 1 server').click();

    await pollUntil(page, async () => (await namesIn(page)).join() === 'Harbour');
    const comeBack = () =>
      secondApi.post({Name: 'ᴠɪʟʟᴀɪɴ 2', Port: 7777, Secret: 'quite another secret'}, {from: '127.31.0.1'});
    await until(async () => (await comeBack()).status === 403);
    t.regex(
      (await comeBack()).json.message,
      /^Something in this server's Name.* until .*: <b>Offensive<\/b>$/,
    );
    t.notRegex((await comeBack()).json.message, /villain/);

    await openView(tab, 'Bans');
    await buttonOf(tab, 'Lift name:*villain*').click();
    await until(async () => (await comeBack()).status === 200);

    await openView(tab, 'Audit log');
    await settles(t, () => tab.locator('.audit-action').allTextContents(), [
      'Ada lifted the ban of name:*villain*',
      'Ada banned name:*villain*',
      'Ada signed in ',
      'The operator added the moderator Ada',
    ]);
    t.regex(
      await tab.locator('main').textContent(),
      /<b>Offensive<\/b>It hit 1 server <img src=x onerror=alert\(1\)>/,
    );
    t.is(await tab.locator('main img').count(), 0);
    t.deepEqual(await tab.context().cookies(), []);
  },
);

for (const [look, options] of Object.entries({
  wide: {},
  'narrow and dark': {...PHONE, colorScheme: 'dark'},
})) {
  test.serial(`every view is accessible, and fits, when ${look}`, async (t) => {
    for (let index = 1; index <= 5; index++) await list(`${'W'.repeat(100)} #${index}`, `127.32.0.${index}`);
    await adminClient(master.url, token)('POST bans', {
      target: `name:${'x'.repeat(200)}`,
      reason: 'y'.repeat(300),
    });
    const tab = await visit(t, `${master.url}/admin/`, options);
    const inspect = async (text) => {
      await tab.getByText(text).first().waitFor();
      t.deepEqual(
        [...(await accessibilityFaults(tab)), ...(await overflowing(tab, 'body'))],
        [],
        String(text),
      );
    };
    await inspect('Token');
    await signIn(tab, token);
    await inspect('Harbour');
    for (const [view, text] of Object.entries({
      Bans: 'yyy',
      'Audit log': 'signed in',
      Suspects: 'with the name',
    })) {
      await openView(tab, view);
      await inspect(text);
    }
    await buttonOf(tab, 'Ban…').click();
    await inspect('Ban 5 servers');
    await buttonOf(tab, 'Close').click();
    await tab.getByRole('button', {name: /#1$/}).click();
    await inspect('Neighbours');
    await buttonOf(tab, 'Range').click();
    await inspect('Ban 5 servers');
  });
}

test.serial('a moderator who is removed is signed out by their next request', async (t) => {
  const tab = await visit(t, `${secondApi.url}/admin`);
  await signIn(tab, await addModerator(t, master, 'Bob'));
  await tab.getByText('Harbour').waitFor();
  await runMuster(t, ['admin', 'remove', 'Bob', '--config', master.config]);
  await openView(tab, 'Keys');
  await tab.getByLabel('Token').waitFor();
  t.is(await tab.evaluate(() => sessionStorage.length), 0);
});

test.serial('Back closes a sheet, and a closed sheet leaves no step for Back', async (t) => {
  const tab = await visit(t, `${master.url}/admin/`);
  await signIn(tab, await addModerator(t, master, 'Navigator'));
  await openView(tab, 'Keys');
  await buttonOf(tab, 'New ban').click();
  await tab.goBack();
  await tab.getByRole('dialog').waitFor({state: 'detached'});
  t.is(tab.url(), `${master.url}/admin/#keys`);

  await buttonOf(tab, 'New ban').click();
  await buttonOf(tab, 'Close').click();
  await settles(t, () => tab.evaluate(() => history.state), null);
  await tab.goBack();
  t.is(tab.url(), `${master.url}/admin/`);
});
