import { createProject } from './cli.ts';
import { RETRY } from './samples.ts';

const sender = (top, guard) =>
  `${top}export function sendWebhook(event, attempts) {\n  const payload = render(event);\n${guard}  return gateway.deliver(payload);\n}\n`;

export const UNLIMITED = sender('', '');
export const LIMITED = sender(
  'const RETRY_LIMIT = 3;\n',
  '  if (attempts >= RETRY_LIMIT) throw new TooManyRetries(event.id);\n',
);

/** A built project with one decision, `id`, which commit `sha` made. */
export async function retryProject() {
  const { repo, brain } = createProject();
  repo.commit('Start', {
    'src/hooks.ts': UNLIMITED,
    'package.json': '{\n  "dependencies": {\n    "got": "^2.4.0"\n  }\n}\n',
  });
  const sha = repo.commit(RETRY, { 'src/hooks.ts': LIMITED });
  await brain.build();
  return { repo, brain, sha, id: (await brain.list())[0].id };
}
