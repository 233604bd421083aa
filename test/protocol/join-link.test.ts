import test from 'ava';
import {isJoinTemplate, joinLink} from '../../protocol/join-link.ts';
import {entry} from '../helpers/scripted-master.ts';

const linkOf = (fields, JoinUrl, JoinSchemes = []) => joinLink(entry('A', fields), {JoinUrl, JoinSchemes});

test('an IPv6 address gets brackets as a host or before a port, and nowhere else', (t) => {
  for (const [template, link] of Object.entries({
    'game://{ip}:{port}': 'game://[2001:db8::5]:7777',
    'game://{ip}/{id}': 'game://[2001:db8::5]/A_______________',
    'steam://connect/{ip}:{port}': 'steam://connect/[2001:db8::5]:7777',
    'game://{address}': 'game://[2001:db8::5]:7777',
    'game://join?ip={ip}&port={port}': 'game://join?ip=2001:db8::5&port=7777',
  }))
    t.is(linkOf({IP: '2001:db8::5'}, template), link);
});

test('a host name is preferred, a room is encoded, and a hidden address gives no link', (t) => {
  const named = {Hostname: 'play.example.com', Room: 'a&b {ip}'};
  t.is(linkOf(named, 'game://{address}/{room}'), 'game://play.example.com:7777/a%26b%20%7Bip%7D');
  t.is(linkOf(named, 'game://{host}?ip={ip}'), 'game://play.example.com?ip=127.0.0.1');
  const hidden = {HideAddress: true, IP: undefined, Port: undefined};
  t.is(linkOf(hidden, 'game://{address}'), undefined);
  t.is(linkOf(hidden, 'game://{id}'), 'game://A_______________');
});

test("a server's own link needs a scheme that the operator allows, and a safe one", (t) => {
  const schemes = ['steam', 'javascript'];
  t.is(linkOf({JoinUrl: 'Steam://joinlobby/1'}, 'game://{id}', schemes), 'Steam://joinlobby/1');
  t.is(linkOf({JoinUrl: 'steamy://1'}, 'game://{port}', schemes), 'game://7777');
  t.is(linkOf({JoinUrl: 'javascript:alert(1)'}, '', schemes), undefined);
});

test('a misspelt placeholder, or a scheme that runs in the page, is no template', (t) => {
  const wrong = ['game://{adress}', 'game://{IP}', 'game://{ip', 'JavaScript:alert(1)', '{ip}:1', 'game', ''];
  t.deepEqual(wrong.filter(isJoinTemplate), []);
});
