import type { Command } from 'commander';
import { connectCommand } from './connect.ts';
import { disconnectCommand } from './disconnect.ts';
import { doctorCommand } from './doctor.ts';

export const connectionCommands: Command[] = [connectCommand, disconnectCommand, doctorCommand];
