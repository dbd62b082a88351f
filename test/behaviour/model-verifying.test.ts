import { expect, test } from 'vitest';
import { decisionFrom } from '../support/model-server.ts';
import { LIMITED, UNLIMITED } from '../support/retries.ts';
import { RETRY, SECRETS } from '../support/samples.ts';
import { projectWithModel } from '../support/with-model.ts';

test('a premise from a model counts if it was true at its commit, and ends the decision when it ends', async () => {
  const { repo, brain, model } = await projectWithModel();
  model.decide = (source) =>
    source.text.includes('because')
      ? [decisionFrom(source, { premises: ['dependency got@1', 'dependency got@7', 'dependency axios', 'run rm'] })]
      : [];
  repo.commit('Pin got\n\nIt stays on 1 because v2 drops headers.', {
    'requirements.txt': 'axios==1\ngot==1.9\n',
    'src/a.ts': LIMITED,
  });
  repo.commit('Routine', { 'requirements.txt': 'axios==1\ngot==3.0\n' });
  expect((await brain.build()).dropped).toBe(3);
  expect(await brain.list()).toMatchObject([
    { premises: ['dependency got@1'], status: 'stale', grounds: expect.stringContaining('no longer needed') },
  ]);
});

test('a deep check counts only with true citations, sends no secret, and lasts until the code changes', async () => {
  const { repo, brain, model } = await projectWithModel();
  const key = `const token = '${SECRETS.github}';\n`;
  repo.commit('Start', { 'src/hooks.ts': UNLIMITED + key });
  repo.commit(RETRY, { 'src/hooks.ts': LIMITED + key });
  await brain.build();
  const [{ id }] = await brain.list();
  const note = await brain.remember('Retries are few', '--at', 'src/hooks.ts');
  const deep = async (asked, line) => {
    model.answer = () =>
      JSON.stringify({
        verdict: 'ended',
        reason: 'It is so.',
        citations: [{ path: 'src/hooks.ts', line, quote: 'RETRY_LIMIT = 3' }],
      });
    return (await brain.json('verify', asked, '--deep')).items[0];
  };
  expect(await deep(id, 2)).toMatchObject({ status: 'current', deep: { verdict: 'unclear' } });
  expect(await deep(note.id, 1)).toMatchObject({ status: 'current', deep: { verdict: 'ended' } });
  expect(await deep(id, 1)).toMatchObject({ status: 'stale', grounds: expect.stringContaining('src/hooks.ts:1') });
  expect(JSON.stringify(model.requests)).not.toContain(SECRETS.github);
  expect((await brain.json('show', id)).status).toBe('stale');
  repo.commit('Edit', { 'src/hooks.ts': `${LIMITED}start();\n` });
  await brain.build();
  expect((await brain.json('show', id)).status).toBe('current');
  expect(await brain.with({ BRAIN_MODEL: 'none' }).run('verify', id, '--deep')).toMatchObject({ code: 2 });
});
