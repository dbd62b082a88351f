import { onTestFinished } from 'vitest';
import { createProject } from './cli.ts';
import { startModelServer } from './model-server.ts';

/** A project that has chosen a scripted model. On a team it gets a worker of its own, which is what calls the model. */
export async function projectWithModel(more = {}) {
  const model = await startModelServer();
  onTestFinished(model.close);
  const variables = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'test-key', BRAIN_MODEL: 'anthropic', ...more };
  if (process.env.BRAIN_TEMPORAL_ADDRESS) {
    const queue = (await import('../stack/support/stack.ts')).ownQueue();
    await queue.addWorker(variables);
    Object.assign(variables, queue.variables);
  }
  const { repo, brain } = createProject();
  return { repo, model, brain: brain.with(variables) };
}
