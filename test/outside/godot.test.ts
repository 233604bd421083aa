import {join} from 'node:path';
import test from 'ava';
import {prepareProject} from '../engines/godot/project.ts';
import {testKit} from '../engines/scenarios.ts';

const project = prepareProject();
testKit(test, {
  name: 'Godot',
  driver: () => project.command('driver.gd'),
  example: join(project.path, 'example/run-server'),
});
