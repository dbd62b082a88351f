import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';

async function storedProject() {
  const { brain } = createProject();
  await brain.remember('Staging is shared');
  return { brain, file: (await brain.json('status')).location };
}

test('a writer waits for a held lock, and replaces nothing (pitfall 19)', async () => {
  const { brain, file } = await storedProject();
  const holder = new DatabaseSync(file);
  holder.exec('BEGIN IMMEDIATE');
  const waiting = brain.remember('Production is not');
  expect(await brain.recall('staging')).toHaveLength(1);
  await sleep(2000);
  holder.close();
  await waiting;
  expect(await brain.list()).toHaveLength(2);
});

test('a damaged file is reported and kept (pitfall 19)', async () => {
  const { brain, file } = await storedProject();
  const damaged = readFileSync(file).fill(7, 0, 200);
  writeFileSync(file, damaged);
  for (const args of [
    ['recall', 'staging'],
    ['remember', 'More'],
  ]) {
    expect(await brain.run(...args)).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(`${file} is damaged`),
    });
  }
  expect(readFileSync(file).equals(damaged)).toBe(true);
});

test('a store from a newer release is refused', async () => {
  const { brain, file } = await storedProject();
  const database = new DatabaseSync(file);
  database.exec('PRAGMA user_version = 999');
  database.close();
  expect(await brain.run('list')).toMatchObject({ code: 1, stderr: expect.stringContaining('newer') });
});

test('a lost index is an error and never an empty answer (pitfall 54)', async () => {
  const { brain, file } = await storedProject();
  const database = new DatabaseSync(file);
  database.exec('DROP TABLE live_search; DROP TABLE live_terms; DROP TABLE live_entries');
  database.close();
  expect(await brain.run('recall', 'staging')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('brain reindex'),
  });
  await brain.json('reindex');
  expect(await brain.recall('staging')).toHaveLength(1);
});

test.skipIf(process.platform === 'win32')('only the owner can read the data', async () => {
  const { brain } = await storedProject();
  await brain.json('config', 'set', '--global', 'ignore', 'x');
  const names = readdirSync(brain.home, { recursive: true });
  expect(names.length).toBeGreaterThan(3);
  for (const name of names) expect(statSync(join(brain.home, name)).mode & 0o077, name).toBe(0);
});
