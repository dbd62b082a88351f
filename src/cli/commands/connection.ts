import type { Command } from 'commander';

export const connectionCommands: Command[] = [];
