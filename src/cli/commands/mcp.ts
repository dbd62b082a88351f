import { Command } from 'commander';
import { examples, hostOf } from '../run.ts';

export const mcpCommand = new Command('mcp')
  .description('serve the memory to a coding agent over MCP, on standard input and output')
  .addHelpText('after', examples('claude mcp add brain -- brain mcp', 'codex mcp add brain -- brain mcp'))
  .action(async (_options, command) => {
    const { serveOverStdio } = await import('../../mcp/server.ts');
    await serveOverStdio(hostOf(command));
  });
