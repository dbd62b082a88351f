import { countTokens } from 'gpt-tokenizer';
import { connectMcp, freshEnvironment, nodeStart, percentile, printTable } from './support/harness.ts';

const env = freshEnvironment();
const times: number[] = [];
let tokens = { tools: 0, instructions: 0 };
for (let run = 0; run < 15; run++) {
  const start = performance.now();
  const client = await connectMcp(env, []);
  const { tools } = await client.listTools();
  times.push(performance.now() - start);
  tokens = { tools: countTokens(JSON.stringify(tools)), instructions: countTokens(client.getInstructions() ?? '') };
  await client.close();
}

printTable([
  {
    'Start to tool list, times node -e 0': percentile(times, 0.5) / nodeStart(),
    'Tool list, tokens': tokens.tools,
    'Instructions, tokens': tokens.instructions,
  },
]);
