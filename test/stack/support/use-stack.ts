import { stack } from './stack.ts';

// Runs after the environment has been emptied, and selects the team deployment for every test.
Object.assign(process.env, stack.variables, { BRAIN_TEMPORAL_TASK_QUEUE: process.env.STACK_TASK_QUEUE });
